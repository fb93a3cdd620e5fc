cmake_minimum_required(VERSION 3.24)
project(CudaImageFeatures VERSION 0.1.0 LANGUAGES C CXX)

option(CudaImageFeatures_BUILD_FACTORY "Build CudaImageFeaturesFactory, which takes about half of the build time" ON)
option(CudaImageFeatures_WARNINGS_AS_ERRORS "Treat compiler warnings in this module as errors" OFF)
include(cmake/CompileOptions.cmake)

# For ITK's macros: what dependants link, and what they must find first.
set(CudaImageFeatures_LIBRARIES CudaImageFeatures)
set(CudaImageFeatures_EXPORT_CODE_BUILD "if(NOT TARGET CUDA::cudart_static)\n  find_package(CUDAToolkit REQUIRED)\nendif()")
set(CudaImageFeatures_EXPORT_CODE_INSTALL "${CudaImageFeatures_EXPORT_CODE_BUILD}")

if(ITK_SOURCE_DIR)
  itk_module_impl()
  return()
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
include(itk-module-init.cmake)
find_package(ITK REQUIRED)
if(ITK_VERSION VERSION_LESS 5.4)
  message(FATAL_ERROR "CudaImageFeatures needs ITK 5.4 or later, but ${ITK_DIR} holds ITK ${ITK_VERSION}.")
endif()

include(CMakeDependentOption)
cmake_dependent_option(CudaImageFeatures_USE_MODULE_MACROS "Build as an external module of an ITK build tree" ON
  "PROJECT_IS_TOP_LEVEL;EXISTS ${ITK_CMAKE_DIR}/ITKModuleExternal.cmake" OFF)
if(CudaImageFeatures_USE_MODULE_MACROS)
  list(APPEND CMAKE_MODULE_PATH ${ITK_CMAKE_DIR})
  include(ITKModuleExternal)
else()
  include(cmake/Standalone.cmake)
endif()

option(CudaImageFeatures_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(CudaImageFeatures_BUILD_BENCHMARK "Build the benchmark, which needs Google Benchmark" OFF)
if(CudaImageFeatures_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(CudaImageFeatures_BUILD_BENCHMARK)
  add_subdirectory(benchmark)
endif()
