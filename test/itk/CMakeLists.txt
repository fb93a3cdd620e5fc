add_library(CudaImageFeaturesFilterTestSupport STATIC ../support/Filters.cxx)
set_test_options(CudaImageFeaturesFilterTestSupport)
target_link_libraries(CudaImageFeaturesFilterTestSupport PUBLIC CudaImageFeaturesTestSupport ${itk_libraries})
if(CudaImageFeatures_BUILD_FACTORY)
  # The tests then take from the factory's library the filters that it has compiled; see support/Filters.h.
  target_compile_definitions(CudaImageFeaturesFilterTestSupport PUBLIC HAS_FACTORY)
  target_link_libraries(CudaImageFeaturesFilterTestSupport PUBLIC CudaImageFeatures::Factory)
endif()

cuda_features_add_tests(CudaImageFeaturesTests GPU_SHARDS 12
  BiasCorrectionTest.cxx
  CannyTest.cxx
  ChainTest.cxx
  ComponentTest.cxx
  DemonsTest.cxx
  DiffusionTest.cxx
  DiscreteKernelTest.cxx
  DistanceTest.cxx
  EigenvalueTest.cxx
  FallbackTest.cxx
  FaultTest.cxx
  FiniteDifferenceTest.cxx
  GaussianDerivativeTest.cxx
  GradientTest.cxx
  HessianMeasureTest.cxx
  HistogramMatchingTest.cxx
  IntensityTest.cxx
  InterpolatorTest.cxx
  LabelTest.cxx
  LargeTest.cxx
  LocalErrorTest.cxx
  MetricTest.cxx
  MorphologyTest.cxx
  NeighborhoodTest.cxx
  OneResultTest.cxx
  OperatorTest.cxx
  OwnStencilTest.cxx
  RecursionTest.cxx
  RegistrationOperatorTest.cxx
  RegressionTest.cxx
  ResamplePropertyTest.cxx
  ResampleTest.cxx
  ShrinkTest.cxx
  SmoothingTest.cxx
  StatisticsTest.cxx
  SyNTest.cxx
  TransferTest.cxx
  TransformTest.cxx
  VectorFieldTest.cxx
  WarpTest.cxx
  WorkTest.cxx
  ../manual/Manual.cxx
  ../manual/ManualTest.cxx
  ../support/Functors.cu
)
target_link_libraries(CudaImageFeaturesTests PRIVATE CudaImageFeaturesFilterTestSupport)

add_custom_target(CudaImageFeaturesBaselines
  COMMAND ${CMAKE_COMMAND} -E env ITK_CUDA_FEATURES_REMAKE_BASELINES=1
    $<TARGET_FILE:CudaImageFeaturesTests> --gtest_filter=CPU/Regression.*
  VERBATIM)

if(CudaImageFeatures_BUILD_FACTORY)
  cuda_features_add_tests(CudaImageFeaturesFactoryTests
    FactoryTest.cxx
    RegistrationFactoryTest.cxx
    WholeRegistrationTest.cxx
  )
  target_link_libraries(CudaImageFeaturesFactoryTests PRIVATE CudaImageFeaturesFilterTestSupport)
endif()
