# Tests that compile something, and so need more than a GPU host may have.

# Shows that the compile errors below come from their definitions alone, and gives the linters these files' commands.
add_library(CudaImageFeaturesSupported OBJECT
  Unsupported.cxx consumer/Consumer.cxx ${module_dir}/examples/GradientOfFile/GradientOfFile.cxx)
set_test_options(CudaImageFeaturesSupported)
target_link_libraries(CudaImageFeaturesSupported PRIVATE ${itk_libraries})

if(CudaImageFeatures_BUILD_FACTORY)
  add_executable(CudaImageFeaturesReleased Released.cxx)
  set_test_options(CudaImageFeaturesReleased)
  target_link_libraries(CudaImageFeaturesReleased PRIVATE CudaImageFeatures::CudaImageFeatures)
  add_test(NAME Released.Interface COMMAND CudaImageFeaturesReleased)
  set_tests_properties(Released.Interface PROPERTIES LABELS host)
endif()

if(CudaImageFeatures_BUILD_EXAMPLES AND ITKIONRRD IN_LIST ITK_MODULES_ENABLED)
  add_test(NAME Demo.MatchesITK COMMAND GradientDemo ${module_dir}/test/Input/KmeansTest_T1UCharRaw.nii.gz demo.nrrd demo.png)
  set_tests_properties(Demo.MatchesITK PROPERTIES
    PASS_REGULAR_EXPRESSION "Error: (0|[0-9.]+e-(0[7-9]|[1-9][0-9])) .*Wrote demo.nrrd and demo.png" LABELS host)
endif()

foreach(script Architectures Layers)
  add_test(NAME Build.${script} COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${module_dir} -P ${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake)
  set_tests_properties(Build.${script} PROPERTIES LABELS build)
endforeach()

function(expect_compile_error name definition message)
  set(target CudaImageFeaturesUnsupported${name})
  add_library(${target} OBJECT EXCLUDE_FROM_ALL Unsupported.cxx)
  target_link_libraries(${target} PRIVATE CudaImageFeatures::Filters)
  target_compile_definitions(${target} PRIVATE ${definition})
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME CompileError.${name}
    COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target ${target} --config $<CONFIG>)
  set_tests_properties(CompileError.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "error[^\n]*${message}" LABELS build RESOURCE_LOCK build_tree)
endfunction()
expect_compile_error(Pixel PIXEL=std::int64_t "supports pixel components of signed and unsigned 8, 16 and 32-bit")
expect_compile_error(Dimension DIMENSION=4 "supports 2D and 3D images")
expect_compile_error(Output OUTPUT=int "supports output components of float and double")

# ITK's macros install into ITK's own package.
if(NOT COMMAND cuda_features_install_package)
  return()
endif()

# Each family must link with nothing but those that it says it uses.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  get_property(parts GLOBAL PROPERTY CudaImageFeatures_CORE_PARTS)
  foreach(part IN LISTS parts)
    add_library(${part}Alone MODULE)
    target_link_libraries(${part}Alone PRIVATE ${part})
    target_link_options(${part}Alone PRIVATE LINKER:--no-undefined)
  endforeach()
endif()

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME Package.Install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix} --config $<CONFIG>)
set_tests_properties(Package.Install PROPERTIES FIXTURES_SETUP installed LABELS build RESOURCE_LOCK build_tree)

# Builds and runs a project against a package. Further arguments are for its configuration.
function(expect_consumer_prints name source package program expected)
  add_test(NAME Package.${name} COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test ${source} ${CMAKE_CURRENT_BINARY_DIR}/${name}
    --build-generator ${CMAKE_GENERATOR} --build-makeprogram ${CMAKE_MAKE_PROGRAM}
    --build-options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCudaImageFeatures_ROOT=${package} ${ARGN}
    --test-command ${program})
  set_tests_properties(Package.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${expected}" FIXTURES_REQUIRED installed LABELS build)
endfunction()

set(consumer ${CMAKE_CURRENT_SOURCE_DIR}/consumer)
set(gradient "Gradient .1, 4, 16.")
get_target_property(type CudaImageFeatures TYPE)
expect_consumer_prints(Consumer ${consumer} ${prefix} Consumer ${gradient} -DEXPECTED_TYPE=${type})
string(REPLACE ";" "$<SEMICOLON>" architectures "${CMAKE_CUDA_ARCHITECTURES}")
expect_consumer_prints(OwnStencil ${PROJECT_SOURCE_DIR}/examples/EdgePotential ${prefix} EdgePotential "Edge potential 0.268"
  -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER} -DCMAKE_CUDA_ARCHITECTURES=${architectures})

