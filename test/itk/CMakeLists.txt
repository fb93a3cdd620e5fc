cuda_features_add_tests(CudaImageFeaturesTests
  CannyTest.cxx
  ChainTest.cxx
  DemonsTest.cxx
  EigenvalueTest.cxx
  FaultTest.cxx
  FiniteDifferenceTest.cxx
  GaussianDerivativeTest.cxx
  GradientTest.cxx
  HessianMeasureTest.cxx
  LargeTest.cxx
  OperatorTest.cxx
  OwnStencilTest.cxx
  RecursionTest.cxx
  RegistrationOperatorTest.cxx
  RegressionTest.cxx
  SmoothingTest.cxx
  TransferTest.cxx
  VectorFieldTest.cxx
  WarpTest.cxx
  ../manual/ManualTest.cxx
  ../support/Filters.cxx
  ../support/Functors.cu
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
