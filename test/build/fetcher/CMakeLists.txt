# A user's project that builds the module as part of itself.
cmake_minimum_required(VERSION 3.24)
project(Consumer C CXX CUDA)

include(FetchContent)
FetchContent_Declare(CudaImageFeatures GIT_REPOSITORY ${repository} GIT_TAG main)
set(CudaImageFeatures_BUILD_FACTORY OFF CACHE BOOL "Not needed here, and slow to build")
FetchContent_MakeAvailable(CudaImageFeatures)

add_executable(Consumer Consumer.cxx)
target_link_libraries(Consumer PRIVATE CudaImageFeatures::CudaImageFeatures)
