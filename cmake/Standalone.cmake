# The build against an installed ITK, which lacks the module macros. It installs a CMake package of its own.
include(CMakePackageConfigHelpers)
include(GenerateExportHeader)
include(GNUInstallDirs)

# Reads the dependencies from itk-module.cmake.
function(cuda_features_read_dependencies)
  file(READ ${PROJECT_SOURCE_DIR}/itk-module.cmake declaration)
  string(REGEX MATCH " DEPENDS(.*)TEST_DEPENDS" _ "${declaration}")
  string(REGEX MATCHALL "ITK[A-Za-z]+" modules "${CMAKE_MATCH_1}")
  set(CudaImageFeatures_ITK_MODULES ${modules} PARENT_SCOPE)
endfunction()
cuda_features_read_dependencies()

include(${PROJECT_SOURCE_DIR}/cmake/ITKInterface.cmake)
cuda_features_add_itk_interface(CudaImageFeatures::ITK ${CudaImageFeatures_ITK_MODULES})
add_subdirectory(src)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/CudaImageFeatures)
configure_package_config_file(cmake/CudaImageFeaturesConfig.cmake.in package/CudaImageFeaturesConfig.cmake
  INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(package/CudaImageFeaturesConfigVersion.cmake COMPATIBILITY SameMajorVersion)

# Installs `target` as CudaImageFeatures::CudaImageFeatures below `root`. Further arguments go to each install().
function(cuda_features_install_package target root)
  set(include_dir ${root}${CMAKE_INSTALL_INCLUDEDIR}/CudaImageFeatures)
  set_target_properties(${target} PROPERTIES EXPORT_NAME CudaImageFeatures INSTALL_RPATH_USE_LINK_PATH ON)
  # CMake leaves out link paths inside the source tree, where build.sh keeps its ITK.
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${ITK_RUNTIME_LIBRARY_DIRS})
  install(TARGETS ${target} EXPORT ${target}Targets
    RUNTIME DESTINATION ${root}${CMAKE_INSTALL_BINDIR} ${ARGN}
    LIBRARY DESTINATION ${root}${CMAKE_INSTALL_LIBDIR} ${ARGN}
    ARCHIVE DESTINATION ${root}${CMAKE_INSTALL_LIBDIR} ${ARGN}
    INCLUDES DESTINATION ${include_dir})
  install(EXPORT ${target}Targets FILE CudaImageFeaturesTargets.cmake NAMESPACE CudaImageFeatures::
    DESTINATION ${root}${package_dir} ${ARGN})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ ${PROJECT_BINARY_DIR}/include/ DESTINATION ${include_dir} ${ARGN})
  install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${root}${package_dir} ${ARGN})
  install(FILES ${PROJECT_SOURCE_DIR}/cmake/ITKInterface.cmake DESTINATION ${root}${package_dir} ${ARGN})
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${root}${CMAKE_INSTALL_DOCDIR} ${ARGN})
endfunction()
cuda_features_install_package(CudaImageFeatures "")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  include(CPack)

  option(BUILD_TESTING "Build the tests, which need GoogleTest" ON)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(test)
  endif()
endif()
