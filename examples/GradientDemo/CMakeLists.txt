cmake_minimum_required(VERSION 3.24)
project(GradientDemo C CXX)

find_package(ITK REQUIRED COMPONENTS ITKImageGradient ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOPNG)
include(${ITK_USE_FILE})
if(NOT TARGET CudaImageFeatures::CudaImageFeatures)
  find_package(CudaImageFeatures REQUIRED)
endif()

add_executable(GradientDemo GradientDemo.cxx)
target_link_libraries(GradientDemo PRIVATE CudaImageFeatures::CudaImageFeatures ${ITK_LIBRARIES})
