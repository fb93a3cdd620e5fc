if(itk-module MATCHES "^CudaImageFeatures")
  if(NOT ITK_SOURCE_DIR AND NOT (ITKTestKernel IN_LIST ITK_MODULES_ENABLED AND ITKGoogleTest IN_LIST ITK_MODULES_ENABLED))
    message(STATUS "CudaImageFeatures: no C++ tests, since this ITK lacks the modules ITKTestKernel and ITKGoogleTest.")
    return()
  endif()
  itk_module_test()
  set(itk_libraries ${CudaImageFeatures-Test_LIBRARIES})
  if(ITK_VERSION_MAJOR LESS 6)
    set(gtest_libraries GTest::GTest GTest::Main)
  else()
    set(gtest_libraries GTest::gtest GTest::gtest_main)
  endif()
else()
  find_package(GTest 1.12 REQUIRED)
  set(gtest_libraries GTest::gtest_main)
  # A GoogleTest from conda needs the C++ library that lies beside it.
  link_directories($<TARGET_FILE_DIR:GTest::gtest>)
  if(CudaImageFeatures_BUILD_FILTERS)
    cuda_features_add_itk_interface(CudaImageFeatures::TestITK ITKIOMeta ITKIONIFTI ITKIOPNG ITKImageGrid)
    set(itk_libraries CudaImageFeatures::Filters CudaImageFeatures::TestITK)
  endif()
endif()
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH module_dir)

include(GoogleTest)
# Inside ITK, a module's tests are chosen by its name.
set_property(DIRECTORY PROPERTY LABELS CudaImageFeatures)

function(set_test_options target)
  cuda_features_set_compile_options(${target})
  # The tests instantiate hundreds of ITK's filters, and optimising those takes far longer than running them.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-O0>")
endfunction()

add_library(CudaImageFeaturesTestSupport STATIC support/GPUTest.cxx support/GaussianReference.cxx support/Samples.cxx)
cuda_features_set_compile_options(CudaImageFeaturesTestSupport)
target_include_directories(CudaImageFeaturesTestSupport PUBLIC ${module_dir}/test ${module_dir}/src)
target_compile_definitions(CudaImageFeaturesTestSupport PUBLIC TEST_DATA_DIR="${module_dir}/test")
target_link_libraries(CudaImageFeaturesTestSupport PUBLIC CudaImageFeatures::Core CUDA::cudart_static ${gtest_libraries})

# A test needs a GPU exactly when its name starts with GPU. The start of CUDA takes longer than most of those tests, so
# with GPU_SHARDS they run in so many processes. Those of faults and fallbacks always get a process each.
function(cuda_features_add_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" GPU_SHARDS "")
  add_executable(${target} ${tests_UNPARSED_ARGUMENTS})
  set_test_options(${target})
  target_link_libraries(${target} PRIVATE CudaImageFeaturesTestSupport)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${test_programs})

  set(discover ${target} DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES TEST_FILTER)
  gtest_discover_tests(${discover} "-GPU*:HiddenGPU*" PROPERTIES LABELS host)
  gtest_discover_tests(${discover} "HiddenGPU*" PROPERTIES LABELS host ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
  set(alone "GPU*-GPULarge*")
  if(tests_GPU_SHARDS)
    set(alone "GPUFaults*:GPUFallback*")
    foreach(shard RANGE 1 ${tests_GPU_SHARDS})
      math(EXPR index "${shard} - 1")
      add_test(NAME GPU.${target}.${shard} COMMAND ${target} "--gtest_filter=GPU*-GPULarge*:${alone}")
      set_tests_properties(GPU.${target}.${shard} PROPERTIES
        LABELS gpu
        COST 100
        ENVIRONMENT "GTEST_TOTAL_SHARDS=${tests_GPU_SHARDS};GTEST_SHARD_INDEX=${index}"
        SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests..\\[  SKIPPED")
    endforeach()
  endif()
  gtest_discover_tests(${discover} ${alone} PROPERTIES LABELS gpu)
  gtest_discover_tests(${discover} "GPULarge*" PROPERTIES LABELS gpu-large RUN_SERIAL TRUE)
endfunction()
set(test_programs ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(core)
if(CudaImageFeatures_BUILD_FILTERS)
  add_subdirectory(itk)
  add_subdirectory(build)
endif()
if(TARGET CudaImageFeaturesPluginFactory)
  add_subdirectory(plugin)
endif()
