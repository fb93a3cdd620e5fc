# GradientOfFile needs the installed package, which the tests give it.
foreach(example CoreOnly EdgePotential)
  add_subdirectory(${example})
  cuda_features_set_compile_options(${example})
endforeach()
if(ITKIOMeta IN_LIST ITK_MODULES_ENABLED AND ITKIONIFTI IN_LIST ITK_MODULES_ENABLED)
  add_subdirectory(RegisterImages)
  cuda_features_set_compile_options(RegisterImages)
endif()
