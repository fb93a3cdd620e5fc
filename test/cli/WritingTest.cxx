// SPDX-License-Identifier: Apache-2.0
#include "cli/Program.h"

#ifndef _WIN32
#  include <csignal>
#  include <spawn.h>
#  include <sys/resource.h>
#  include <sys/wait.h>
#  include <unistd.h>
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

TEST_F(ProgramWriting, NeverOverTheInputsPixels)
{
  const std::string meta = "NDims = 2\nDimSize = 2 2\nElementType = MET_UCHAR\nElementDataFile = ";
  const std::string nrrd = "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 2\nencoding: raw\ndata file: ";
  Save("a1.raw", "abcd");
  Save("a2.raw", "efgh");
  Save("a1.nhdr", nrrd + "a1.raw\n");
  Save("single.mhd", meta + "a1.raw\n");
  Save("list.mhd", meta + "LIST\na2.raw\na1.raw\n");
  Save("pattern.mhd", meta + "a%d.raw 1 2 1\n");
  Save("pattern.nhdr", nrrd + "a%d.raw 1 2 1\n");
  for (const char * input : { "single.mhd", "list.mhd", "pattern.mhd", "pattern.nhdr" })
  {
    EXPECT_TRUE(Refuses({ "sobel", input, "a1.nhdr" }, "different files")) << input;
  }
  Save("inside.nhdr", nrrd + "in.mha\nbyte skip: -1\n");
  EXPECT_TRUE(Refuses(Split("sobel inside.nhdr in.mha"), "different files"));
  EXPECT_TRUE(Refuses(Split("local-extrema single.mhd out.mha --csv a1.raw"), "different files"));
  // Nor over those of another header.
  Save("a1.mhd", meta + "a1.raw\n");
  EXPECT_TRUE(Refuses(Split("sobel in.mha a1.nhdr"), "would replace \"a1.raw\""));

  fs::create_directory("slices");
  fs::copy("slice.png", "slices/1.png");
  EXPECT_TRUE(Refuses(Split("sobel slices out.mha --preview slices/1.png"), "different files"));
  EXPECT_TRUE(Refuses(Split("sobel slices slices/out.tif"), "one of the input's slices"));
}

TEST_F(ProgramWriting, SaysWhatItReplacesOrKeepsIt)
{
  EXPECT_FALSE(Contains(Run(Split("sobel in.mha out.mhd --no-clobber --cpu")).out, "replacing"));
  EXPECT_TRUE(Contains(Run(Split("sobel in.mha out.mhd --cpu")).out, "\"out.mhd\", replacing the file"));
  EXPECT_TRUE(Refuses(Split("sobel in.mha out.mhd --no-clobber"), "--no-clobber"));
  EXPECT_TRUE(Refuses(Split("sobel in.mha new.mha --preview slice.png --no-clobber"), "--no-clobber"));
}

TEST_F(ProgramWriting, NamesThatAHeaderWouldMisread)
{
  ASSERT_TRUE(Succeeds(Split("sobel in.mha expected.mha")));
  fs::create_directory("50% dose");
  for (const std::string stem : { "50% dose/o", "LIST", "a%d", " a", "=b", "c:d", "LOCAL", "e f%s" })
  {
    for (const char * extension : { "1.mhd", "2.nhdr", "3.mha", "4.nii.gz" })
    {
      ASSERT_TRUE(Succeeds({ "sobel", "in.mha", stem + extension })) << stem << extension;
      EXPECT_TRUE(IsIdentical(Load(stem + extension).Values(), Load("expected.mha").Values())) << stem << extension;
    }
  }
}

TEST_F(ProgramWriting, CompressedInManyChunks)
{
  itk::WriteImage(FileImage<Short3D>({ { 130, 110, 50 } }, 3), "large.mha");
  for (const std::string type : { "float", "int16" })
  {
    ASSERT_TRUE(Succeeds({ "clamp", "large.mha", "plain.mha", "--type", type }));
    for (const auto & [path, data] : std::map<std::string, std::string>{ { "a.nii.gz", "a.nii.gz" },
                                                                         { "b.nrrd", "b.nrrd" },
                                                                         { "c.nhdr", "c.raw.gz" },
                                                                         { "d.mha", "d.mha" },
                                                                         { "e.mhd", "e.zraw" },
                                                                         { "f.tif", "f.tif" } })
    {
      ASSERT_TRUE(Succeeds({ "clamp", "large.mha", path, "--type", type, "--compress" })) << path;
      EXPECT_TRUE(IsIdentical(Load(path).Values(), Load("plain.mha").Values())) << type << ' ' << path;
      EXPECT_LT(fs::file_size(data), fs::file_size("plain.mha") / 2) << type << ' ' << path;
    }
    // This reads on to the checksum.
    ASSERT_TRUE(Succeeds({ "clamp", "a.nii.gz", "back.mha", "--keep-type" }));
    EXPECT_TRUE(IsIdentical(Load("back.mha").Values(), Load("plain.mha").Values())) << type;
  }
}

