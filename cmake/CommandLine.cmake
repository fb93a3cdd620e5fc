# The option for the program itk-cuda-features, which is on wherever the program can be built.
set(missing "")
find_package(CLI11 2.1 QUIET)
if(NOT CLI11_FOUND)
  list(APPEND missing "CLI11 2.1 or later (libcli11-dev on Debian, cli11 on conda-forge)")
endif()
foreach(module ITKIOGDCM ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOPNG ITKIOTIFF)
  if(NOT module IN_LIST ITK_MODULES_ENABLED)
    list(APPEND missing "ITK's module ${module}")
  endif()
endforeach()
list(JOIN missing ", " missing)

cmake_dependent_option(CudaImageFeatures_BUILD_CLI "Build the program itk-cuda-features" ${PROJECT_IS_TOP_LEVEL}
  "NOT missing" OFF)
if(missing AND PROJECT_IS_TOP_LEVEL)
  message(STATUS "CudaImageFeatures: no program itk-cuda-features, which needs ${missing}.")
endif()
