find_package(benchmark REQUIRED)

add_executable(CudaImageFeaturesBenchmark
  DeviceBenchmarks.cxx
  FilterBenchmarks.cxx
  GaussianBenchmarks.cxx
  HostBenchmarks.cxx
  MatchingAndShrinkBenchmarks.cxx
  Report.cxx
  ResamplingBenchmarks.cxx
  StatisticsBenchmarks.cxx
  Textbook.cu
)
cuda_features_set_compile_options(CudaImageFeaturesBenchmark)
target_link_libraries(CudaImageFeaturesBenchmark PRIVATE CudaImageFeatures CUDA::cudart_static benchmark::benchmark)

# Whole pipelines, on the bundled scan.
if(CudaImageFeatures_BUILD_FACTORY AND ITKIONIFTI IN_LIST ITK_MODULES_ENABLED)
  include(${PROJECT_SOURCE_DIR}/cmake/ITKInterface.cmake)
  cuda_features_add_itk_interface(CudaImageFeatures::BenchmarkITK ITKIONIFTI ITKImageGrid)
  target_sources(CudaImageFeaturesBenchmark PRIVATE
    BiasBenchmarks.cxx PipelineBenchmarks.cxx RegistrationBenchmarks.cxx SegmentationBenchmarks.cxx SyNBenchmarks.cxx)
  target_include_directories(CudaImageFeaturesBenchmark PRIVATE ${PROJECT_SOURCE_DIR}/test)
  target_compile_definitions(CudaImageFeaturesBenchmark PRIVATE
    HAS_FACTORY HEAD_PATH="${PROJECT_SOURCE_DIR}/test/Input/KmeansTest_T1UCharRaw.nii.gz")
  target_link_libraries(CudaImageFeaturesBenchmark PRIVATE CudaImageFeatures::BenchmarkITK)
endif()
