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
find_package(ITK REQUIRED COMPONENTS ITKIONIFTI ITKIONRRD ITKIOPNG)
# Either way registers the readers and writers of those formats.
if(ITK_VERSION_MAJOR LESS 6)
  include(${ITK_USE_FILE})
  set(formats ${ITK_LIBRARIES})
else()
  itk_generate_factory_registration(ImageIO)
  set(formats ${ITK_INTERFACE_LIBRARIES} ITK::ITKImageIO)
endif()

add_executable(GradientDemo GradientDemo.cxx)
target_link_libraries(GradientDemo PRIVATE ${module} ${formats})
