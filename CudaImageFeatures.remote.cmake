# Copy this file to ITK's Modules/Remote, and configure ITK with
#   -DModule_CudaImageFeatures=ON -DModule_CudaImageFeatures_GIT_REPOSITORY=<the URL or path of this repository>
set(Module_CudaImageFeatures_GIT_REPOSITORY "" CACHE STRING "Where to clone CudaImageFeatures from")
mark_as_advanced(Module_CudaImageFeatures_GIT_REPOSITORY)
if(Module_CudaImageFeatures AND NOT Module_CudaImageFeatures_GIT_REPOSITORY)
  message(FATAL_ERROR "Set Module_CudaImageFeatures_GIT_REPOSITORY to the URL or path of the module's repository.")
endif()

itk_fetch_module(CudaImageFeatures
  "Gradients, Gaussian derivatives, Hessian measures and edges on CUDA GPUs."
  MODULE_COMPLIANCE_LEVEL 2
  GIT_REPOSITORY "${Module_CudaImageFeatures_GIT_REPOSITORY}"
  GIT_TAG main
)
