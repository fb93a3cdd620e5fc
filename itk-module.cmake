set(DOCUMENTATION
  "Gradients, Gaussian derivatives, Hessian measures, edges, edge-preserving smoothing, intensity filters, resampling,
bias correction, registration, morphology and measurements on CUDA GPUs. Each filter derives from its ITK counterpart and gives the same result.")

itk_module(CudaImageFeatures
  ENABLE_SHARED
  DEPENDS
    ITKAnisotropicSmoothing
    ITKBiasCorrection
    ITKBinaryMathematicalMorphology
    ITKCommon
    ITKConnectedComponents
    ITKCurvatureFlow
    ITKDisplacementField
    ITKDistanceMap
    ITKImageFeature
    ITKImageFilterBase
    ITKImageFunction
    ITKImageGradient
    ITKImageGrid
    ITKImageIntensity
    ITKImageLabel
    ITKImageStatistics
    ITKMathematicalMorphology
    ITKMetricsv4
    ITKPDEDeformableRegistration
    ITKRegionGrowing
    ITKRegistrationMethodsv4
    ITKSmoothing
    ITKThresholding
    ITKTransform
  TEST_DEPENDS
    ITKGoogleTest
    ITKIOMeta
    ITKIONIFTI
    ITKIOPNG
    ITKTestKernel
  DESCRIPTION "${DOCUMENTATION}"
  EXCLUDE_FROM_DEFAULT
)
