# The build without ITK's module macros: against an installed ITK, or of the core alone. It has a package of its own.
include(CMakePackageConfigHelpers)
include(GenerateExportHeader)
include(GNUInstallDirs)

# Reads the dependencies from itk-module.cmake.
function(cuda_features_read_dependencies)
  file(READ ${PROJECT_SOURCE_DIR}/itk-module.cmake declaration)
  string(REGEX MATCH " DEPENDS(.*)TEST_DEPENDS" _ "${declaration}")
  string(REGEX MATCHALL "ITK[A-Za-z0-9]+" modules "${CMAKE_MATCH_1}")
  set(CudaImageFeatures_ITK_MODULES ${modules} PARENT_SCOPE)
endfunction()

if(CudaImageFeatures_BUILD_FILTERS)
  cuda_features_read_dependencies()
  include(${PROJECT_SOURCE_DIR}/cmake/ITKInterface.cmake)
  cuda_features_add_itk_interface(CudaImageFeatures::ITK ${CudaImageFeatures_ITK_MODULES})
endif()
add_subdirectory(src)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/CudaImageFeatures)
configure_package_config_file(cmake/CudaImageFeaturesConfig.cmake.in package/CudaImageFeaturesConfig.cmake
  INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(package/CudaImageFeaturesConfigVersion.cmake COMPATIBILITY SameMajorVersion)

# Installs the package below `root`, from the targets whose names end in `suffix`. Further arguments go to each install().
function(cuda_features_install_package suffix root)
  set(include_dir ${root}${CMAKE_INSTALL_INCLUDEDIR}/CudaImageFeatures)
  foreach(layer Core Filters Factory "")
    set(target CudaImageFeatures${layer}${suffix})
    if(NOT TARGET ${target})
      continue()
    endif()
    # The core has a file of its own, so that it can be found without ITK.
    set(part Filters)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
    if(layer STREQUAL Core)
      set(part Core)
    else()
      # CMake leaves out link paths inside the source tree, where build.sh keeps its ITK.
      set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${ITK_RUNTIME_LIBRARY_DIRS})
    endif()
    install(TARGETS ${target} EXPORT ${part}${suffix}
      RUNTIME DESTINATION ${root}${CMAKE_INSTALL_BINDIR} ${ARGN}
      LIBRARY DESTINATION ${root}${CMAKE_INSTALL_LIBDIR} ${ARGN}
      ARCHIVE DESTINATION ${root}${CMAKE_INSTALL_LIBDIR} ${ARGN}
      INCLUDES DESTINATION ${include_dir})
    if(layer STREQUAL part)
      install(EXPORT ${part}${suffix} FILE CudaImageFeatures${part}Targets.cmake NAMESPACE CudaImageFeatures::
        DESTINATION ${root}${package_dir} ${ARGN})
    endif()
  endforeach()
  if(CudaImageFeatures_BUILD_FILTERS)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ DESTINATION ${include_dir} ${ARGN})
    install(FILES ${PROJECT_SOURCE_DIR}/cmake/ITKInterface.cmake DESTINATION ${root}${package_dir} ${ARGN})
  else()
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/CudaImageFeatures DESTINATION ${include_dir} ${ARGN})
  endif()
  install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ DESTINATION ${include_dir} ${ARGN})
  install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${root}${package_dir} ${ARGN})
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${root}${CMAKE_INSTALL_DOCDIR} ${ARGN})
endfunction()
cuda_features_install_package("" "")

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
