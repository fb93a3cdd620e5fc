if(itk-module MATCHES "^CudaImageFeatures")
  itk_module_test()
  set(test_libraries ${CudaImageFeatures-Test_LIBRARIES} GTest::GTest GTest::Main)
else()
  find_package(GTest 1.12 REQUIRED)
  cuda_features_add_itk_interface(CudaImageFeatures::TestITK ITKIOMeta ITKIONIFTI ITKIOPNG ITKImageGrid)
  set(test_libraries CudaImageFeatures CudaImageFeatures::TestITK GTest::gtest_main)
endif()
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH module_dir)

add_executable(CudaImageFeaturesTests
  filters/CannyTest.cxx
  filters/FiniteDifferenceTest.cxx
  filters/GaussianDerivativeTest.cxx
  filters/GradientTest.cxx
  filters/HessianMeasureTest.cxx
  filters/OwnStencilTest.cxx
  filters/SmoothingTest.cxx
  filters/VectorFieldTest.cxx
  host/EigenvalueTest.cxx
  host/OperatorTest.cxx
  host/PlanTest.cxx
  host/RecursionTest.cxx
  pipeline/ChainTest.cxx
  $<$<BOOL:${CudaImageFeatures_BUILD_FACTORY}>:pipeline/FactoryTest.cxx>
  pipeline/FaultTest.cxx
  pipeline/LargeTest.cxx
  pipeline/TransferTest.cxx
  regression/RegressionTest.cxx
  support/Filters.cxx
  support/Functors.cu
  support/Images.cxx
)
cuda_features_set_compile_options(CudaImageFeaturesTests)
target_include_directories(CudaImageFeaturesTests PRIVATE . ${module_dir}/src)
target_link_libraries(CudaImageFeaturesTests PRIVATE ${test_libraries} CUDA::cudart_static)
target_compile_definitions(CudaImageFeaturesTests PRIVATE TEST_DATA_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
# The tests instantiate hundreds of ITK's filters, and optimising those takes far longer than running them.
target_compile_options(CudaImageFeaturesTests PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-O0>")

# A test needs a GPU exactly when its name starts with GPU.
include(GoogleTest)
function(cuda_features_discover filter)
  gtest_discover_tests(CudaImageFeaturesTests TEST_FILTER ${filter} DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES ${ARGN})
endfunction()
cuda_features_discover("-GPU*:HiddenGPU*" LABELS host)
cuda_features_discover("HiddenGPU*" LABELS host ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
cuda_features_discover("GPU*-GPULarge*" LABELS gpu)
cuda_features_discover("GPULarge*" LABELS gpu-large RUN_SERIAL TRUE)

add_custom_target(CudaImageFeaturesBaselines
  COMMAND ${CMAKE_COMMAND} -E env ITK_CUDA_FEATURES_REMAKE_BASELINES=1
    $<TARGET_FILE:CudaImageFeaturesTests> --gtest_filter=CPU/Regression.*
  VERBATIM)

add_subdirectory(build)
