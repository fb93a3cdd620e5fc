cmake_minimum_required(VERSION 3.24)
project(RegisterWithSyN C CXX)

if(NOT TARGET CudaImageFeatures::Factory)
  find_package(CudaImageFeatures REQUIRED)
endif()
find_package(ITK REQUIRED COMPONENTS ITKIOMeta ITKIONIFTI)
# Either way registers the readers and writers of those formats.
if(ITK_VERSION_MAJOR LESS 6)
  include(${ITK_USE_FILE})
  set(formats ${ITK_LIBRARIES})
else()
  itk_generate_factory_registration(ImageIO)
  set(formats ${ITK_INTERFACE_LIBRARIES} ITK::ITKImageIO)
endif()

add_executable(RegisterWithSyN main.cxx)
target_link_libraries(RegisterWithSyN PRIVATE CudaImageFeatures::Factory ${formats})
