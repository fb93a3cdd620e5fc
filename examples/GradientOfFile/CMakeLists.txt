cmake_minimum_required(VERSION 3.24)
project(GradientOfFile C CXX)

# This finds ITK too, where the module was built against it.
find_package(CudaImageFeatures REQUIRED COMPONENTS Filters)
# Registers ITK's file formats.
include(${ITK_USE_FILE})

add_executable(GradientOfFile GradientOfFile.cxx)
target_link_libraries(GradientOfFile PRIVATE CudaImageFeatures::Filters ${ITK_LIBRARIES})
