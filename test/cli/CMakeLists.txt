cuda_features_add_tests(CudaImageFeaturesProgramTests
  FilterTest.cxx
  MeaningTest.cxx
  Program.cxx
  ReadingTest.cxx
  StudyTest.cxx
  TiffTest.cxx
  UsageTest.cxx
  WritingTest.cxx
  ../support/Filters.cxx
)
target_link_libraries(CudaImageFeaturesProgramTests PRIVATE ${itk_libraries} TIFF::TIFF)
target_compile_definitions(CudaImageFeaturesProgramTests PRIVATE PROGRAM_PATH="$<TARGET_FILE:itk-cuda-features>")
add_dependencies(CudaImageFeaturesProgramTests itk-cuda-features)
