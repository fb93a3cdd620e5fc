# GradientOfFile needs the installed package, which the tests give it.
foreach(example CoreOnly EdgePotential)
  add_subdirectory(${example})
  cuda_features_set_compile_options(${example})
endforeach()
