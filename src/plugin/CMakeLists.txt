# The plug-in for ITK_AUTOLOAD_PATH. It links the objects of the module's libraries, and compiles no filter again.
#
#   plugin/libCudaImageFeaturesPlugin.so   Gate.cxx: the one library that ITK opens.
#   plugin/families/…Factory.so            Factory.cxx: loaded in each program that has the right ITK.
#   plugin/families/…Reals3D.so and so on  A shard of the entries, loaded with the first of its filters.
#   plugin/families/…Nifti.so              The writer of .nii.gz, loaded with ITK's first NiftiImageIO.
#   plugin/families/…Runtime.so            The core and the driver, which the families share.
set(prefix CudaImageFeaturesPlugin)
set(family_folder families)

include(CMakeDependentOption)
cmake_dependent_option(CudaImageFeatures_BUILD_PLUGIN "Build the plug-in for ITK_AUTOLOAD_PATH" ${PROJECT_IS_TOP_LEVEL}
  "TARGET CudaImageFeaturesEntries;BUILD_SHARED_LIBS;ITK_BUILD_SHARED;CMAKE_SYSTEM_NAME STREQUAL Linux" OFF)
if(NOT CudaImageFeatures_BUILD_PLUGIN)
  # This tells whoever asks for the target why it is not there.
  add_custom_target(${prefix}
    COMMAND ${CMAKE_COMMAND} -E echo "The plug-in needs CudaImageFeatures_BUILD_PLUGIN, Linux, the factory,"
      "shared libraries here and in ITK, and a build without ITK's module macros."
    COMMAND ${CMAKE_COMMAND} -E false
    VERBATIM)
  return()
endif()

function(set_plugin_options target)
  cuda_features_set_compile_options(${target})
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# Adds a library of the plug-in, below its folder. Further arguments go to add_library.
function(add_plugin_library target folder)
  add_library(${target} ${ARGN})
  set_plugin_options(${target})
  # The run path of a build tree would hold the current directory, which is anyone's.
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/plugin/${folder}>
    BUILD_WITH_INSTALL_RPATH ON)
  # Binding a library to its own symbols spares the search through all of the program's.
  target_link_options(${target} PRIVATE LINKER:--as-needed,--no-undefined,-Bsymbolic,-z,nodelete)
  install(TARGETS ${target} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/CudaImageFeatures/plugin/${folder} COMPONENT Plugin)
endfunction()

# Adds one of those that only a program with the right ITK loads.
function(add_itk_library target)
  add_plugin_library(${target} ${family_folder} ${ARGN})
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN;${ITK_RUNTIME_LIBRARY_DIRS}" INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_libraries(${target} PRIVATE CudaImageFeatures::ITK)
endfunction()

add_library(${prefix}Libraries OBJECT Libraries.cxx)
set_plugin_options(${prefix}Libraries)
target_link_libraries(${prefix}Libraries PUBLIC ${CMAKE_DL_LIBS})

add_itk_library(${prefix}Runtime SHARED Advice.cxx Watch.cxx ${filter_contents} ${core_contents})
target_link_libraries(${prefix}Runtime PRIVATE CUDA::cudart_static)

set(families "")
foreach(shard Reals3D Reals2D Integers3D Integers2D Metrics)
  add_itk_library(${prefix}${shard} MODULE Family.cxx)
  target_compile_definitions(${prefix}${shard} PRIVATE ENTRIES=EntriesOf${shard})
  target_sources(${prefix}${shard} PRIVATE "$<FILTER:$<TARGET_OBJECTS:CudaImageFeaturesEntries>,INCLUDE,/${shard}[.]cxx>")
  target_link_libraries(${prefix}${shard} PRIVATE ${prefix}Runtime)
  add_dependencies(${prefix}${shard} CudaImageFeaturesEntries)
  list(APPEND families $<TARGET_FILE:${prefix}${shard}>)
endforeach()

if(ITKIONIFTI IN_LIST ITK_MODULES_ENABLED)
  find_package(Threads REQUIRED)
  cuda_features_add_itk_interface(CudaImageFeatures::NiftiITK ITKIONIFTI ITKZLIB)
  add_itk_library(${prefix}Nifti MODULE
    nifti/Entries.cxx nifti/File.cxx nifti/Gzip.cxx nifti/ParallelNiftiImageIO.cxx nifti/PlainFile.cxx nifti/StagedFile.cxx)
  target_compile_definitions(${prefix}Nifti PRIVATE RUNTIME_FILE="$<TARGET_FILE_NAME:${prefix}Runtime>")
  target_link_libraries(${prefix}Nifti PRIVATE ${prefix}Libraries CudaImageFeatures::NiftiITK Threads::Threads)
  # zlib-ng is optional. The zlib that ITK bundles is that already.
  find_package(zlib-ng CONFIG QUIET)
  if(zlib-ng_FOUND AND NOT ITKZLIB_LIBRARIES MATCHES "zlib$")
    target_compile_definitions(${prefix}Nifti PRIVATE HAS_ZLIB_NG)
    target_link_libraries(${prefix}Nifti PRIVATE zlib-ng::zlib)
  endif()
  target_sources(${prefix}Runtime PRIVATE nifti/Trace.cxx)
  list(APPEND families $<TARGET_FILE:${prefix}Nifti>)
endif()

add_executable(${prefix}Indexer Indexer.cxx)
set_plugin_options(${prefix}Indexer)
target_link_libraries(${prefix}Indexer PRIVATE ${prefix}Libraries CudaImageFeatures::ITK)
add_custom_command(OUTPUT Index.cxx COMMAND ${prefix}Indexer Index.cxx ${families} DEPENDS ${prefix}Indexer ${families} VERBATIM)
add_library(${prefix}Index OBJECT ${CMAKE_CURRENT_BINARY_DIR}/Index.cxx)
set_plugin_options(${prefix}Index)

add_itk_library(${prefix}Factory MODULE Factory.cxx)
target_compile_definitions(${prefix}Factory PRIVATE RUNTIME_FILE="$<TARGET_FILE_NAME:${prefix}Runtime>")
target_link_libraries(${prefix}Factory PRIVATE ${prefix}Index ${prefix}Libraries)

add_plugin_library(${prefix} . MODULE Gate.cxx)
target_compile_definitions(${prefix} PRIVATE FAMILY_FOLDER="${family_folder}" FACTORY_FILE="$<TARGET_FILE_NAME:${prefix}Factory>")
target_link_libraries(${prefix} PRIVATE ${prefix}Index ${prefix}Libraries)
add_dependencies(${prefix} ${prefix}Factory)
