# Every image format of this ITK. Those that the program names itself are checked in the parent folder.
set(formats "")
foreach(module IN LISTS ITK_MODULES_ENABLED)
  itk_module_load(${module})
  if(${module}_FACTORY_NAMES MATCHES "ImageIO::")
    list(APPEND formats ${module})
  endif()
endforeach()
find_package(ITK REQUIRED COMPONENTS ${formats} ITKGDCM ITKNIFTI)
if(ITK_VERSION_MAJOR LESS 6)
  include(${ITK_USE_FILE})
  set(io_libraries ${ITK_LIBRARIES})
else()
  itk_generate_factory_registration(ImageIO)
  set(io_libraries ${ITK_INTERFACE_LIBRARIES} ITK::ITKImageIO)
endif()

add_executable(itk-cuda-features
  Commands.cxx
  Messages.cxx
  Preview.cxx
  ProgressBar.cxx
  Raster.cxx
  Request.cxx
  files/Formats.cxx
  files/ImageFile.cxx
  files/Input.cxx
  files/Integrity.cxx
  files/Output.cxx
  files/TiffPages.cxx
  filters/Detectors.cxx
  filters/Differences.cxx
  filters/Gaussians.cxx
  filters/Measures.cxx
  filters/Pipeline.cxx
  main.cxx
)
cuda_features_set_compile_options(itk-cuda-features)
target_include_directories(itk-cuda-features PRIVATE .)
target_compile_definitions(itk-cuda-features PRIVATE CUDA_FEATURES_VERSION="${PROJECT_VERSION}")
target_link_libraries(itk-cuda-features PRIVATE CudaImageFeatures::Filters CLI11::CLI11 ${io_libraries})
# These only set parameters, and optimising them would take minutes.
set_source_files_properties(Commands.cxx main.cxx PROPERTIES COMPILE_OPTIONS "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-O0>")
# These hold ITK's CPU filters, and take twice as long to build at full optimisation.
set_source_files_properties(filters/Detectors.cxx filters/Differences.cxx filters/Gaussians.cxx filters/Measures.cxx
  PROPERTIES COMPILE_OPTIONS "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-O1>")

include(GNUInstallDirs)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(itk-cuda-features PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  INSTALL_RPATH "$ORIGIN/${to_libraries};${ITK_RUNTIME_LIBRARY_DIRS}"
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS itk-cuda-features COMPONENT Runtime)
