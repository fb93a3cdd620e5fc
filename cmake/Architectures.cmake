# Sets `result` to the CUDA architectures to build for, given the output of `nvcc --list-gpu-arch` and, as further
# arguments, the GPUs that should get machine code. CMake's own lists lag behind the toolkits.
#
# PTX for the oldest GPU that the toolkit supports runs on all of them, those newer than the toolkit included. Machine
# code spares a GPU the driver's compilation at first use.
function(cuda_features_choose_architectures result listing)
  string(REGEX MATCHALL "[0-9]+" known "${listing}")
  list(SORT known COMPARE NATURAL)
  list(GET known 0 oldest)
  set(chosen "")
  foreach(wanted IN LISTS ARGN)
    string(REGEX MATCH "^[0-9]+" number "${wanted}")
    list(FIND known "${number}" position)
    if(position GREATER -1)
      list(APPEND chosen ${number}-real)
    endif()
  endforeach()
  set(${result} ${chosen} ${oldest}-virtual PARENT_SCOPE)
endfunction()
