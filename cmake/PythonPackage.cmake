# What pip's build chooses before CUDA is enabled: the compiler, and whether ITK's wrapping goes into the wheel too.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})

function(cuda_features_is_recent_nvcc result nvcc)
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(NOT banner MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

if(NOT CMAKE_CUDA_COMPILER AND "$ENV{CUDACXX}" STREQUAL "")
  find_program(nvcc nvcc VALIDATOR cuda_features_is_recent_nvcc NO_CACHE)
  if(NOT nvcc)
    execute_process(
      COMMAND ${Python_EXECUTABLE} -c
        "import importlib.metadata as m; print(m.distribution('nvidia-cuda-nvcc').locate_file('nvidia/cu13'), end='')"
      OUTPUT_VARIABLE toolkit
      COMMAND_ERROR_IS_FATAL ANY)
    set(nvcc ${toolkit}/bin/nvcc)
    # NVIDIA's wheels have no lib64, where nvcc looks, and no libcudart.so, which CMake asks for.
    set(CMAKE_CUDA_FLAGS_INIT "-L\"${toolkit}/lib\"")
    set(CUDA_CUDART ${toolkit}/lib/libcudart.so.13 CACHE FILEPATH "The CUDA runtime")
    set(CUDA_cudart_static_LIBRARY ${toolkit}/lib/libcudart_static.a CACHE FILEPATH "The static CUDA runtime")
  endif()
  set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "The CUDA compiler")
endif()

if(NOT ITK_DIR)
  set(ITK_DIR "$ENV{ITK_DIR}")
endif()
if(NOT ITK_DIR)
  set(CudaImageFeatures_BUILD_FILTERS OFF)
  # The core then leaves out the kernels that only C++ can reach.
  set(CudaImageFeatures_PYTHON_ONLY ON)
  return()
endif()

# Read, not loaded: an ITK that is of no use here could first fail on its own dependencies.
set(advice "Name an ITK build tree that has ITK_WRAP_PYTHON=ON, or unset ITK_DIR for the package without ITK's wrapping.")
if(NOT EXISTS ${ITK_DIR}/ITKConfig.cmake)
  message(FATAL_ERROR "ITK_DIR is ${ITK_DIR}, which has no ITKConfig.cmake. ${advice}")
endif()
file(STRINGS ${ITK_DIR}/ITKConfig.cmake setting REGEX "set\\(ITK_WRAP_PYTHON \"")
string(REGEX REPLACE ".*\"(.*)\".*" "\\1" wraps "${setting}")
if(NOT wraps OR NOT IS_DIRECTORY ${ITK_DIR}/Wrapping)
  message(FATAL_ERROR "ITK_DIR is ${ITK_DIR}, whose ITK cannot wrap a module for Python. ${advice}")
endif()
