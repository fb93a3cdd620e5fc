// SPDX-License-Identifier: Apache-2.0
#include "cli/Program.h"

#include <tiffio.h>

namespace test
{
namespace
{
constexpr int Side = 20;

struct Pages
{
  std::string      description{};
  std::vector<int> sides = std::vector<int>(12, Side);
  double           resolution = 0;
  int              unit = RESUNIT_NONE;
  bool             tiled = false;
};

/** Of 16 bits. A pixel holds 1000 times its page, and its offset in that. */
void
SaveTiff(const std::string & path, const Pages & pages)
{
  constexpr int Tile = 16;
  TIFF *        tiff = TIFFOpen(path.c_str(), "w");
  for (std::size_t page = 0; page < pages.sides.size(); ++page)
  {
    const int side = pages.sides[page];
    const int block = pages.tiled ? Tile : side;
    for (const auto & [tag, value] :
         std::map<int, int>{ { TIFFTAG_IMAGEWIDTH, side },
                             { TIFFTAG_IMAGELENGTH, side },
                             { TIFFTAG_BITSPERSAMPLE, 16 },
                             { TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK },
                             { TIFFTAG_RESOLUTIONUNIT, pages.unit },
                             { pages.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block } })
    {
      TIFFSetField(tiff, tag, value);
    }
    if (pages.tiled)
    {
      TIFFSetField(tiff, TIFFTAG_TILEWIDTH, Tile);
    }
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, pages.resolution);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, pages.resolution);
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, pages.description.c_str());
    const int across = (side + block - 1) / block;
    for (int index = 0; index < across * across; ++index)
    {
      std::vector<std::uint16_t> values(block * block);
      for (int i = 0; i < block * block; ++i)
      {
        values[i] = 1000 * page + (index / across * block + i / block) * side + index % across * block + i % block;
      }
      (pages.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index, values.data(), 2 * values.size());
    }
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
}

class ProgramTiff : public ProgramTest
{
protected:
  /** The page of each slice, having checked its pixels. */
  static std::vector<int>
  PagesRead(const Pages & pages, const Arguments & options = {})
  {
    SaveTiff("in.tif", pages);
    const Values     values = DoublesOf(*AsRead("in.tif", options).image);
    std::vector<int> read;
    for (std::size_t i = 0; i < values.size(); ++i)
    {
      read.resize(i / Side / Side + 1, static_cast<int>(values[i]) / 1000);
      if (values[i] != 1000 * read.back() + static_cast<int>(i % (Side * Side)))
      {
        return {};
      }
    }
    return read;
  }

  static ::testing::AssertionResult
  HasSpacing(const std::string & path, const Values & expected)
  {
    const auto spacing = AsRead(path).image->GetSpacing();
    return IsClose(SamplesOf(Values(spacing.begin(), spacing.end())), SamplesOf(expected), 1e-6);
  }
};

using List = std::vector<int>;

TEST_F(ProgramTiff, PagesThatAreNoSlices)
{
  const Arguments second{ "--channel", "1" };
  EXPECT_EQ(PagesRead({ "ImageJ=1.54f\nimages=12\nslices=12\n" }).size(), 12U);
  EXPECT_EQ(PagesRead({ "ImageJ=1.54f\nimages=12\nchannels=3\nslices=4\n" }, second), List({ 1, 4, 7, 10 }));
  EXPECT_TRUE(Refuses(Split("sobel in.tif out.mha"), "--channel"));
  EXPECT_EQ(PagesRead({ R"(<OME><Pixels DimensionOrder="XYZCT" SizeC="3" SizeT="1" SizeZ="4"/></OME>)" }, second),
            List({ 4, 5, 6, 7 }));
  EXPECT_EQ(PagesRead({ R"(<OME><Pixels DimensionOrder="XYTZC" SizeC="1" SizeT="4" SizeZ="3"/></OME>)" }, second),
            List({ 1, 5, 9 }));
  EXPECT_EQ(PagesRead({ R"({"shape": [4, 3, 20, 20]})" }, second), List({ 3, 4, 5 }));
  SaveTiff("in.tif", { "ImageJ=1.54f\nimages=20\n" });
  EXPECT_TRUE(Refuses(Split("sobel in.tif out.mha"), "describes 20 pages"));
}

TEST_F(ProgramTiff, SmallerPagesAreLeftOutAndTilesKeepTheirBits)
{
  EXPECT_EQ(PagesRead({ "", { Side, 10, 5 }, 0, RESUNIT_NONE, true }), List({ 0 }));
  EXPECT_TRUE(Contains(Run(Split("sobel in.tif out.mha --cpu")).err, "2 smaller pages"));
  EXPECT_EQ(PagesRead({ "", { 8, Side, 8, Side, Side } }), List({ 1, 3, 4 }));
}

TEST_F(ProgramTiff, CalibrationInOneUnit)
{
  const auto stack = std::vector<int>(4, Side);
  for (
    const auto & [pages, expected] : std::vector<std::pair<Pages, Values>>{
      { { "ImageJ=1.54f\nimages=4\nslices=4\nunit=\\u00B5m\nspacing=2.5\n", stack, 2 }, { 0.5, 0.5, 2.5 } },
      { { "ImageJ=1.54f\nimages=4\nunit=nm\nzunit=micron\nspacing=0.05\n", stack, 0.25 }, { 4, 4, 50 } },
      { { "ImageJ=1.54f\nimages=4\nunit=cm\nspacing=0.3\n", stack, 20, RESUNIT_CENTIMETER }, { 0.5, 0.5, 3 } },
      { { R"(<OME><Pixels SizeZ="4" PhysicalSizeX="0.2" PhysicalSizeY="0.3" PhysicalSizeZ="900" PhysicalSizeZUnit="nm"/></OME>)",
          stack },
        { 0.2, 0.3, 0.9 } },
      { { "", { Side }, 254, RESUNIT_INCH }, { 0.1, 0.1, 1 } },
      { { "", stack, 20000, RESUNIT_CENTIMETER }, { 1, 1, 1 } } })
  {
    SaveTiff("in.tif", pages);
    EXPECT_TRUE(HasSpacing("in.tif", expected)) << pages.description;
    ASSERT_TRUE(Succeeds(Split("clamp in.tif out.tif")));
    EXPECT_TRUE(HasSpacing("out.tif", expected)) << pages.description;
  }
  EXPECT_TRUE(Contains(Run(Split("sobel in.tif out.mha --cpu")).err, "0.0005 x 0.0005 mm, but no distance"));
  EXPECT_EQ(Run(Split("sobel in.tif out.mha --spacing 1,1,3 --cpu")).err, "");

  fs::create_directory("slices");
  for (const char * path : { "slices/1.tif", "slices/2.tif" })
  {
    SaveTiff(path, { "", { Side }, 72, RESUNIT_INCH });
  }
  EXPECT_TRUE(HasSpacing("slices", { 1, 1, 1 }));
}
} // namespace
} // namespace test
