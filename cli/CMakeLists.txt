# Every image format of this ITK. Those that the program names itself are checked in the parent folder.
set(formats "")
foreach(module IN LISTS ITK_MODULES_ENABLED)
  itk_module_load(${module})
  if(${module}_FACTORY_NAMES MATCHES "ImageIO::")
    list(APPEND formats ${module})
  endif()
endforeach()
find_package(ITK REQUIRED COMPONENTS ${formats} ITKGDCM ITKNIFTI ITKNrrdIO ITKZLIB)
if(ITK_VERSION_MAJOR LESS 6)
  include(${ITK_USE_FILE})
  set(io_libraries ${ITK_LIBRARIES})
else()
  itk_generate_factory_registration(ImageIO)
  set(io_libraries ${ITK_INTERFACE_LIBRARIES} ITK::ITKImageIO)
endif()

# These hold ITK's CPU filters, and take twice as long to build at full optimisation.
set(builders
  filters/Registration.cxx
  filters/Denoisers.cxx
  filters/Differences.cxx
  filters/Gaussians.cxx
  filters/Measures.cxx
  filters/Detectors.cxx
  filters/Intensities.cxx
)
# These touch no pixels, and optimising them would take minutes.
set(plumbing
  Batch.cxx
  Commands.cxx
  Messages.cxx
  Options.cxx
  Task.cxx
  files/Dicom.cxx
  files/Formats.cxx
  files/ITKReaders.cxx
  files/ImageFile.cxx
  files/MetaImage.cxx
  files/Nifti.cxx
  files/Nrrd.cxx
  files/Output.cxx
  files/Slices.cxx
  files/StagedFile.cxx
  files/TextHeader.cxx
  files/TiffDescription.cxx
  filters/Adapter.cxx
  filters/Grids.cxx
  filters/Pipeline.cxx
  main.cxx
)
add_executable(itk-cuda-features ${builders} ${plumbing}
  Raster.cxx
  Reports.cxx
  files/Blocks.cxx
  files/Input.cxx
  files/Tiff.cxx
  preview/Panel.cxx
  preview/Preview.cxx
)
cuda_features_set_compile_options(itk-cuda-features)
target_include_directories(itk-cuda-features PRIVATE .)
target_compile_definitions(itk-cuda-features PRIVATE CUDA_FEATURES_VERSION="${PROJECT_VERSION}")
target_link_libraries(itk-cuda-features PRIVATE CudaImageFeatures::Filters CLI11::CLI11 TIFF::TIFF ${io_libraries})
set_source_files_properties(${plumbing} PROPERTIES COMPILE_OPTIONS "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-O0>")
set_source_files_properties(${builders} PROPERTIES COMPILE_OPTIONS "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-O1>")

include(GNUInstallDirs)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(itk-cuda-features PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  INSTALL_RPATH "$ORIGIN/${to_libraries};${ITK_RUNTIME_LIBRARY_DIRS}"
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS itk-cuda-features COMPONENT Runtime)
