# Checks the default architectures for toolkits and GPUs that this machine need not have. Run with cmake -P and SOURCE_DIR.
include(${SOURCE_DIR}/cmake/Architectures.cmake)

function(expect expected listing)
  cuda_features_choose_architectures(chosen "${listing}" ${ARGN})
  if(NOT "${chosen}" STREQUAL "${expected}")
    message(SEND_ERROR "For ${ARGN}, the choice is ${chosen} and not ${expected}.")
  endif()
endfunction()

set(cuda_12 "compute_50\ncompute_75\ncompute_86\ncompute_90\n")
set(cuda_13 "compute_100\ncompute_75\ncompute_86\ncompute_120\n")
expect("86-real;50-virtual" "${cuda_12}" 86-real)
expect("50-virtual" "${cuda_12}" 120-real)
expect("75-virtual" "${cuda_13}" "No CUDA devices found.-real")
expect("120-real;75-virtual" "${cuda_13}" 61-real 120-real)

function(expect_machine_code expected version gpus)
  cuda_features_wheel_needs_machine_code(needed ${version} "${gpus}")
  if(NOT needed STREQUAL expected)
    message(SEND_ERROR "For CUDA ${version} and the GPUs '${gpus}', machine code for all GPUs is ${needed}.")
  endif()
endfunction()

expect_machine_code(OFF 13.0.88 "")
expect_machine_code(OFF 12.0.140 "No CUDA devices found.-real")
expect_machine_code(ON 13.1.80 "")
expect_machine_code(ON 12.10.0 "No CUDA devices found.-real")
expect_machine_code(OFF 12.8.93 "86-real;90-real")
