# No ITK.
cuda_features_add_tests(CudaImageFeaturesCoreTests
  PlanTest.cxx
)
