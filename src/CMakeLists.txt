include(${CMAKE_CURRENT_LIST_DIR}/../cmake/Parts.cmake)

# These are the families of the core, which cmake/Parts.cmake explains. Every other one uses Base.
set(core_contents "")
cuda_features_add_family(Base SOURCES
  diffusion/Alternation.cxx
  execution/Executor.cxx
  execution/Footprint.cxx
  execution/JobPlan.cxx
  execution/Lane.cxx
  execution/Pieces.cxx
  execution/Processing.cxx
  execution/Resources.cxx
  execution/StreamExecutor.cxx
  execution/ThreadedExecutor.cxx
  execution/Volume.cxx
  pointwise/Cast.cu
  runtime/Check.cxx
  runtime/Context.cxx
  runtime/Device.cxx
  runtime/DeviceMemory.cxx
  runtime/Environment.cxx
  runtime/Error.cxx
  runtime/HostMemory.cxx
  runtime/Probe.cu
  runtime/Settings.cxx
  runtime/Textures.cxx
  runtime/Validation.cxx
  sampling/Loading.cxx
  stencil/Dispatch.cxx
  stencil/StencilPlan.cxx)
cuda_features_add_family(Bias SOURCES bias/Bias.cu bias/Validation.cxx bias/Variation.cxx)
cuda_features_add_family(Bilateral SOURCES bilateral/Bilateral.cu)
cuda_features_add_family(Canny SOURCES canny/Canny.cu canny/Hysteresis.cu USES Components Separable)
cuda_features_add_family(Components USES Masks
  SOURCES components/Components.cu components/Extrema.cu components/Regions.cu)
cuda_features_add_family(Crossing SOURCES crossing/Edges.cxx crossing/ZeroCrossing.cu USES Laplacian Separable)
cuda_features_add_family(DifferenceOfGaussians SOURCES stencil/DifferenceOfGaussians.cu)
cuda_features_add_family(Diffusion SOURCES diffusion/Diffusion.cu)
cuda_features_add_family(Distance USES Masks
  SOURCES distance/Surfaces.cu distance/Transform.cu
  NOT_PYTHON distance/Hausdorff.cu)
cuda_features_add_family(Gaussian SOURCES
  gaussian/Carries.cu
  gaussian/ColumnPass.cu
  gaussian/CombiningPass.cu
  gaussian/Deriche.cxx
  gaussian/EigenvaluePass.cu
  gaussian/LinePass.cxx
  gaussian/Lines.cxx
  gaussian/MeasuringPass.cu
  gaussian/Programs.cxx
  gaussian/RowPass.cu
  gaussian/Run.cxx
  gaussian/Schedule.cxx
  gaussian/Segment.cxx
  gaussian/Stages.cxx)
cuda_features_add_family(Gradient OPERATOR GradientOperator)
cuda_features_add_family(GradientMagnitude STENCILS stencil/GradientMagnitude.cu)
cuda_features_add_family(HessianMeasure STENCILS stencil/HessianMeasure.cu)
cuda_features_add_family(Histogram
  SOURCES histogram/PiecewiseLinear.cu histogram/QuantileMatching.cu
  NOT_PYTHON histogram/HistogramMatching.cu)
cuda_features_add_family(Intensity SOURCES pointwise/Intensity.cu)
cuda_features_add_family(JacobianDeterminant OPERATOR JacobianDeterminantOperator)
cuda_features_add_family(Laplacian SOURCES stencil/ShearedLaplacian.cu STENCILS stencil/Laplacian.cu)
cuda_features_add_family(LocalExtrema SOURCES stencil/LocalExtrema.cu NOT_PYTHON stencil/FindMarked.cu)
cuda_features_add_family(Masks SOURCES masks/Masks.cu masks/Steps.cxx)
cuda_features_add_family(Median SOURCES median/Median.cu median/RankMedian.cu median/RankTile.cxx)
cuda_features_add_family(Morphology SOURCES morphology/Binary.cu morphology/Grey.cu morphology/Runs.cxx USES Masks)
cuda_features_add_family(Registration USES Separable SOURCES
  registration/Demons.cxx
  registration/ExponentialField.cxx
  registration/Fields.cxx
  registration/Passes.cu
  registration/Warp.cxx)
cuda_features_add_family(Resampling SOURCES
  resampling/Kernels.cu
  resampling/OnHost.cxx
  resampling/Prefilter.cu
  resampling/Resample.cxx
  resampling/Route.cxx
  resampling/Validation.cxx)
cuda_features_add_family(Separable SOURCES separable/Taps.cxx STENCILS separable/Convolution.cu)
cuda_features_add_family(Sharpening SOURCES sharpening/Sharpening.cu USES Gaussian Laplacian)
if(NOT CudaImageFeatures_PYTHON_ONLY)
  cuda_features_add_family(Metric SOURCES
    metric/Images.cu
    metric/LinearMetric.cu
    metric/Mattes.cu
    metric/NeighborhoodCorrelation.cu
    metric/Similarity.cu)
  cuda_features_add_family(Shrink SOURCES shrink/Shrink.cu)
  cuda_features_add_family(SyN SOURCES syn/Fields.cu syn/Level.cu syn/SyN.cxx USES Gaussian Metric)
