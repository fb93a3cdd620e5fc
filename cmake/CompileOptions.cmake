# The language level and warnings of every target in this module.
function(cuda_features_set_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_17)
  set_target_properties(${target} PROPERTIES
    CUDA_STANDARD 17
    CUDA_STANDARD_REQUIRED ON
    COMPILE_WARNING_AS_ERROR ${CudaImageFeatures_WARNINGS_AS_ERRORS})
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Wall;-Wextra>"
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>" # Eigen sets it off.
    "$<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/bigobj;/utf-8;/wd4251;/wd4275>" # Exported classes hold the standard library's.
    "$<$<AND:$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>,$<CXX_COMPILER_ID:MSVC>>:-Xcompiler=/bigobj,/Zc:preprocessor>")
endfunction()
