if(NOT CudaImageFeatures_BUILD_FACTORY)
  message(FATAL_ERROR "The Python wrapping includes the factory, so it needs CudaImageFeatures_BUILD_FACTORY=ON.")
endif()

itk_wrap_module(CudaImageFeatures)

# SWIG needs the exact parent of each class, so the .wrap files repeat ITK's instantiations, cut down to these.
intersection(CUDA_FEATURES_DIMS "${ITK_WRAP_IMAGE_DIMS}" "2;3")
intersection(CUDA_FEATURES_SCALAR "${WRAP_ITK_SCALAR}" "SC;SS;SI;UC;US;UI;F;D")
intersection(CUDA_FEATURES_SIGNED "${WRAP_ITK_SCALAR}" "SC;SS;SI;F;D")

# Wraps a filter for each of `types`, as both its input and its output.
macro(cuda_features_wrap_filter class method types)
  itk_wrap_class("itk::${class}" ${method})
  foreach(d ${CUDA_FEATURES_DIMS})
    foreach(t ${types})
      itk_wrap_template("${ITKM_I${t}${d}}${ITKM_I${t}${d}}" "${ITKT_I${t}${d}}, ${ITKT_I${t}${d}}")
    endforeach()
  endforeach()
  itk_end_wrap_class()
endmacro()

# itk_wrap_template for a class with defaulted arguments. CastXML spells a type as it was first named, and SWIG finds
# the parent only under ITK's spelling, so this names the parent first.
macro(cuda_features_wrap_defaulted name types)
  string(REPLACE "itk::Cuda" "itk::" cuda_features_parent "${WRAPPER_CLASS}")
  string(APPEND CASTXML_TYPEDEFS "static_assert(sizeof(${cuda_features_parent}< ${types} > *) > 0);\n")
  itk_wrap_template("${name}" "${types}")
endmacro()

itk_auto_load_submodules()
itk_end_wrap_module()
