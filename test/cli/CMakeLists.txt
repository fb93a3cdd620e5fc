cuda_features_add_tests(CudaImageFeaturesProgramTests
  FilterTest.cxx
  Program.cxx
  ReadingTest.cxx
  UsageTest.cxx
  WritingTest.cxx
  ../support/Filters.cxx
)
target_link_libraries(CudaImageFeaturesProgramTests PRIVATE ${itk_libraries})
target_compile_definitions(CudaImageFeaturesProgramTests PRIVATE PROGRAM_PATH="$<TARGET_FILE:itk-cuda-features>")
add_dependencies(CudaImageFeaturesProgramTests itk-cuda-features)
