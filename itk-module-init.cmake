# ITK includes this file at its top level, where a language must be enabled for the module's dependants to link.
if(CMAKE_VERSION VERSION_LESS 3.24)
  message(FATAL_ERROR "CudaImageFeatures needs CMake 3.24 or later.")
endif()

if(NOT CMAKE_CUDA_COMPILER_LOADED)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
    set(_choose_architectures TRUE)
  endif()
  enable_language(CUDA)
endif()

find_package(CUDAToolkit 12.0 REQUIRED)

include(${CMAKE_CURRENT_LIST_DIR}/cmake/Architectures.cmake)
set(_portable OFF)
if(SKBUILD)
  cuda_features_wheel_needs_machine_code(_portable ${CUDAToolkit_VERSION} "${CMAKE_CUDA_ARCHITECTURES_NATIVE}")
endif()
option(CudaImageFeatures_PORTABLE "Build machine code for the common GPUs from Turing to Blackwell, not this machine's"
  ${_portable})
if(_choose_architectures)
  set(_wanted ${CMAKE_CUDA_ARCHITECTURES_NATIVE})
  if(CudaImageFeatures_PORTABLE)
    # That of 86 runs on Ada too.
    set(_wanted 75 80 86 90 100 120)
  endif()
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-arch OUTPUT_VARIABLE _listing COMMAND_ERROR_IS_FATAL ANY)
  cuda_features_choose_architectures(_architectures "${_listing}" ${_wanted})
  set(CMAKE_CUDA_ARCHITECTURES "${_architectures}" CACHE STRING "CUDA architectures" FORCE)
endif()
