# No ITK.
cuda_features_add_tests(CudaImageFeaturesCoreTests
  LauncherTest.cxx
  PlanTest.cxx
)
