cmake_minimum_required(VERSION 3.24)
project(CoreOnly CXX)

if(NOT TARGET CudaImageFeatures::Core)
  find_package(CudaImageFeatures REQUIRED COMPONENTS Core)
endif()
find_package(CUDAToolkit REQUIRED)

add_executable(CoreOnly CoreOnly.cxx)
target_link_libraries(CoreOnly PRIVATE CudaImageFeatures::Core CUDA::cudart_static)
