// SPDX-License-Identifier: Apache-2.0
#include "cli/Program.h"

#include "itkImageFileReader.h"

#include <regex>

// Chains, batches, series, tables and pictures.
namespace test
{
namespace
{
class ProgramStudy : public ProgramOnEither
{
protected:
  ProgramStudy() { itk::WriteImage(FileImage<Short3D>(), "in.mha"); }
};
INSTANTIATE_TEST_SUITE_P(GPU, ProgramStudy, ::testing::Values(true));
INSTANTIATE_TEST_SUITE_P(CPU, ProgramStudy, ::testing::Values(false));

TEST_P(ProgramStudy, AChainGivesWhatItsStepsGiveThroughFiles)
{
  itk::WriteImage(FileImage<Byte2D>(), "slice.png");
  for (const auto & [input, steps] : std::multimap<std::string, Arguments>{
         { "in.mha", { "median", "curvature-flow --iterations 2", "multiscale --steps 2", "rescale --type uint8" } },
         { "in.mha", { "gradient", "gradient-vector-flow --noise-level 1e4", "vector-diffusion", "vector-magnitude" } },
         { "in.mha", { "structure-tensor", "eigenvalues", "vector-gradient-magnitude --sum-of-squares" } },
         { "in.mha", { "smooth", "local-extrema", "smooth --sigma 2,0,1" } },
         { "slice.png", { "sigmoid --alpha 20 --beta 50 --maximum 100", "gradient-diffusion", "canny", "sobel" } } })
  {
    std::string chain;
    std::string last = input;
    for (std::size_t i = 0; i < steps.size(); ++i)
    {
      const std::string next = std::to_string(i) + ".nrrd";
      Filter(steps[i] + ' ' + std::exchange(last, next).append(" ").append(next));
      chain += i == 0 ? steps[i] + ' ' + input : " + " + steps[i];
    }
    const Loaded result = Result(chain);
    EXPECT_TRUE(IsClose(result.Values(), Load(last).Values(), 1e-5)) << chain;
    EXPECT_EQ(result.component, Load(last).component) << chain;
    const Values values = DoublesOf(*result.image);
    EXPECT_GT(*std::max_element(values.begin(), values.end()), 0) << chain;
  }
}

#ifndef _WIN32
TEST_F(GPUProgram, AChainMovesOnlyItsFirstAndLastImage)
{
  itk::WriteImage(FileImage<Float3D>(), "in.mha");
  setenv("ITK_CUDA_FEATURES_TRACE", "1", 1);
  const Finished finished = Run(Split("median in.mha + gradient + vector-magnitude + smooth + sigmoid out.mha"));
  unsetenv("ITK_CUDA_FEATURES_TRACE");
  const std::regex  line("on the GPU in .* with ([0-9]+) bytes up and ([0-9]+) down");
  std::vector<bool> moved;
  for (std::sregex_iterator match(finished.err.begin(), finished.err.end(), line), end; match != end; ++match)
  {
    moved.insert(moved.end(), { match->str(1) != "0", match->str(2) != "0" });
  }
  ASSERT_GE(moved.size(), 10U) << finished.err;
  EXPECT_TRUE(moved.front() && moved.back() && std::count(moved.begin(), moved.end(), true) == 2) << finished.err;
}
#endif

TEST_P(ProgramStudy, ABatchGoesOnPastABadFile)
{
  for (const char * subject : { "study/a", "study/b", "study/c", "study/d" })
  {
    fs::create_directories(subject);
    itk::WriteImage(FileImage<Short3D>({ { 9, 8, 7 } }, subject[6]), subject + std::string("/t1.nii.gz"));
  }
  Save("study/b/t1.nii.gz", ContentOf("study/b/t1.nii.gz").substr(0, 400));
  SaveDicomSeries("study/d/ct", *FileImage<Short3D>({ { 9, 8, 7 } }));
  const std::string command = "median study/a/t1.nii.gz study/b/t1.nii.gz study/absent.nii study/c/t1.nii.gz "
                              "study/d/ct/ + sobel --output-dir out --preview look.png" +
                              std::string(GetParam() ? "" : " --cpu");
  const Finished finished = Run(Split(command));
  EXPECT_EQ(finished.status, 1);
  EXPECT_TRUE(Contains(finished.out, "Filtered 3 of 5 inputs")) << finished.out << finished.err;
  EXPECT_TRUE(Contains(finished.out, "Failed: \"study/b/t1.nii.gz\"\nFailed: \"study/absent.nii\"\n")) << finished.out;
  EXPECT_EQ(Contains(finished.out, "on the CPU"), !GetParam());
  EXPECT_TRUE(Contains(finished.err, "truncated")) << finished.err;
  for (const auto & [input, output] : std::map<std::string, std::string>{
         { "a/t1.nii.gz", "a/t1.nii.gz" }, { "c/t1.nii.gz", "c/t1.nii.gz" }, { "d/ct", "d/ct.nrrd" } })
  {
    EXPECT_TRUE(IsIdentical(Load("out/" + output).Values(), Result("median study/" + input + " + sobel").Values()))
      << input;
  }
  EXPECT_TRUE(fs::exists("out/a/t1-look.png"));
  EXPECT_FALSE(fs::exists("out/b/t1.nii.gz"));

  fs::copy("study/d/t1.nii.gz", "study/b/t1.nii.gz", fs::copy_options::overwrite_existing);
  itk::WriteImage(FileImage<Short3D>(), "study/absent.nii");
  Save("out/a/t1.nii.gz", "kept");
  const Finished resumed = Run(Split(command + " --no-clobber"));
  EXPECT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_TRUE(Contains(resumed.out, "Filtered 2 of 5 inputs") && Contains(resumed.out, "skipped 3")) << resumed.out;
  EXPECT_EQ(ContentOf("out/a/t1.nii.gz"), "kept");
}

TEST_P(ProgramStudy, ABatchWritesOverNoInputAndNoResult)
{
  itk::WriteImage(FileImage<Short3D>(SmallSize<3>(), 50), "in.nrrd");
  const std::string before = ContentOf("in.nrrd");
  EXPECT_EQ(Run(Split("sobel in.mha in.nrrd --output-dir . --extension nrrd --cpu")).status, 1);
  EXPECT_EQ(ContentOf("in.nrrd"), before);
  EXPECT_EQ(Run(Split("sobel in.mha in.nrrd --output-dir out --extension .nii --cpu")).status, 1);
  EXPECT_TRUE(IsClose(Load("out/in.nii").Values(), Result("sobel in.mha").Values(), 1e-6));

  Filter("demons in.mha in.nrrd --output-dir fields --iterations 1");
  EXPECT_TRUE(IsIdentical(Load("fields/in.nrrd").Values(), Result("demons in.mha in.nrrd --iterations 1").Values()));
}

TEST_P(ProgramStudy, ASeriesIsFilteredVolumeByVolume)
{
  using Series = itk::Image<float, 4>;
  const auto series = Series::New();
  series->SetRegions(Series::SizeType{ { 9, 8, 7, 3 } });
  series->Allocate();
  series->SetSpacing(itk::MakeVector(1.0, 1.5, 2.0, 0.75));
  FillWithNoise(SamplesOf(*series), 0, 100, 1);
  itk::WriteImage(series, "series.nii.gz");
  const Loaded second = Result("smooth series.nii.gz --channel 1");
  for (const std::string path : { "a.nii.gz", "b.mha", "c.nrrd", "d.tif" })
  {
    Filter("smooth series.nii.gz " + path);
    EXPECT_TRUE(IsIdentical(AsRead(path, { "--channel", "1" }).Values(), second.Values())) << path;
    Filter("clamp " + path + " again.nii");
    const auto again = itk::ReadImage<Series>("again.nii");
    EXPECT_LT((again->GetSpacing() - series->GetSpacing()).GetNorm(), 1e-5) << path;
    EXPECT_EQ(again->GetPixel({ { 4, 5, 6, 1 } }), second.At(4, 5, 6)) << path;
  }
  const Loaded gradient = Result("gradient series.nii.gz --channel 2");
  for (const std::string path : { "a.nii", "b.mha", "c.nrrd" })
  {
    Filter("gradient series.nii.gz " + path);
    Filter("clamp " + path + " y.nii --channel 1");
    EXPECT_EQ(AsRead("y.nii", { "--channel", "2" }).At(3, 4, 5), gradient.At(3, 4, 5, 1)) << path;
  }
}

TEST_P(ProgramStudy, ExtremaAsATable)
{
  const Lattice lattice{ { 9, 9, 9 },
                         { { { 0, 2, 0 }, { -1, 0, 0 }, { 0, 0, 0.5 } } },
                         "space: LPS\nspace origin: (10,20,30)\n" };
  SaveFunction("peaks.nrrd", lattice, [](const Point & p) {
    return Values{ p == Point{ -2, 2, 1.5 } ? 5.25 : p == Point{ -6, 14, 4 } ? 9.0 : 0.0 };
  });
  EXPECT_TRUE(Contains(Filter("local-extrema peaks.nrrd out.mha --csv peaks.csv").out, "Local maxima: 2\n"));
  EXPECT_EQ(ContentOf("peaks.csv"), "i,j,k,x,y,z,value\n1,2,3,8,22,31.5,5.25\n7,6,8,4,34,34,9\n");
  Filter("shift-scale peaks.nrrd --scale -2 + local-extrema --minima --threshold -11 out.mha --csv peaks.csv");
  EXPECT_EQ(ContentOf("peaks.csv"), "i,j,k,x,y,z,value\n7,6,8,4,34,34,-18\n");
}

using ProgramPreview = ProgramTest;

TEST_F(ProgramPreview, IsUprightAndTrueToAspectHoweverTheGridRuns)
{
  // 20 x 40 x 30 mm, and brighter towards the patient's left, back and head.

  for (const Lattice & lattice : { Lattice{ { 20, 20, 10 }, { { { 1, 0, 0 }, { 0, 2, 0 }, { 0, 0, 3 } } } },
                                   Lattice{ { 10, 20, 20 }, { { { 0, 0, -3 }, { -1, 0, 0 }, { 0, 2, 0 } } } } })
  {
    SaveFunction("in.nrrd", lattice, [](const Point & p) { return Values{ p[0] + p[1] + p[2] }; });
    ASSERT_TRUE(Succeeds(Split("shift-scale in.nrrd out.mha --scale -1 --preview look.png")));
    const Loaded picture = Load("look.png");
    EXPECT_EQ(picture.image->GetBufferedRegion().GetSize(), itk::MakeSize(200 + 4 + 200 + 4 + 400, 400 + 4 + 400, 1));
    for (const auto & [x, downwards] : std::map<int, int>{ { 100, 1 }, { 304, -1 }, { 608, -1 } })
    {
      for (const auto & [y, sign] : std::map<int, int>{ { 200, 1 }, { 604, -1 } })
      {
        EXPECT_GT(sign * (picture.At(x + 50, y, 0) - picture.At(x - 50, y, 0)), 10) << x << ' ' << y;
        EXPECT_GT(sign * downwards * (picture.At(x, y + 50, 0) - picture.At(x, y - 50, 0)), 10) << x << ' ' << y;
      }
    }
    // The coronal view is 300 high.
    EXPECT_EQ(picture.At(304, 45, 0), 0);
    EXPECT_GT(picture.At(304, 55, 0), 0);
  }
}

TEST_F(ProgramPreview, ProjectsVesselsAndMarksEdgesAndExtrema)
{
  const auto count = [](const std::string & command, const Values & colour) {
    EXPECT_TRUE(Succeeds(Split(command + " out.mha --preview look.png")));
    const Values values = DoublesOf(*Load("look.png").image);
    int          found = 0;
    for (std::size_t i = 0; i < values.size(); i += 3)
    {
      found += std::equal(colour.begin(), colour.end(), &values[i]) ? 1 : 0;
    }
    return found;
  };
  const Values red{ 255, 60, 30 };
  // No middle slice runs along this tube, and none meets the peak.
  SaveFunction("tube.nrrd", { { 40, 40, 40 } }, [](const Point & p) {
    return Values{ 300 * std::exp(-std::pow(std::hypot(p[1] - 8, p[2] - 8), 2) / 4) };
  });
  ASSERT_TRUE(Succeeds(Split("vesselness tube.nrrd + rescale out.mha --preview look.png")));
  EXPECT_GT(Load("look.png").At(50, 404 + 85, 0), 200);
  SaveFunction("peak.nrrd", { { 40, 40, 40 } }, [](const Point & p) {
    return Values{ -std::hypot(p[0] - 5, p[1] - 6, p[2] - 7) };
  });
  EXPECT_EQ(count("local-extrema peak.nrrd", red), 3 * 10 * 10);

  SaveFunction(
    "step.nrrd", { { 40, 40, 1 } }, [](const Point & p) { return Values{ std::clamp(p[0], 19.0, 21.0) * 50 }; });
  EXPECT_EQ(count("canny step.nrrd", red), 10 * 400);
  const Loaded picture = Load("look.png");
  EXPECT_EQ(picture.image->GetBufferedRegion().GetSize(), itk::MakeSize(804, 400, 1));
  EXPECT_EQ(Values({ picture.At(300, 9, 0), picture.At(704, 9, 0), picture.At(609, 9, 0, 1) }),
            Values({ 255, 255, 60 }));
  // A gradient along x is pure red.
  EXPECT_EQ(count("gradient step.nrrd", red), 0);
  EXPECT_GT(Load("look.png").At(609, 9, 0, 0), 240);
  EXPECT_EQ(Load("look.png").At(609, 9, 0, 1), 0);
}
} // namespace
} // namespace test
