set(DOCUMENTATION
  "Gradients, Gaussian derivatives, Hessian measures and edges on CUDA GPUs.
Each filter derives from its ITK counterpart and gives the same result.")

itk_module(CudaImageFeatures
  ENABLE_SHARED
  DEPENDS
    ITKCommon
    ITKDisplacementField
    ITKImageFeature
    ITKImageGradient
    ITKImageIntensity
    ITKSmoothing
  TEST_DEPENDS
    ITKGoogleTest
    ITKIOBMP
    ITKIOGDCM
    ITKIOJPEG
    ITKIOMeta
    ITKIONIFTI
    ITKIONRRD
    ITKIOPNG
    ITKIOTIFF
    ITKImageGrid
    ITKTestKernel
  DESCRIPTION "${DOCUMENTATION}"
  EXCLUDE_FROM_DEFAULT
)
