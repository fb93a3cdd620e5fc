if(itk-module MATCHES "^CudaImageFeatures")
  if(NOT ITK_SOURCE_DIR AND NOT (ITKTestKernel IN_LIST ITK_MODULES_ENABLED AND ITKGoogleTest IN_LIST ITK_MODULES_ENABLED))
    message(STATUS "CudaImageFeatures: no C++ tests, since this ITK lacks the modules ITKTestKernel and ITKGoogleTest.")
    return()
  endif()
  itk_module_test()
  if(ITK_VERSION_MAJOR LESS 6)
    set(test_libraries ${CudaImageFeatures-Test_LIBRARIES} GTest::GTest GTest::Main)
  else()
    set(test_libraries ${CudaImageFeatures-Test_LIBRARIES} GTest::gtest GTest::gtest_main)
  endif()
else()
  find_package(GTest 1.12 REQUIRED)
  cuda_features_add_itk_interface(CudaImageFeatures::TestITK
    ITKIOBMP ITKIOGDCM ITKIOJPEG ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOPNG ITKIOTIFF ITKImageGrid)
  set(test_libraries CudaImageFeatures CudaImageFeatures::TestITK GTest::gtest_main)
endif()
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH module_dir)

include(GoogleTest)
# Inside ITK, a module's tests are chosen by its name.
set_property(DIRECTORY PROPERTY LABELS CudaImageFeatures)

# A test needs a GPU exactly when its name starts with GPU.
function(cuda_features_add_tests target)
  add_executable(${target} ${ARGN})
  cuda_features_set_compile_options(${target})
  target_include_directories(${target} PRIVATE ${module_dir}/test ${module_dir}/src)
  target_link_libraries(${target} PRIVATE ${test_libraries})
  target_compile_definitions(${target} PRIVATE TEST_DATA_DIR="${module_dir}/test")
  # The tests instantiate hundreds of ITK's filters, and optimising those takes far longer than running them.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-O0>")

  set(discover ${target} DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES TEST_FILTER)
  gtest_discover_tests(${discover} "-GPU*:HiddenGPU*" PROPERTIES LABELS host)
  gtest_discover_tests(${discover} "HiddenGPU*" PROPERTIES LABELS host ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
  gtest_discover_tests(${discover} "GPU*-GPULarge*" PROPERTIES LABELS gpu)
  gtest_discover_tests(${discover} "GPULarge*" PROPERTIES LABELS gpu-large RUN_SERIAL TRUE)
endfunction()

cuda_features_add_tests(CudaImageFeaturesTests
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
  manual/Manual.cxx
  manual/ManualTest.cxx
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
target_link_libraries(CudaImageFeaturesTests PRIVATE CUDA::cudart_static)

if(CudaImageFeatures_BUILD_CLI)
  add_subdirectory(cli)
endif()

add_custom_target(CudaImageFeaturesBaselines
  COMMAND ${CMAKE_COMMAND} -E env ITK_CUDA_FEATURES_REMAKE_BASELINES=1
    $<TARGET_FILE:CudaImageFeaturesTests> --gtest_filter=CPU/Regression.*
  VERBATIM)

add_subdirectory(build)