TEST_F(ProgramWriting, ColoursStayColours)
{
  ASSERT_TRUE(Succeeds(Split("gradient slice.png out.mha --preview colours.png")));
  ASSERT_TRUE(Succeeds(Split("vector-diffusion colours.png expected.mha --iterations 1 --keep-type")));
  for (const char * path : { "a.png", "b.tif", "c.nrrd" })
  {
    ASSERT_TRUE(Succeeds({ "vector-diffusion", "colours.png", path, "--iterations", "1", "--keep-type" }));
    EXPECT_TRUE(IsIdentical(Load(path).Values(), Load("expected.mha").Values())) << path;
    EXPECT_TRUE(Refuses({ "sobel", path, "out.mha" }, "holds colours"));
  }
}

TEST_F(ProgramWriting, TypesRoundAndSaturate)
{
  Save("row.nrrd", "NRRD0004\ntype: double\ndimension: 2\nsizes: 5 1\nencoding: ascii\n\n-1e12 -0.6 0.4 199.6 1e12\n");
  for (const auto & [type, expected] :
       std::map<std::string, Values>{ { "uint8", { 0, 0, 0, 200, 255 } },
                                      { "int8", { -128, -1, 0, 127, 127 } },
                                      { "uint16", { 0, 0, 0, 200, 65535 } },
                                      { "int32", { -2147483648.0, -1, 0, 200, 2147483647 } },
                                      { "uint32", { 0, 0, 0, 200, 4294967295.0 } } })
  {
    for (const char * path : { "out.mha", "out.nii", "out.nrrd" })
    {
      EXPECT_TRUE(Contains(Run({ "clamp", "row.nrrd", path, "--type", type, "--cpu" }).err, "do not fit")) << type;
      EXPECT_EQ(DoublesOf(*Load(path).image), expected) << type << ' ' << path;
    }
  }
  ASSERT_TRUE(Succeeds(Split("hessian in.mha out.nrrd --type float")));
  EXPECT_EQ(Load("out.nrrd").component, itk::IOComponentEnum::FLOAT);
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
      const auto refused = Refuses(arguments, "File too large");
      setrlimit(RLIMIT_FSIZE, &unlimited);
      EXPECT_TRUE(refused) << path << " at " << most;
    }
  }
}

TEST_F(ProgramWriting, NeverOverALinkToTheInput)
{
  itk::WriteImage(volume, "pair.mhd");
  fs::create_symlink("in.mha", "soft.mha");
  fs::create_symlink(".", "here");
  fs::create_symlink("pair.raw", "pixels.nrrd");
  fs::create_hard_link("in.mha", "hard.mha");
  for (const char * files :
       { "in.mha soft.mha", "soft.mha in.mha", "in.mha here/in.mha", "in.mha hard.mha", "pair.mhd pixels.nrrd" })
  {
    EXPECT_TRUE(Refuses(Split(std::string("sobel ") + files), "different files")) << files;
  }
}

TEST_F(ProgramWriting, ASignalLeavesNothingBehind)
{
  itk::WriteImage(FileImage<Float3D>({ { 200, 200, 200 } }), "large.mha");
  fs::create_directory("out");
  for (const int signal : { SIGINT, SIGTERM })
  {
    // libtiff compresses as it writes, which leaves time to catch it at that.
    const char *      arguments[] = { PROGRAM_PATH, "clamp", "large.mha", "out/a.tif", "--compress", "--cpu", nullptr };
    posix_spawnattr_t attributes;
    sigset_t          all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    pid_t child = 0;
    ASSERT_EQ(posix_spawn(&child, PROGRAM_PATH, nullptr, &attributes, const_cast<char **>(arguments), environ), 0);
    posix_spawnattr_destroy(&attributes);
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0)
    {
      for (const auto & entry : fs::directory_iterator("out"))
      {
        if (std::error_code gone; entry.file_size(gone) > 0 && !gone)
        {
          kill(child, signal);
        }
      }
      usleep(1000);
    }
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == signal);
    EXPECT_TRUE(fs::is_empty("out"));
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
