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

if(_choose_architectures)
  # PTX for the oldest GPU that the toolkit supports runs on all of them. Machine code for the GPUs of this machine
  # spares them the driver's compilation at first use.
  list(GET CMAKE_CUDA_ARCHITECTURES_ALL 0 _oldest)
  string(REGEX MATCH "^[0-9]+" _oldest "${_oldest}")
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    set(_oldest 75) # Older versions of CMake list GPUs that CUDA 13 has dropped.
  endif()
  set(_native ${CMAKE_CUDA_ARCHITECTURES_NATIVE})
  list(FILTER _native INCLUDE REGEX "^[0-9]+(-real)?$")
  set(_architectures ${_native} ${_oldest}-virtual)
  set(CMAKE_CUDA_ARCHITECTURES "${_architectures}" CACHE STRING "CUDA architectures" FORCE)
endif()

find_package(CUDAToolkit 12.0 REQUIRED)
