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
