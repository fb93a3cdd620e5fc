# What the .wrap files share. A type is given by the suffix of ITK's ITKM_ and ITKT_ variables, such as F, IF2 or IVF33.

# Begins itk::`class`, which itk_end_wrap_class ends. `bases` counts the CudaFeatures classes between it and ITK's class,
# from 1 to 3. DEFAULTED says that the parent is wrapped without its last template arguments.
macro(cuda_features_wrap_class class bases)
  set(cuda_features_bases ${bases})
  set(cuda_features_options "${ARGN}")
  # CastXML reads no .hxx file, which is where itk::Vector includes its traits.
  itk_wrap_include(itkNumericTraitsVectorPixel.h)
  if(cuda_features_bases EQUAL 1)
    itk_wrap_class("itk::${class}" POINTER_WITH_SUPERCLASS)
  else()
    itk_wrap_class("itk::${class}" POINTER_WITH_2_SUPERCLASSES)
  endif()
endmacro()

# Adds an instantiation of the present class. `arguments` is C++, and `name` its mangled form.
macro(cuda_features_wrap_template name arguments)
  if(DEFAULTED IN_LIST cuda_features_options)
    # CastXML spells a type as it was first named, and SWIG finds the parent only under ITK's spelling.
    string(REPLACE "itk::Cuda" "itk::" cuda_features_parent "${WRAPPER_CLASS}")
    string(APPEND CASTXML_TYPEDEFS "static_assert(sizeof(${cuda_features_parent}< ${arguments} > *) > 0);\n")
  endif()
  if(cuda_features_bases EQUAL 3)
    # ITK's methods of wrapping stop at the second base.
    set(cuda_features_base "${WRAPPER_CLASS}< ${arguments} >::Superclass::Superclass::Superclass")
    set(cuda_features_alias "${WRAPPER_SWIG_NAME}${name}_Superclass_Superclass_Superclass")
    itk_wrap_simple_type_swig_interface("${cuda_features_base}" "${cuda_features_alias}")
    itk_wrap_simple_type_swig_interface("${cuda_features_base}::Pointer" "${cuda_features_alias}_Pointer")
    itk_wrap_simple_type("${cuda_features_base}" "${cuda_features_alias}")
    itk_wrap_simple_type("${cuda_features_base}::Pointer" "${cuda_features_alias}_Pointer")
  endif()
  itk_wrap_template("${name}" "${arguments}")
endmacro()

# Adds the instantiation of the present class whose template arguments are the given types.
macro(cuda_features_wrap_types)
  set(cuda_features_name "")
  set(cuda_features_arguments "")
  foreach(cuda_features_type ${ARGN})
    string(APPEND cuda_features_name "${ITKM_${cuda_features_type}}")
    list(APPEND cuda_features_arguments "${ITKT_${cuda_features_type}}")
  endforeach()
  list(JOIN cuda_features_arguments ", " cuda_features_arguments)
  cuda_features_wrap_template("${cuda_features_name}" "${cuda_features_arguments}")
endmacro()

# Adds the present class, whose only template argument is an image, for each of the pixel types `inputs`.
macro(cuda_features_wrap_inputs inputs)
  foreach(d ${CUDA_FEATURES_DIMS})
    foreach(input ${inputs})
      cuda_features_wrap_types(I${input}${d})
    endforeach()
  endforeach()
endmacro()

# Adds the present class from an image of each of the pixel types `inputs` to one of each of `outputs`.
macro(cuda_features_wrap_pairs inputs outputs)
  foreach(d ${CUDA_FEATURES_DIMS})
    foreach(input ${inputs})
      foreach(output ${outputs})
        cuda_features_wrap_types(I${input}${d} I${output}${d})
      endforeach()
    endforeach()
  endforeach()
endmacro()

# Wraps a filter for each of `pixels`, as both its input and its output. Further arguments are the class's options.
macro(cuda_features_wrap_filter class bases pixels)
  cuda_features_wrap_class(${class} ${bases} ${ARGN})
  foreach(pixel ${pixels})
    cuda_features_wrap_pairs(${pixel} ${pixel})
  endforeach()
  itk_end_wrap_class()
endmacro()

# Sets `result` to the pixel types that the kinds of vector `vectors`, such as VF, make with every wrapped length.
function(cuda_features_of_every_length result vectors)
  set(pixels "")
  foreach(length ${ITK_WRAP_VECTOR_COMPONENTS})
    list(TRANSFORM vectors APPEND ${length} OUTPUT_VARIABLE of_length)
    list(APPEND pixels ${of_length})
  endforeach()
  set(${result} "${pixels}" PARENT_SCOPE)
endfunction()
