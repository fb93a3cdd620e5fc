# No ITK.
cuda_features_add_tests(CudaImageFeaturesCoreTests GPU_SHARDS 4
  BiasTest.cxx
  FootprintTest.cxx
  GaussianPlanTest.cxx
  GaussianTest.cxx
  LauncherTest.cxx
  MaskLauncherTest.cxx
  MemoryTest.cxx
  PlanTest.cxx
  SelectionTest.cxx
  TallyTest.cxx
)
