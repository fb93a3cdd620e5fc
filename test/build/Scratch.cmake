# For test scripts: `scratch`, a new folder outside the checkout with a space in its name, and `run`.
foreach(candidate "$ENV{TMPDIR}" "$ENV{TEMP}" /tmp)
  if(IS_DIRECTORY "${candidate}")
    string(RANDOM suffix)
    file(TO_CMAKE_PATH "${candidate}/CudaImageFeatures ${suffix}" scratch)
    break()
  endif()
endforeach()
file(MAKE_DIRECTORY ${scratch})

cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set(ENV{CMAKE_BUILD_PARALLEL_LEVEL} ${cores})

# Fails unless the command succeeds and prints `expected`.
function(run expected)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${scratch}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0 OR NOT output MATCHES "${expected}")
    file(REMOVE_RECURSE ${scratch})
    message(FATAL_ERROR "${ARGN}\ngave ${status}:\n${output}")
  endif()
endfunction()
