cmake_minimum_required(VERSION 3.24)
project(EdgePotential C CXX CUDA)

if(NOT TARGET CudaImageFeatures::Filters)
  find_package(CudaImageFeatures REQUIRED)
endif()

add_executable(EdgePotential EdgePotential.cu main.cxx)
target_compile_features(EdgePotential PRIVATE cuda_std_17)
target_link_libraries(EdgePotential PRIVATE CudaImageFeatures::Filters)
