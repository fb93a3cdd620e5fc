if(NOT CudaImageFeatures_BUILD_FACTORY)
  message(FATAL_ERROR "The Python wrapping includes the factory, so it needs CudaImageFeatures_BUILD_FACTORY=ON.")
endif()

# A wheel links its own ITKCommon, which shares the choice of threader with the installed itk.
if(SKBUILD AND NOT ITKTBB IN_LIST ITK_MODULES_ENABLED)
  message(WARNING "The ITK in ${ITK_DIR} lacks TBB, which PyPI's itk uses. Beside that itk, this wheel needs "
    "ITK_GLOBAL_DEFAULT_THREADER=Pool. Configure ITK with Module_ITKTBB=ON to avoid that.")
endif()

itk_wrap_module(CudaImageFeatures)

# SWIG needs the exact parent of each class, so the .wrap files repeat ITK's instantiations, cut down to these.
set(CUDA_FEATURES_SUPPORTED SC SS SI UC US UI F D)
intersection(CUDA_FEATURES_DIMS "${ITK_WRAP_IMAGE_DIMS}" "2;3")
intersection(CUDA_FEATURES_SCALAR "${WRAP_ITK_SCALAR}" "${CUDA_FEATURES_SUPPORTED}")
intersection(CUDA_FEATURES_INTEGER "${WRAP_ITK_INT}" "${CUDA_FEATURES_SUPPORTED}")
intersection(CUDA_FEATURES_SIGNED "${WRAP_ITK_SCALAR}" "SC;SS;SI;F;D")

include(${CMAKE_CURRENT_SOURCE_DIR}/Macros.cmake)
itk_auto_load_submodules()
itk_end_wrap_module()
