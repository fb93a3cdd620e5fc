# No ITK.
cuda_features_add_tests(CudaImageFeaturesCoreTests
  GaussianPlanTest.cxx
  GaussianTest.cxx
  PlanTest.cxx
  ../support/GaussianReference.cxx
)
