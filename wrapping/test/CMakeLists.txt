# Plain tests, since itk_python_add_test needs ITK's test driver, which a build for wrapping seldom has.
if(ITK_SOURCE_DIR)
  set(package_parent ${ITK_BINARY_DIR}/Wrapping/Generators/Python)
else()
  set(package_parent ${ITK_DIR}/Wrapping/Generators/Python)
endif()

foreach(suite filters resampling masks statistics registration pipeline factory examples)
  foreach(label host gpu)
    if(label STREQUAL gpu)
      set(name GPUPython.${suite})
    else()
      set(name Python.${suite})
    endif()
    add_test(NAME ${name}
      COMMAND ${Python3_EXECUTABLE} -B -m pytest -p no:cacheprovider -rs -m ${label} test_${suite}.py
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES
      LABELS "${label};Python;CudaImageFeatures"
      SKIP_REGULAR_EXPRESSION "= [0-9]+ skipped"
      ENVIRONMENT_MODIFICATION "PYTHONPATH=path_list_prepend:${package_parent}")
  endforeach()
endforeach()
