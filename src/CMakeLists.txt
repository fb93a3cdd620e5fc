set(sources
  device/Check.cxx
  device/Device.cxx
  device/DeviceMemory.cxx
  device/Executor.cxx
  device/HostMemory.cxx
  device/Lane.cxx
  device/Probe.cu
  device/Runtime.cxx
  device/Textures.cxx
  kernels/Canny.cu
  kernels/Convolution.cu
  kernels/GaussianCombiningPass.cu
  kernels/GaussianLaunchers.cxx
  kernels/GaussianPass.cu
  kernels/GaussianStages.cxx
  kernels/Gradient.cu
  kernels/GradientMagnitude.cu
  kernels/HessianMeasure.cu
  kernels/JacobianDeterminant.cu
  kernels/Laplacian.cu
  kernels/LocalExtrema.cu
  kernels/Sobel.cu
  kernels/VectorGradientMagnitude.cu
  pipeline/GaussianJobs.cxx
  pipeline/itkCudaFeaturesDriver.cxx
  pipeline/itkCudaFeaturesGaussianPrograms.cxx
  plan/Environment.cxx
  plan/Error.cxx
  plan/Pieces.cxx
  plan/Sections.cxx
  plan/StencilPlan.cxx
  plan/Validation.cxx
)
set_source_files_properties(kernels/Canny.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
if(CudaImageFeatures_BUILD_FACTORY)
  # First, since these take longest.
  list(PREPEND sources
    factory/FiniteDifferenceEntries.cxx
    factory/GaussianEntries.cxx
    factory/MeasureEntries.cxx
    factory/SmoothingEntries.cxx
    factory/itkCudaImageFeaturesFactory.cxx)
endif()

if(itk-module STREQUAL "CudaImageFeatures")
  itk_module_add_library(CudaImageFeatures ${sources})
else()
  add_library(CudaImageFeatures ${sources})
  generate_export_header(CudaImageFeatures
    EXPORT_FILE_NAME ${PROJECT_BINARY_DIR}/include/CudaImageFeaturesExport.h
    EXPORT_MACRO_NAME CudaImageFeatures_EXPORT)
  target_include_directories(CudaImageFeatures PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  target_link_libraries(CudaImageFeatures PUBLIC CudaImageFeatures::ITK)
  set_target_properties(CudaImageFeatures PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
endif()

add_library(CudaImageFeatures::CudaImageFeatures ALIAS CudaImageFeatures)
cuda_features_set_compile_options(CudaImageFeatures)
target_include_directories(CudaImageFeatures PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# The runtime and never libcuda, so that a program starts on a machine without a driver.
target_link_libraries(CudaImageFeatures PRIVATE CUDA::cudart_static)
set_target_properties(CudaImageFeatures PROPERTIES POSITION_INDEPENDENT_CODE ON CUDA_RUNTIME_LIBRARY None)
target_compile_options(CudaImageFeatures PRIVATE "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xfatbin=-compress-all>")