endif()
cuda_features_add_family(Sobel SOURCES stencil/ShearedSobel.cu OPERATOR SobelOperator)
cuda_features_add_family(Statistics
  SOURCES statistics/LabelIndex.cu statistics/Labels.cu statistics/Otsu.cu statistics/Statistics.cu
  NOT_PYTHON statistics/GivenEdges.cu)
cuda_features_add_family(StructureTensor SOURCES structure/StructureTensor.cu USES Gaussian)
cuda_features_add_family(VectorGradientMagnitude OPERATOR VectorGradientMagnitudeOperator)
# These round exactly where ITK does.
set_source_files_properties(core/canny/Canny.cu core/distance/Transform.cu PROPERTIES COMPILE_OPTIONS --fmad=false)

set(filter_contents "")
set(factory_contents "")
if(CudaImageFeatures_BUILD_FILTERS)
  # Every ITK class needs the driver, and only a few need to know what the linked ITK computes.
  cuda_features_add_part(filter_contents Driver
    itk/ChainPlacement.cxx
    itk/Chains.cxx
    itk/Driver.cxx
    itk/ImageAccess.cxx
    itk/Reports.cxx
    itk/Work.cxx
    USES Base)
  cuda_features_add_part(filter_contents LinkedITK itk/DiscreteKernels.cxx itk/LinkedITK.cxx USES Separable)
  cuda_features_add_part(filter_contents StepDriver itk/StepDriver.cxx USES Driver LinkedITK SyN Transforms)
  cuda_features_add_part(filter_contents Transforms itk/Interpolators.cxx itk/Transforms.cxx USES Driver Resampling)
  if(CudaImageFeatures_BUILD_FACTORY)
    set(factory_sources
      factory/Integers2D.cxx
      factory/Integers3D.cxx
      factory/Metrics.cxx
      factory/Reals2D.cxx
      factory/Reals3D.cxx
      factory/itkCudaImageFeaturesFactory.cxx)
    cuda_features_add_part(factory_contents Entries ${factory_sources})
    # Work that stays on the CPU runs this copy of ITK's code, and must be as quick as the program's own. Before
    # version 14, GCC keeps the sums of ITK's neighbourhood loops in memory, which nearly doubles their time.
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 14)
      set_source_files_properties(${factory_sources} PROPERTIES COMPILE_OPTIONS -fira-region=all)
    endif()
  endif()
endif()

# Adds the library `target` as CudaImageFeatures::`name`. Further arguments are its objects.
function(add_layer target name)
  add_library(${target} ${ARGN})
  add_library(CudaImageFeatures::${name} ALIAS ${target})
  cuda_features_set_library_options(${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    DEFINE_SYMBOL CudaImageFeatures_EXPORTS)
endfunction()

if(itk-module STREQUAL "CudaImageFeatures")
  # ITK knows a module as one library.
  set(core CudaImageFeatures)
  itk_module_add_library(CudaImageFeatures ${factory_contents} ${filter_contents} ${core_contents})
  cuda_features_set_library_options(CudaImageFeatures)
  foreach(name CudaImageFeatures Core Filters Factory)
    add_library(CudaImageFeatures::${name} ALIAS CudaImageFeatures)
  endforeach()
else()
  set(core CudaImageFeaturesCore)
  add_layer(CudaImageFeaturesCore Core ${core_contents})
  generate_export_header(CudaImageFeaturesCore
    BASE_NAME CudaImageFeatures
    EXPORT_FILE_NAME ${PROJECT_BINARY_DIR}/include/CudaImageFeaturesExport.h
    EXPORT_MACRO_NAME CudaImageFeatures_EXPORT)
  target_include_directories(CudaImageFeaturesCore PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)

  if(CudaImageFeatures_BUILD_FILTERS)
    add_layer(CudaImageFeaturesFilters Filters ${filter_contents})
    target_link_libraries(CudaImageFeaturesFilters PUBLIC CudaImageFeaturesCore CudaImageFeatures::ITK)
    # The top layer has the module's name, since it brings everything.
    if(CudaImageFeatures_BUILD_FACTORY)
      add_layer(CudaImageFeatures CudaImageFeatures ${factory_contents})
      target_link_libraries(CudaImageFeatures PUBLIC CudaImageFeaturesFilters)
      add_library(CudaImageFeaturesFactory INTERFACE)
      add_library(CudaImageFeatures::Factory ALIAS CudaImageFeaturesFactory)
      set_target_properties(CudaImageFeaturesFactory PROPERTIES EXPORT_NAME Factory)
      target_link_libraries(CudaImageFeaturesFactory INTERFACE CudaImageFeatures)
    else()
      add_library(CudaImageFeatures INTERFACE ${PROJECT_SOURCE_DIR}/include/itkCudaFeaturesImageFilter.h)
      add_library(CudaImageFeatures::CudaImageFeatures ALIAS CudaImageFeatures)
      add_dependencies(CudaImageFeatures CudaImageFeaturesFilters)
      target_link_libraries(CudaImageFeatures INTERFACE CudaImageFeaturesFilters)
    endif()
  endif()
endif()

# The runtime and never libcuda, so that a program starts on a machine without a driver.
target_link_libraries(${core} PRIVATE CUDA::cudart_static)

add_subdirectory(plugin)
