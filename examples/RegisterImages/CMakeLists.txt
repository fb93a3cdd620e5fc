cmake_minimum_required(VERSION 3.24)
project(RegisterImages C CXX)

if(NOT TARGET CudaImageFeatures::Filters)
  find_package(CudaImageFeatures REQUIRED)
endif()
# ITK's use file registers the readers and writers of these formats.
find_package(ITK REQUIRED COMPONENTS ITKIOMeta ITKIONIFTI)
include(${ITK_USE_FILE})

add_executable(RegisterImages main.cxx)
target_link_libraries(RegisterImages PRIVATE CudaImageFeatures::Filters ${ITK_LIBRARIES})
