// SPDX-License-Identifier: Apache-2.0
#include "cli/Program.h"

#include <numeric>
#include <regex>

// Geometry and parameters, against analytic values.
namespace test
{
namespace
{
using ProgramMeaning = ProgramOnEither;
INSTANTIATE_TEST_SUITE_P(GPU, ProgramMeaning, ::testing::Values(true));
INSTANTIATE_TEST_SUITE_P(CPU, ProgramMeaning, ::testing::Values(false));

const Lattice Sheared{ { 20, 20, 20 }, { { { -1, 0, 0 }, { 0, 0.8, -0.6 }, { 0, 0, 2 } } } };

Values
Ramp(const Point & p)
{
  return { 2 * p[0] + 3 * p[1] + 6 * p[2] };
}

/** Its Jacobian is 1.1 x 1.2 x 0.9 = 1.188, and another with any component's sign changed. */
Values
Strain(const Point & p)
{
  return { 0.1 * p[0], 0.2 * p[1] + 0.3 * p[2], -0.1 * p[2] };
}

/** Along x, with a sigma of 2 pixels. */
std::function<Values(const Point &)>
Tube(double height, double spacing = 1)
{
  return [=](const Point & p) {
    return Values{ 500 + height * std::exp(-std::pow(std::hypot(p[1] / spacing - 15, p[2] / spacing - 15), 2) / 8) };
  };
}

::testing::AssertionResult
HasInMiddle(const Loaded & result, const Values & expected, double tolerance)
{
  const auto size = result.image->GetBufferedRegion().GetSize();
  Values     found;
  for (unsigned int c = 0; c < result.image->GetVectorLength(); ++c)
  {
    found.push_back(result.At(size[0] / 2, size[1] / 2, size[2] / 2, c));
  }
  return IsClose(SamplesOf(found), SamplesOf(expected), tolerance);
}

TEST_P(ProgramMeaning, DerivativesOnAShearedGrid)
{
  SaveFunction("ramp.nrrd", Sheared, Ramp);
  SaveFunction("field.nrrd", Sheared, Strain);
  for (const auto & [command, expected] :
       std::map<std::string, Values>{ { "gradient ramp.nrrd", { 2, 3, 6 } },
                                      { "gradient ramp.nrrd --ignore-direction", { -2, -1.2, 6 } },
                                      { "gradient-magnitude ramp.nrrd", { 7 } },
                                      { "gaussian-gradient ramp.nrrd", { 2, 3, 6 } },
                                      { "gaussian-gradient-magnitude ramp.nrrd", { 7 } },
                                      { "structure-tensor ramp.nrrd --integration-sigma 1", { 4, 6, 12, 9, 18, 36 } },
                                      { "median ramp.nrrd + gradient", { 2, 3, 6 } },
                                      { "jacobian-determinant field.nrrd", { 1.188 } } })
  {
    EXPECT_TRUE(HasInMiddle(Result(command), expected, 1e-3)) << command;
    EXPECT_TRUE(HasGeometryOf(*Load("out.mha").image, *Load("ramp.nrrd").image)) << command;
  }
  // The warp needs the true direction, and the gradient behind it the dual one.
  EXPECT_TRUE(HasInMiddle(Result("warp ramp.nrrd field.nrrd + gradient"), { 2.2, 3.6, 6.3 }, 1e-3));
  EXPECT_TRUE(Contains(Filter("laplacian ramp.nrrd out.mha").err, "not at right angles"));

  // The file says that these are in the grid's axes, which the next reader undoes.
  Filter("gradient ramp.nrrd --ignore-direction grid.nrrd");
  EXPECT_TRUE(HasInMiddle(Result("vector-magnitude grid.nrrd"), { 7 }, 1e-5));
}

TEST_P(ProgramMeaning, AShearedNifti)
{
  constexpr std::size_t Sform = 280;
  SaveFunction("ramp.nrrd", {}, [](const Point & i) { return Ramp({ -i[0], 0.8 * i[1], -0.6 * i[1] + 2 * i[2] }); });
  Filter("clamp ramp.nrrd ramp.nii");
  Patch<float>("ramp.nii", Sform, { 1, 0, 0, 0, 0, -0.8F, 0, 0, 0, -0.6F, 2, 0 });
  EXPECT_TRUE(HasInMiddle(Result("gradient ramp.nii"), { 2, 3, 6 }, 1e-5));
}

TEST_P(ProgramMeaning, FieldsInTheAxesThatTheirFilesName)
{
  const auto expectStrain = [](const std::string & arguments) {
    EXPECT_TRUE(HasInMiddle(Result("jacobian-determinant " + arguments), { 1.188 }, 1e-5)) << arguments;
  };
  Lattice lattice{ { 8, 8, 8 }, { { { 0, -2, 0 }, { -1, 0, 0 }, { 0, 0, 1 } } } };
  SaveFunction("lps.nrrd", lattice, Strain);
  expectStrain("lps.nrrd");
  SaveFunction("pixels.nrrd", lattice, [](const Point & p) {
    return Values{ -Strain(p)[1] / 2, -Strain(p)[0], Strain(p)[2] };
  });
  expectStrain("pixels.nrrd --components pixels");

  SaveFunction("flipped.nrrd", lattice, [](const Point & p) {
    return Values{ -Strain(p)[0], -Strain(p)[1], Strain(p)[2] };
  });
  expectStrain("flipped.nrrd --components ras");
  constexpr std::size_t Lengths = 40;
  constexpr std::size_t Intent = 68;
  Filter("exponential-field flipped.nrrd displacements.nii --squarings 0");
  Patch<short>("displacements.nii", Intent, { 1006 });
  expectStrain("displacements.nii");

  Filter("exponential-field lps.nrrd fourth.nii --squarings 0");
  expectStrain("fourth.nii");
  Patch<short>("fourth.nii", Intent, { 0 });
  expectStrain("fourth.nii");
  Patch<short>("fourth.nii", Lengths, { 4, 8, 8, 8, 3, 1 });
  expectStrain("fourth.nii");
  EXPECT_TRUE(Contains(Filter("jacobian-determinant fourth.nii out.mha").err, "--components"));
  for (const std::string path : { "fourth.mha", "fourth.nrrd" })
  {
    Filter("clamp fourth.nii " + path);
    expectStrain(path);
  }

  lattice.header = "space: right-anterior-superior\n";
  SaveFunction("ras.nrrd", lattice, Strain);
  expectStrain("ras.nrrd");
  lattice.header += "measurement frame: (0,1,0) (0,0,1) (1,0,0)\n";
  SaveFunction("frame.nrrd", lattice, [](const Point & p) {
    return Values{ Strain(p)[1], Strain(p)[2], Strain(p)[0] };
  });
  expectStrain("frame.nrrd");

  // The displacements are in the file's unit, as its spacing is.
  lattice.header = "space: LPS\nspace units: \"um\" \"um\" \"um\"\n";
  SaveFunction("small.nrrd", lattice, Strain);
  Filter("exponential-field small.nrrd small.nii --squarings 0");
  expectStrain("small.nii");
  EXPECT_NEAR(Load("out.mha").image->GetSpacing()[0], 0.002, 1e-9);
}

TEST_P(ProgramMeaning, KeepTypeRoundsAndSaturates)
{
  SaveFunction("step.nrrd", { { 64, 8, 8 } }, [](const Point & p) { return Values{ p[0] < 32 ? 0.0 : 65535.0 }; });
  Filter("clamp step.nrrd step.mha --type uint16");
  for (const std::string command : { "smooth", "discrete-gaussian", "unsharp-mask" })
  {
    const Values real = DoublesOf(*Result(command + " step.mha --sigma 2").image);
    Values       expected(real.size());
    std::transform(real.begin(), real.end(), expected.begin(), [](double value) {
      return std::clamp(std::nearbyint(value), 0.0, 65535.0);
    });
    const Loaded kept = Result(command + " step.mha --sigma 2 --keep-type");
    EXPECT_EQ(DoublesOf(*kept.image), expected) << command;
    EXPECT_EQ(kept.component, itk::IOComponentEnum::USHORT) << command;
    EXPECT_EQ(kept.At(0, 4, 4), 0) << command;
    EXPECT_EQ(kept.At(63, 4, 4), 65535) << command;
  }
}

TEST_P(ProgramMeaning, KernelsAreAsWideAsTheirSigmas)
{
  const Lattice fine{ { 201, 5, 1 }, { { { 0.05, 0, 0 }, { 0, 0.05, 0 }, { 0, 0, 1 } } } };
  SaveFunction("line.nrrd", fine, [](const Point & p) { return Values{ std::abs(p[0] - 5) < 0.01 ? 1.0 : 0.0 }; });
  for (const std::string command : { "discrete-gaussian", "discrete-gaussian-derivative --order 0" })
  {
    const Loaded line = Result(command + " line.nrrd --sigma 1");
    double       variance = 0;
    for (int x = 0; x < 201; ++x)
    {
      variance += line.At(x, 2, 0) * std::pow(0.05 * (x - 100), 2);
    }
    EXPECT_NEAR(std::sqrt(variance), 1, 0.05) << command;
    EXPECT_EQ(Filter(command + " line.nrrd out.mha --sigma 1").err, "");
    EXPECT_TRUE(
      Contains(Filter(command + " line.nrrd out.mha --maximum-kernel-width 32").err, "cuts the Gaussian short"));
  }
  // The slope of a smoothed step of 1000 is 1000 / (20 sqrt(2 pi)) = 19.9 a pixel, and 22 under ITK's short kernel.
  SaveFunction("step.nrrd", fine, [](const Point & p) {
    return Values{ p[0] > 5.01 ? 1000.0 : p[0] > 4.99 ? 500.0 : 0.0 };
  });
  const auto edgesAbove = [](const std::string & threshold) {
    const Values edges = DoublesOf(*Result("canny step.nrrd --upper " + threshold + " --lower " + threshold).image);
    return std::accumulate(edges.begin(), edges.end(), 0.0);
  };
  EXPECT_GE(edgesAbove("19"), 5);
  EXPECT_EQ(edgesAbove("21"), 0);
}

TEST_P(ProgramMeaning, ASigmaOfZeroLeavesItsAxisAlone)
{
  const auto blob = [](double variance) {
    return [=](const Point & p) {
      return Values{ p[2] == 1
                       ? 800 / variance * std::exp(-std::pow(std::hypot(p[0] - 20, p[1] - 20), 2) / 2 / variance)
                       : 0 };
    };
  };
  SaveFunction("thin.nrrd", { { 41, 41, 3 } }, blob(4));
  SaveFunction("expected.nrrd", { { 41, 41, 3 } }, blob(8));
  for (const std::string command : { "smooth", "discrete-gaussian" })
  {
    EXPECT_TRUE(IsClose(Result(command + " thin.nrrd --sigma 2,2,0").Values(), Load("expected.nrrd").Values(), 0.05))
      << command;
    EXPECT_EQ(Load("out.mha").At(20, 20, 0), 0) << command;
    ASSERT_TRUE(Succeeds(Split(command + " thin.nrrd out.mha --sigma 0")));
    EXPECT_TRUE(IsIdentical(Load("out.mha").Values(), Load("thin.nrrd").Values())) << command;
  }
  SaveFunction("thick.nrrd", { { 41, 41, 5 } }, blob(4));
  for (const std::string command : { "unsharp-mask --sigma 2,2,0", "bilateral --domain-sigma 1,1,0" })
  {
    const Loaded result = Result(command + " thick.nrrd");
    EXPECT_NEAR(result.At(20, 20, 2), 0, 1e-3) << command;
    EXPECT_GT(std::abs(result.At(20, 20, 1) - 200), 10) << command;
  }
}

TEST_P(ProgramMeaning, CannyChoosesItsThresholds)
{
  for (const double height : { 150.0, 3e4 })
  {
    SaveFunction("disc.nrrd", { { 128, 128, 1 } }, [=](const Point & p) {
      return Values{ height *
                     ((std::hypot(p[0] - 63.5, p[1] - 63.5) < 40 ? 1 : 0) + 0.02 * std::sin(7 * p[0] * p[1])) };
    });
    const std::string printed = Filter("canny disc.nrrd edges.mha").out;
    const Loaded      edges = Load("edges.mha");
    int               counts[2] = {};
    for (int i = 0; i < 128 * 128; ++i)
    {
      const int y = i / 128;
      counts[std::abs(std::hypot(i % 128 - 63.5, y - 63.5) - 40) > 1.5 ? 1 : 0] += edges.At(i % 128, y, 0) > 0 ? 1 : 0;
    }
    EXPECT_GT(counts[0], 200);
    EXPECT_EQ(counts[1], 0);

    std::smatch thresholds;
    ASSERT_TRUE(std::regex_search(printed, thresholds, std::regex("--lower (\\S+) --upper (\\S+)"))) << printed;
    const Values strength = DoublesOf(*Result("discrete-gaussian disc.nrrd + gradient-magnitude").image);
    const double upper =
      2 * std::sqrt(std::inner_product(strength.begin(), strength.end(), strength.begin(), 0.0) / 128 / 128);
    EXPECT_NEAR(std::stod(thresholds[2]), upper, 1e-4 * upper);
    EXPECT_NEAR(std::stod(thresholds[1]), upper / 2, 1e-4 * upper);
  }
  EXPECT_TRUE(Contains(Filter("canny disc.nrrd edges.mha --lower 3").out, "--lower 3 --upper 6"));
  EXPECT_TRUE(Contains(Filter("canny disc.nrrd edges.mha --upper 3").out, "--lower 1.5 --upper 3"));
}

TEST_P(ProgramMeaning, DarkVesselness)
{
  SaveFunction("dark.nrrd", { { 8, 31, 31 } }, Tube(-300));
  Filter("hessian dark.nrrd tensors.nrrd --sigma 2 --normalize");
  // At the tube's own sigma, its scaled Hessian is a quarter of its height.
  for (const std::string command : { "multiscale dark.nrrd --measure vesselness",
                                     "vesselness dark.nrrd --sigma 2 --normalize",
                                     "vesselness tensors.nrrd",
                                     "hessian dark.nrrd --sigma 2 --normalize + vesselness" })
  {
    EXPECT_NEAR(Result(command + " --dark").At(4, 15, 15), 75, 1) << command;
    EXPECT_NEAR(Result(command).At(4, 15, 15), 0, 1) << command;
  }
  EXPECT_TRUE(Refuses(Split("vesselness tensors.nrrd out.mha --sigma 2"), "--sigma does not apply"));
}

TEST_P(ProgramMeaning, CountsAreDecimal)
{
  SaveFunction("tube.nrrd", { { 8, 31, 31 } }, Tube(300));
  for (const std::string steps : { "8", "10" })
  {
    const Loaded padded = Result("multiscale tube.nrrd --steps 0" + steps);
    EXPECT_TRUE(IsIdentical(padded.Values(), Result("multiscale tube.nrrd --steps " + steps).Values())) << steps;
  }
}

TEST_P(ProgramMeaning, ASpacingInMetres)
{
  constexpr double Spacing = 4e-9;
  SaveFunction("pixels.nrrd", { { 8, 31, 31 } }, Tube(300));
  SaveFunction("metres.nrrd",
               { { 8, 31, 31 }, { { { Spacing, 0, 0 }, { 0, Spacing, 0 }, { 0, 0, Spacing } } } },
               Tube(300, Spacing));
  // With the power of a length that divides the result. An @ is a length of two pixels.
  for (const auto & [command, power] :
       std::map<std::string, int>{ { "gradient", 1 },
                                   { "laplacian", 2 },
                                   { "smooth --sigma @", 0 },
                                   { "discrete-gaussian --sigma @", 0 },
                                   { "unsharp-mask --sigma @", 0 },
                                   { "recursive-gaussian --sigma @ --axis 1 --order 1 --normalize", -1 },
                                   { "gaussian-gradient --sigma @", 1 },
                                   { "gaussian-gradient-magnitude --sigma @", 1 },
                                   { "gaussian-laplacian --sigma @ --normalize", 0 },
                                   { "structure-tensor --gradient-sigma @ --integration-sigma @", 2 },
                                   { "hessian --sigma @", 2 },
                                   { "vesselness --sigma @", 2 },
                                   { "multiscale --sigma-min @ --sigma-max @ --steps 1", 0 },
                                   { "smooth --sigma @ + gradient", 1 } })
  {
    Values expected = DoublesOf(*Result(std::regex_replace(command, std::regex("@"), "2") + " pixels.nrrd").image);
    for (double & value : expected)
    {
      value /= std::pow(Spacing, power);
    }
    const Loaded result = Result(std::regex_replace(command, std::regex("@"), "8e-9") + " metres.nrrd");
    EXPECT_TRUE(IsClose(result.Values(), SamplesOf(expected), 1e-4)) << command;
    EXPECT_DOUBLE_EQ(result.image->GetSpacing()[0], Spacing) << command;
  }
  const Loaded flowed = Result("curvature-flow pixels.nrrd --time-step 0.125");
  EXPECT_TRUE(IsClose(Result("curvature-flow metres.nrrd").Values(), flowed.Values(), 1e-4));
}
} // namespace
} // namespace test
