# Builds, tests and installs the core where ITK cannot be found, and runs a consumer. Run with cmake -P and these variables:
#   SOURCE_DIR, GENERATOR   Of the module's build.
#   CACHE_FILE  Presets the compilers, and reuses the objects of the module's build.
#   EXPECTED    What the consumer prints.
include(${CMAKE_CURRENT_LIST_DIR}/Scratch.cmake)

set(options -G ${GENERATOR} -C ${CACHE_FILE} -DCMAKE_DISABLE_FIND_PACKAGE_ITK=ON)
run("Generating done" ${CMAKE_COMMAND} -S ${SOURCE_DIR} -B core ${options} -DCudaImageFeatures_BUILD_FILTERS=OFF)
run(".*" ${CMAKE_COMMAND} --build core --config Release)
# The Gaussians' accuracy takes minutes, and the module's own build tests it.
run("100% tests passed" ${CMAKE_CTEST_COMMAND} --test-dir core -C Release -L host -E GaussianAccuracy)
run("Installing" ${CMAKE_COMMAND} --install core --config Release --prefix ${scratch}/installed)
file(REMOVE_RECURSE ${scratch}/core)

run("Generating done" ${CMAKE_COMMAND} -S ${SOURCE_DIR}/examples/CoreOnly -B consumer ${options}
  -DCudaImageFeatures_ROOT=${scratch}/installed -DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:${scratch}>)
run(".*" ${CMAKE_COMMAND} --build consumer --config Release)
run("${EXPECTED}" ${scratch}/CoreOnly)
file(REMOVE_RECURSE ${scratch})
