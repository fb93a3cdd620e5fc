# The libraries are made of parts. Each part is a build target, so that a program can build only those that it uses.

function(cuda_features_set_library_options target)
  cuda_features_set_compile_options(${target})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xfatbin=-compress-all>")
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CUDA_RUNTIME_LIBRARY None)
endfunction()

# Adds the object library CudaImageFeatures<name>, and appends what it holds to the list `contents`. Linking the target
# brings its objects and those of the parts that it USES. Further arguments are its sources.
function(cuda_features_add_part contents name)
  cmake_parse_arguments(PARSE_ARGV 2 part "" "" USES)
  if(itk-module STREQUAL "CudaImageFeatures")
    # ITK's macros know a module as one library, which compiles the sources itself.
    set(${contents} ${${contents}} ${part_UNPARSED_ARGUMENTS} PARENT_SCOPE)
    return()
  endif()
  set(target CudaImageFeatures${name})
  add_library(${target} OBJECT ${part_UNPARSED_ARGUMENTS})
  cuda_features_set_library_options(${target})
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_definitions(${target} PUBLIC CudaImageFeatures_EXPORTS)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include)
  if(contents MATCHES "^core")
    target_link_libraries(${target} PRIVATE CUDA::cudart_static)
    set_property(GLOBAL APPEND PROPERTY CudaImageFeatures_CORE_PARTS ${target})
  else()
    target_link_libraries(${target} PUBLIC CudaImageFeatures::ITK)
  endif()
  target_sources(${target} INTERFACE $<TARGET_OBJECTS:${target}>)
  list(TRANSFORM part_USES PREPEND CudaImageFeatures)
  target_link_libraries(${target} INTERFACE ${part_USES})
  set(${contents} ${${contents}} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

# Adds a family of the core as a part. Its sources are named from src/core:
#   SOURCES      are compiled once.
#   STENCILS     are compiled a second time, for the output types that the Python package never asks for.
#   OPERATOR     names a stencil in CudaImageFeatures/<name>.h that takes every pixel type and gives float or double.
#                It needs no source file, since CMake writes one and adds it to the STENCILS.
#   NOT_PYTHON   hold kernels that the Python package cannot reach at all.
#   USES         names the other families whose functions it calls.
# What Python does not need becomes a second part, whose name ends in Rest.
function(cuda_features_add_family name)
  cmake_parse_arguments(PARSE_ARGV 1 family "" OPERATOR "SOURCES;STENCILS;NOT_PYTHON;USES")
  foreach(list SOURCES STENCILS NOT_PYTHON)
    list(TRANSFORM family_${list} PREPEND core/)
  endforeach()
  if(family_OPERATOR)
    configure_file(core/stencil/Operator.cu.in operators/${name}.cu @ONLY)
    list(APPEND family_STENCILS ${CMAKE_CURRENT_BINARY_DIR}/operators/${name}.cu)
  endif()
  if(NOT name STREQUAL Base)
    list(APPEND family_USES Base)
  endif()
  cuda_features_add_part(core_contents ${name} ${family_SOURCES} ${family_STENCILS} USES ${family_USES})

  set(rest ${family_NOT_PYTHON})
  foreach(source IN LISTS family_STENCILS)
    cmake_path(GET source FILENAME file)
    set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/other-outputs/${file})
    file(CONFIGURE OUTPUT ${wrapper} CONTENT "#define ITK_CUDA_FEATURES_OTHER_OUTPUTS\n#include \"${source}\"\n")
    list(APPEND rest ${wrapper})
  endforeach()
  if(rest AND NOT CudaImageFeatures_PYTHON_ONLY)
    cuda_features_add_part(core_contents ${name}Rest ${rest} USES ${name})
  endif()
  set(core_contents ${core_contents} PARENT_SCOPE)
endfunction()
