cuda_features_add_tests(CudaImageFeaturesProgramTests
  FilterTest.cxx
  Program.cxx
  ReadingTest.cxx
  UsageTest.cxx
  WritingTest.cxx
  ../manual/Manual.cxx
  ../support/Filters.cxx
  ../support/Images.cxx
)
target_compile_definitions(CudaImageFeaturesProgramTests PRIVATE PROGRAM_PATH="$<TARGET_FILE:itk-cuda-features>")
add_dependencies(CudaImageFeaturesProgramTests itk-cuda-features)
