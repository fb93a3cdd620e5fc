cmake_minimum_required(VERSION 3.24)
project(GradientDemo C CXX)

if(TARGET CudaImageFeaturesGradient)
  # Inside the module's own build, the demo compiles only the parts that it uses.
  set(module CudaImageFeaturesGradient CudaImageFeaturesDriver)
else()
  if(NOT TARGET CudaImageFeatures::Filters)
    find_package(CudaImageFeatures REQUIRED)
  endif()
  set(module CudaImageFeatures::Filters)
endif()
# ITK's use file registers the readers and writers of these formats.
find_package(ITK REQUIRED COMPONENTS ITKIONIFTI ITKIONRRD ITKIOPNG)
include(${ITK_USE_FILE})

add_executable(GradientDemo GradientDemo.cxx)
target_link_libraries(GradientDemo PRIVATE ${module} ${ITK_LIBRARIES})
