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

# Sets `result` to whether a wheel gets machine code for all the common GPUs, given the toolkit's version and this
# machine's GPUs.
#
# A wheel that is built without a GPU is meant for another machine. PTX alone is far quicker to build, but it needs a
# driver as new as the toolkit, while machine code runs on any driver of the same major version.
function(cuda_features_wheel_needs_machine_code result version gpus)
  if(gpus MATCHES "^[0-9]" OR version MATCHES "^[0-9]+\\.0(\\.|$)")
    set(${result} OFF PARENT_SCOPE)
  else()
    set(${result} ON PARENT_SCOPE)
  endif()
endfunction()
