# Builds and runs a consumer in a folder outside the checkout. Run with cmake -P and these variables:
#   WAY         Archive: from CPack's archive, moved after unpacking. FetchContent: from a git repository.
#   SOURCE_DIR, BINARY_DIR, CONFIG, GENERATOR   Of the module's build.
#   CACHE_FILE  Presets the consumer's compilers and ITK, and reuses the objects of the module's build.
include(${CMAKE_CURRENT_LIST_DIR}/Scratch.cmake)

file(COPY ${CMAKE_CURRENT_LIST_DIR}/consumer DESTINATION ${scratch})
if(WAY STREQUAL Archive)
  run("generated" ${CMAKE_CPACK_COMMAND} --config ${BINARY_DIR}/CPackConfig.cmake -C ${CONFIG} -B ${scratch}/packed)
  file(GLOB archive ${scratch}/packed/*.tar.gz)
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${scratch}/unpacked)
  file(GLOB package ${scratch}/unpacked/*)
  file(RENAME ${package} ${scratch}/moved)
  file(REMOVE_RECURSE ${scratch}/packed)
  set(options -DCudaImageFeatures_ROOT=${scratch}/moved)
else()
  # A repository of the files as they are now, since the checkout may have changes or be no repository.
  foreach(part CMakeLists.txt LICENSE itk-module.cmake itk-module-init.cmake cmake include src)
    file(COPY ${SOURCE_DIR}/${part} DESTINATION ${scratch}/repository)
  endforeach()
  set(git git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false)
  run(".*" ${git} init --initial-branch=main)
  run(".*" ${git} add .)
  run(".*" ${git} commit --no-verify --message "The module")
  file(COPY_FILE ${CMAKE_CURRENT_LIST_DIR}/fetcher/CMakeLists.txt ${scratch}/consumer/CMakeLists.txt)
  set(options -Drepository=file://${scratch}/repository)
endif()

run("Gradient .1, 4, 16." ${CMAKE_CTEST_COMMAND} --build-and-test consumer build --build-generator ${GENERATOR}
  --build-options -C ${CACHE_FILE} ${options} --test-command Consumer)
file(REMOVE_RECURSE ${scratch})
