# A user's project, with no CUDA language.
cmake_minimum_required(VERSION 3.24)
project(Consumer CXX)

find_package(CudaImageFeatures REQUIRED)
add_executable(Consumer Consumer.cxx)
target_link_libraries(Consumer PRIVATE CudaImageFeatures::CudaImageFeatures)

get_target_property(type CudaImageFeatures::CudaImageFeatures TYPE)
if(DEFINED EXPECTED_TYPE AND NOT type STREQUAL EXPECTED_TYPE)
  message(FATAL_ERROR "The package holds a ${type}, not a ${EXPECTED_TYPE}.")
endif()