expect_consumer_prints(GradientOfFile ${PROJECT_SOURCE_DIR}/examples/GradientOfFile ${prefix}
  "GradientOfFile;${PROJECT_SOURCE_DIR}/test/Input/KmeansTest_T1UCharRaw.nii.gz;gradient.nrrd" "Wrote .128, 128, 62. gradients")
set(core_result "Magnitude 64.00|Planned [1-9][0-9]* bytes of scratch")
expect_consumer_prints(CoreOfAll ${PROJECT_SOURCE_DIR}/examples/CoreOnly ${prefix} CoreOnly ${core_result}
  -DCMAKE_DISABLE_FIND_PACKAGE_ITK=ON -DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..)

# The tests below build the module again, and so does pip in build.sh. This cache lets them take this build's objects.
set(reuse "")
foreach(language CXX CUDA)
  set(launcher ${CMAKE_COMMAND} -DFIRST_BUILD=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/ReuseObject.cmake --)
  string(APPEND reuse "set(CMAKE_${language}_COMPILER [[${CMAKE_${language}_COMPILER}]] CACHE STRING \"\")\n"
    "set(CMAKE_${language}_COMPILER_LAUNCHER [[${launcher}]] CACHE STRING \"\")\n")
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/ReuseCache.cmake "${reuse}")

set(cache_file ${CMAKE_CURRENT_BINARY_DIR}/ConsumerCache.cmake)
set(presets "${reuse}")
foreach(name CMAKE_C_COMPILER CMAKE_MAKE_PROGRAM CMAKE_PREFIX_PATH ITK_DIR)
  string(APPEND presets "set(${name} [[${${name}}]] CACHE STRING \"\")\n")
endforeach()
file(WRITE ${cache_file} "${presets}")
foreach(way Archive FetchContent)
  add_test(NAME Package.${way} COMMAND ${CMAKE_COMMAND} -DWAY=${way}
    -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DBINARY_DIR=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG> -DGENERATOR=${CMAKE_GENERATOR}
    -DCACHE_FILE=${cache_file} -P ${CMAKE_CURRENT_SOURCE_DIR}/Outside.cmake)
endforeach()
set_tests_properties(Package.Archive PROPERTIES LABELS build RESOURCE_LOCK build_tree)
add_test(NAME Package.CoreWithoutITK COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DGENERATOR=${CMAKE_GENERATOR}
  -DCACHE_FILE=${cache_file} -DEXPECTED=${core_result} -P ${CMAKE_CURRENT_SOURCE_DIR}/CoreWithoutITK.cmake)
# With a compiler whose objects cannot be reused, these two compile all the kernels again.
set_tests_properties(Package.FetchContent Package.CoreWithoutITK PROPERTIES TIMEOUT 3600 LABELS build)

if(ITK_INSTALL_PREFIX AND NOT WIN32)
  add_test(NAME Package.SpacesInPaths COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DGENERATOR=${CMAKE_GENERATOR}
    -DCACHE_FILE=${cache_file} -DITK_DIR=${ITK_DIR} -DITK_PREFIX=${ITK_INSTALL_PREFIX}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/SpacesInPaths.cmake)
  set_tests_properties(Package.SpacesInPaths PROPERTIES LABELS build)
endif()

# A static package from the shared library's objects, since a second build would double the time.
if(type STREQUAL SHARED_LIBRARY AND NOT WIN32)
  set(below CUDA::cudart_static)
  set(scope PRIVATE)
  foreach(layer Core Filters "")
    set(target CudaImageFeatures${layer}Static)
    get_target_property(name CudaImageFeatures${layer} EXPORT_NAME)
    get_target_property(objects CudaImageFeatures${layer} SOURCES)
    add_library(${target} STATIC ${objects})
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX EXPORT_NAME ${name})
    target_compile_features(${target} PUBLIC cxx_std_17)
    target_link_libraries(${target} ${scope} ${below})
    set(below ${target} CudaImageFeatures::ITK)
    set(scope PUBLIC)
  endforeach()
  cuda_features_install_package(Static static/ COMPONENT StaticForTests EXCLUDE_FROM_ALL)
  add_test(NAME Package.InstallStatic
    COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix} --config $<CONFIG> --component StaticForTests)
  set_tests_properties(Package.InstallStatic PROPERTIES FIXTURES_SETUP installed LABELS build RESOURCE_LOCK build_tree)
  expect_consumer_prints(StaticConsumer ${consumer} ${prefix}/static Consumer ${gradient} -DEXPECTED_TYPE=STATIC_LIBRARY)
endif()
