set(core_sources
  core/bilateral/Bilateral.cu
  core/canny/Canny.cu
  core/crossing/Edges.cxx
  core/crossing/ZeroCrossing.cu
  core/diffusion/Alternation.cxx
  core/diffusion/Diffusion.cu
  core/execution/Executor.cxx
  core/execution/JobPlan.cxx
  core/execution/Lane.cxx
  core/execution/Pieces.cxx
  core/execution/Resources.cxx
  core/execution/StreamExecutor.cxx
  core/execution/ThreadedExecutor.cxx
  core/execution/Volume.cxx
  core/gaussian/Carries.cu
  core/gaussian/ColumnPass.cu
  core/gaussian/CombiningPass.cu
  core/gaussian/Deriche.cxx
  core/gaussian/LinePass.cxx
  core/gaussian/Lines.cxx
  core/gaussian/MeasuringPass.cu
  core/gaussian/Programs.cxx
  core/gaussian/RowPass.cu
  core/gaussian/Run.cxx
  core/gaussian/Schedule.cxx
  core/gaussian/Segment.cxx
  core/gaussian/Stages.cxx
  core/median/Median.cu
  core/pointwise/Cast.cu
  core/pointwise/Intensity.cu
  core/registration/Demons.cxx
  core/registration/ExponentialField.cxx
  core/registration/Fields.cxx
  core/registration/Passes.cu
  core/registration/Warp.cxx
  core/runtime/Check.cxx
  core/runtime/Context.cxx
  core/runtime/Device.cxx
  core/runtime/DeviceMemory.cxx
  core/runtime/Environment.cxx
  core/runtime/Error.cxx
  core/runtime/HostMemory.cxx
  core/runtime/Probe.cu
  core/runtime/Settings.cxx
  core/runtime/Textures.cxx
  core/runtime/Validation.cxx
  core/separable/Convolution.cu
  core/separable/Taps.cxx
  core/sharpening/Sharpening.cu
  core/stencil/DifferenceOfGaussians.cu
  core/stencil/Dispatch.cxx
  core/stencil/Gradient.cu
  core/stencil/GradientMagnitude.cu
  core/stencil/HessianMeasure.cu
  core/stencil/JacobianDeterminant.cu
  core/stencil/Laplacian.cu
  core/stencil/LocalExtrema.cu
  core/stencil/ShearedLaplacian.cu
  core/stencil/Sobel.cu
  core/stencil/StencilPlan.cxx
  core/stencil/VectorGradientMagnitude.cu
  core/structure/StructureTensor.cu
)
set_source_files_properties(core/canny/Canny.cu PROPERTIES COMPILE_OPTIONS --fmad=false)

set(filter_sources
  itk/ChainPlacement.cxx
  itk/Chains.cxx
  itk/DiscreteKernels.cxx
  itk/Driver.cxx
  itk/ImageAccess.cxx
  itk/LinkedITK.cxx
  itk/Reports.cxx
  itk/Work.cxx
)

set(factory_sources "")
if(CudaImageFeatures_BUILD_FACTORY)
  set(factory_sources
    factory/DiffusionEntries.cxx
    factory/FiniteDifferenceEntries.cxx
    factory/GaussianEntries.cxx
    factory/IntensityEntries.cxx
    factory/MeasureEntries.cxx
    factory/NeighborhoodEntries.cxx
    factory/RegistrationEntries.cxx
    factory/SmoothingEntries.cxx
    factory/itkCudaImageFeaturesFactory.cxx
  )
endif()

function(set_library_options target)
  cuda_features_set_compile_options(${target})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CUDA_RUNTIME_LIBRARY None)
endfunction()

# Adds the library `target` as CudaImageFeatures::`name`. Further arguments are its sources.
function(add_layer target name)
  add_library(${target} ${ARGN})
  add_library(CudaImageFeatures::${name} ALIAS ${target})
  set_library_options(${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    DEFINE_SYMBOL CudaImageFeatures_EXPORTS
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
endfunction()

if(itk-module STREQUAL "CudaImageFeatures")
  # ITK knows a module as one library.
  set(core CudaImageFeatures)
  itk_module_add_library(CudaImageFeatures ${factory_sources} ${filter_sources} ${core_sources})
  set_library_options(CudaImageFeatures)
  foreach(name CudaImageFeatures Core Filters Factory)
    add_library(CudaImageFeatures::${name} ALIAS CudaImageFeatures)
  endforeach()
else()
  set(core CudaImageFeaturesCore)
  add_layer(CudaImageFeaturesCore Core ${core_sources})
  generate_export_header(CudaImageFeaturesCore
    BASE_NAME CudaImageFeatures
    EXPORT_FILE_NAME ${PROJECT_BINARY_DIR}/include/CudaImageFeaturesExport.h
    EXPORT_MACRO_NAME CudaImageFeatures_EXPORT)
  target_include_directories(CudaImageFeaturesCore PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)

  if(CudaImageFeatures_BUILD_FILTERS)
    add_layer(CudaImageFeaturesFilters Filters ${filter_sources})
    target_link_libraries(CudaImageFeaturesFilters PUBLIC CudaImageFeaturesCore CudaImageFeatures::ITK)
    # The top layer has the module's name, since it brings everything.
    if(CudaImageFeatures_BUILD_FACTORY)
      add_layer(CudaImageFeatures CudaImageFeatures ${factory_sources})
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
target_compile_options(${core} PRIVATE "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xfatbin=-compress-all>")
