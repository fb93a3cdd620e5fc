cuda_features_add_tests(CudaImageFeaturesTests
  CannyTest.cxx
  ChainTest.cxx
  DemonsTest.cxx
  DiffusionTest.cxx
  DiscreteKernelTest.cxx
  EigenvalueTest.cxx
  FallbackTest.cxx
  FaultTest.cxx
  FiniteDifferenceTest.cxx
  GaussianDerivativeTest.cxx
  GradientTest.cxx
  HessianMeasureTest.cxx
  IntensityTest.cxx
  LargeTest.cxx
  LocalErrorTest.cxx
  NeighborhoodTest.cxx
  OneResultTest.cxx
  OperatorTest.cxx
  OwnStencilTest.cxx
  RecursionTest.cxx
  RegistrationOperatorTest.cxx
  RegressionTest.cxx
  SmoothingTest.cxx
  TransferTest.cxx
  VectorFieldTest.cxx
  WarpTest.cxx
  WorkTest.cxx
  ../manual/ManualTest.cxx
  ../support/Filters.cxx
  ../support/Functors.cu
  ../support/GaussianReference.cxx
)
target_link_libraries(CudaImageFeaturesTests PRIVATE ${itk_libraries})

add_custom_target(CudaImageFeaturesBaselines
  COMMAND ${CMAKE_COMMAND} -E env ITK_CUDA_FEATURES_REMAKE_BASELINES=1
    $<TARGET_FILE:CudaImageFeaturesTests> --gtest_filter=CPU/Regression.*
  VERBATIM)

if(CudaImageFeatures_BUILD_FACTORY)
  cuda_features_add_tests(CudaImageFeaturesFactoryTests
    FactoryTest.cxx
    RegistrationFactoryTest.cxx
    ../support/Filters.cxx
  )
  target_link_libraries(CudaImageFeaturesFactoryTests PRIVATE CudaImageFeatures::Factory ${itk_libraries})
endif()
