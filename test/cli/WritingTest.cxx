// SPDX-License-Identifier: Apache-2.0
#include "cli/Program.h"

#include <numeric>

#ifndef _WIN32
#  include <sys/resource.h>
#endif

namespace test
{
namespace
{
class ProgramWriting : public ProgramTest
{
protected:
  ProgramWriting()
  {
    itk::WriteImage(volume, "in.mha");
    itk::WriteImage(FileImage<Byte2D>(), "slice.png");
  }

  Short3D::Pointer volume = FileImage<Short3D>();
};

TEST_F(ProgramWriting, FormatsKeepVectorsTensorsAndGeometry)
{
  for (const char * command : { "sobel", "gradient", "hessian" })
  {
    ASSERT_TRUE(Succeeds({ command, "in.mha", "expected.mha" }));
    for (const std::string & path : Split("a.nii b.nii.gz c.nrrd d.nhdr e.mhd"))
    {
      ASSERT_TRUE(Succeeds({ command, "in.mha", path })) << path;
      EXPECT_TRUE(IsIdentical(Load(path).Values(), Load("expected.mha").Values())) << command << ' ' << path;
      EXPECT_TRUE(HasGeometryOf(*Load(path).image, *volume)) << command << ' ' << path;
    }
  }
}

TEST_F(ProgramWriting, HessiansAreReadBackAsTensors)
{
  for (const char * input : { "in.mha", "slice.png" })
  {
    ASSERT_TRUE(Succeeds({ "eigenvalues", input, "expected.mha" }));
    for (const char * path : { "h.nii", "h.nrrd", "h.mha" })
    {
      ASSERT_TRUE(Succeeds({ "hessian", input, path })) << input << ' ' << path;
      ASSERT_TRUE(Succeeds({ "eigenvalues", path, "out.mha" })) << input << ' ' << path;
      EXPECT_TRUE(IsIdentical(Load("out.mha").Values(), Load("expected.mha").Values())) << input << ' ' << path;
    }
  }
}

TEST_F(ProgramWriting, UnderTheVeryNameThatWasGiven)
{
  ASSERT_TRUE(Succeeds(Split("sobel in.mha expected.mha")));
  for (const char * path : { "é a.NII.GZ", "é b.NRRD", "é c.MHA", "é d.MHD", "é e.TIFF", "é f.nhdr" })
  {
    ASSERT_TRUE(Succeeds({ "sobel", "in.mha", path })) << path;
    EXPECT_TRUE(IsIdentical(AsRead(path).Values(), Load("expected.mha").Values())) << path;
  }
}

TEST_F(ProgramWriting, TiffWarnsOfTheGeometryThatItLoses)
{
  EXPECT_NE(Run(Split("sobel in.mha out.tif --cpu")).err.find("keeps no origin"), std::string::npos);
  EXPECT_EQ(Run(Split("sobel slice.png out.tif --cpu")).err, "");
}

TEST_F(ProgramWriting, DestinationsThatCannotHoldTheResult)
{
  EXPECT_TRUE(Refuses(Split("canny in.mha out.png"), "PNG does not hold a volume"));
  EXPECT_TRUE(Refuses(Split("sobel slice.png out.png"), "PNG does not hold float pixels"));
  EXPECT_TRUE(Refuses(Split("gradient in.mha out.tif"), "TIFF does not hold pixels of 3 float components"));
  EXPECT_TRUE(Refuses(Split("sobel in.mha out.jpg"), "its extension"));
  EXPECT_TRUE(Refuses(Split("sobel in.mha absent/out.mha"), "its folder does not exist"));
  EXPECT_TRUE(Refuses(Split("sobel in.mha out.mha --preview absent/out.png"), "its folder does not exist"));
  itk::WriteImage(FileImage<Byte2D>({ { 40000, 2 } }), "long.mha");
  EXPECT_TRUE(Refuses(Split("sobel long.mha out.nii"), "over 32767"));
  fs::create_directory("folder.mha");
  EXPECT_TRUE(Refuses(Split("sobel in.mha folder.mha"), "not a regular file"));
}

TEST_F(ProgramWriting, NeverOverTheInput)
{
  EXPECT_TRUE(Refuses(Split("sobel in.mha ./in.mha"), "different files"));
  EXPECT_TRUE(Refuses(Split("sobel slice.png out.mha --preview slice.png"), "different files"));
  itk::WriteImage(volume, "pair.mhd");
  EXPECT_TRUE(Refuses(Split("sobel pair.mhd pair.nhdr"), "would replace \"pair.raw\""));
}

TEST_F(ProgramWriting, Preview)
{
  const auto ramp = FileImage<Short3D>({ { 6, 1, 3 } });
  ramp->FillBuffer(1000);
  std::iota(ramp->GetBufferPointer() + 6, ramp->GetBufferPointer() + 12, short{ -2 });
  itk::WriteImage(ramp, "ramp.mha");
  AsRead("ramp.mha", { "--preview", "grey.png" });
  EXPECT_EQ(DoublesOf(*Load("grey.png").image), std::vector<double>({ 0, 51, 102, 153, 204, 255 }));

  ASSERT_TRUE(Succeeds(Split("gradient ramp.mha out.mha --ignore-direction --preview colour.png")));
  EXPECT_EQ(DoublesOf(*Load("colour.png").image),
            std::vector<double>({ 128, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 128, 0, 0 }));
}

#ifndef _WIN32
TEST_F(ProgramWriting, AFailedWriteLeavesTheOldOutput)
{
  rlimit unlimited{};
  getrlimit(RLIMIT_FSIZE, &unlimited);
  for (const std::string & path : Split("a.nii b.nii.gz c.nrrd d.mha e.tif f.png g.mhd"))
  {
    const Arguments arguments{ "smooth", "slice.png", path, "--keep-type" };
    ASSERT_TRUE(Succeeds(arguments));
    const auto bytes = fs::file_size(path == "g.mhd" ? "g.raw" : path);
    Save(path, "the old output");
    // The second fails in the last flush.
    for (const rlim_t most : { bytes / 2, bytes - 1 })
    {
      const rlimit limit{ most, unlimited.rlim_max };
      setrlimit(RLIMIT_FSIZE, &limit);
      const auto refused = Refuses(arguments, path == "b.nii.gz" ? "Cannot write" : "File too large");
      setrlimit(RLIMIT_FSIZE, &unlimited);
      EXPECT_TRUE(refused) << path << " at " << most;
    }
  }
}

TEST_F(ProgramWriting, ReplacesThroughALinkAndKeepsPermissions)
{
  Save("real.mha", "the old output");
  fs::permissions("real.mha", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real.mha", "link.mha");
  ASSERT_TRUE(Succeeds(Split("sobel in.mha link.mha")));
  EXPECT_TRUE(fs::is_symlink("link.mha"));
  EXPECT_TRUE(HasGeometryOf(*Load("real.mha").image, *volume));
  EXPECT_EQ(fs::status("real.mha").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}
#endif
} // namespace
} // namespace test
