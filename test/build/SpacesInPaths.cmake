# Configures the module with a space in the paths of its source, its build and ITK. Run with cmake -P and these variables:
#   SOURCE_DIR, GENERATOR, ITK_DIR   Of the module's build.
#   ITK_PREFIX  Where that ITK is installed.
#   CACHE_FILE  Presets the compilers.
include(${CMAKE_CURRENT_LIST_DIR}/Scratch.cmake)

file(CREATE_LINK ${SOURCE_DIR} ${scratch}/source SYMBOLIC)
file(CREATE_LINK ${ITK_PREFIX} ${scratch}/itk SYMBOLIC)
file(RELATIVE_PATH package ${ITK_PREFIX} ${ITK_DIR})
run("Generating done" ${CMAKE_COMMAND} -S source -B build -G ${GENERATOR} -C ${CACHE_FILE} -DITK_DIR=${scratch}/itk/${package})
file(REMOVE_RECURSE ${scratch})
