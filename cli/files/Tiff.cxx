// SPDX-License-Identifier: Apache-2.0
#include "files/Formats.h"
#include "files/TiffDescription.h"

#include <tiffio.h>

#include <algorithm>
#include <cstring>
#include <tuple>

// libtiff is used directly. ITK's reader takes every page for a slice, cuts tiles to 8 bits and reads no calibration.
namespace cli
{
namespace
{
using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

/** The first since the file was opened. */
thread_local std::string libraryError;

Tiff
Open(const fs::path & path, const char * mode)
{
  TIFFSetWarningHandler(nullptr);
  TIFFSetErrorHandler([](const char *, const char * format, va_list arguments) {
    char text[256];
    std::vsnprintf(text, sizeof(text), format, arguments);
    libraryError = libraryError.empty() ? text : libraryError;
  });
  libraryError.clear();
  return { TIFFOpen(path.string().c_str(), mode), TIFFClose };
}

template <typename T>
T
Field(const Tiff & tiff, ttag_t tag, T value = {})
{
  TIFFGetFieldDefaulted(tiff.get(), tag, &value);
  return value;
}

struct Page
{
  explicit Page(const Tiff & tiff)
    : offset(TIFFCurrentDirOffset(tiff.get()))
    , width(Field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH))
    , height(Field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH))
    , samples(Field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL))
    , bits(Field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE))
    , format(Field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT))
    , photometric(Field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK))
  {}

  [[nodiscard]] std::size_t
  Area() const
  {
    return std::size_t{ width } * height;
  }

  [[nodiscard]] auto
  Form() const
  {
    return std::tie(width, height, samples, bits, format, photometric);
  }

  std::uint64_t offset;
  std::uint32_t width;
  std::uint32_t height;
  std::uint16_t samples;
  std::uint16_t bits;
  std::uint16_t format;
  std::uint16_t photometric;
};

/** Without thumbnails, masks and the lower levels of a pyramid. */
std::vector<Page>
FullPages(const Tiff & tiff, const fs::path & path)
{
  std::vector<Page> pages;
  do
  {
    if ((Field<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0 ||
        (pages.empty() && TIFFLastDirectory(tiff.get()) != 0))
    {
      pages.emplace_back(tiff);
    }
    libraryError.clear();
  } while (TIFFReadDirectory(tiff.get()) != 0);
  if (!libraryError.empty())
  {
    throw Damaged(path, libraryError);
  }
  const Page largest =
    *std::max_element(pages.begin(), pages.end(), [](const Page & a, const Page & b) { return a.Area() < b.Area(); });
  const auto smaller =
    std::remove_if(pages.begin(), pages.end(), [&](const Page & page) { return page.Area() < largest.Area(); });
  if (smaller != pages.end())
  {
    Warn(Quoted(path) + " has " + std::to_string(pages.end() - smaller) +
         " smaller pages, such as a pyramid or a thumbnail. They are left out.");
  }
  pages.erase(smaller, pages.end());
  if (std::any_of(pages.begin(), pages.end(), [&](const Page & page) { return page.Form() != largest.Form(); }))
  {
    throw Unreadable(path, "its pages differ in their shape or their type of pixel, so they are no stack");
  }
  return pages;
}

/** The current page, from strips or tiles of whole bytes, with the samples of a pixel together. */
bool
ReadSamples(const Tiff & tiff, const Page & page, char * target)
{
  const bool        tiled = TIFFIsTiled(tiff.get()) != 0;
  const bool        apart = Field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const bool        bottomUp = Field<std::uint16_t>(tiff, TIFFTAG_ORIENTATION) == ORIENTATION_BOTLEFT;
  const std::size_t width = tiled ? Field<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH) : page.width;
  const std::size_t height = Field<std::uint32_t>(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  const std::size_t pixelBytes = std::size_t{ page.samples } * page.bits / 8;
  const std::size_t storedBytes = apart ? page.bits / 8 : pixelBytes;
  std::vector<char> block(tiled ? TIFFTileSize(tiff.get()) : TIFFStripSize(tiff.get()));
  std::uint32_t     index = 0;
  for (std::size_t plane = 0; plane < pixelBytes / storedBytes; ++plane)
  {
    for (std::size_t top = 0; top < page.height; top += height)
    {
      for (std::size_t left = 0; left < page.width; left += width)
      {
        const std::size_t rows = std::min(height, page.height - top);
        const std::size_t columns = std::min(width, page.width - left);
        const auto        read = tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        if (read(tiff.get(), index++, block.data(), -1) < static_cast<tmsize_t>(rows * width * storedBytes))
        {
          return false;
        }
        const std::size_t run = storedBytes == pixelBytes ? columns : 1;
        for (std::size_t row = 0; row < rows; ++row)
        {
          const std::size_t y = bottomUp ? page.height - 1 - top - row : top + row;
          for (std::size_t x = 0; x < columns; x += run)
          {
            std::memcpy(target + (y * page.width + left + x) * pixelBytes + plane * storedBytes,
                        &block[(row * width + x) * storedBytes],
                        run * storedBytes);
          }
        }
      }
    }
  }
  return true;
}

/** The current page as bytes of red, green and blue, from a palette, few bits or another colour space. */
bool
ReadColours(const Tiff & tiff, const Page & page, char * target)
{
  std::vector<std::uint32_t> colours(page.Area());
  const bool                 whole =
    TIFFReadRGBAImageOriented(tiff.get(), page.width, page.height, colours.data(), ORIENTATION_TOPLEFT, 1) != 0;
  for (const std::uint32_t colour : colours)
  {
    *target++ = static_cast<char>(TIFFGetR(colour));
    *target++ = static_cast<char>(TIFFGetG(colour));
    *target++ = static_cast<char>(TIFFGetB(colour));
  }
  return whole;
}

/** The palette of ImageJ only tints the values. */
bool
HoldsValues(const Page & page, const TiffDescription & description)
{
  return page.bits >= 8 &&
         (page.photometric <= PHOTOMETRIC_RGB || (page.photometric == PHOTOMETRIC_PALETTE && description.isImageJ));
}

PixelFormat
PixelFormatOf(const Tiff & tiff, const Page & page, bool holdsValues, const fs::path & path)
{
  const auto compression = Field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(compression) == 0)
  {
    throw Unreadable(path, "this libtiff lacks its compression, number " + std::to_string(compression));
  }
  if (!holdsValues)
  {
    if (char cause[1024]; TIFFRGBAImageOK(tiff.get(), cause) == 0 || page.bits > 8)
    {
      throw Unreadable(path, "libtiff has no way to its colours that keeps them whole");
    }
    return { cuda::ScalarTypeOf<std::uint8_t>, 3, PixelKind::Colour };
  }
  if (page.bits % 8 != 0 || page.format > SAMPLEFORMAT_VOID)
  {
    throw Unreadable(path,
                     page.bits % 8 != 0 ? "no filter takes pixels of " + std::to_string(page.bits) + " bits"
                                        : "no filter takes complex numbers");
  }
  std::uint16_t         extraCount = 0;
  const std::uint16_t * extra = nullptr;
  TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extraCount, &extra);
  const bool greyWithAlpha = page.samples == 2 && extraCount == 1 && extra[0] != EXTRASAMPLE_UNSPECIFIED;
  return { StoredType(path, page.bits / 8, page.format == SAMPLEFORMAT_IEEEFP, page.format == SAMPLEFORMAT_INT),
           page.samples,
           page.samples == 1                                      ? PixelKind::Scalar
           : page.photometric == PHOTOMETRIC_RGB || greyWithAlpha ? PixelKind::Colour
                                                                  : PixelKind::Vector };
}

void
Calibrate(ImageFile & file, const Tiff & tiff, const TiffDescription & description)
{
  Geometry & geometry = file.layout.geometry;
  Vector3    spacing = description.spacing;
  geometry.unit = description.unit;
  if (spacing[0] == 0)
  {
    const double x = Field<float>(tiff, TIFFTAG_XRESOLUTION);
    const double y = Field<float>(tiff, TIFFTAG_YRESOLUTION);
    // A file that names no unit has a default of inches, which no one meant.
    std::uint16_t tag = RESUNIT_NONE;
    TIFFGetField(tiff.get(), TIFFTAG_RESOLUTIONUNIT, &tag);
    if (geometry.unit == 0 && tag != RESUNIT_NONE && x > 0 && y > 0)
    {
      geometry.unit = UnitNamed(tag == RESUNIT_INCH ? "inch" : "cm");
      spacing[2] = 0;
    }
    const bool counts = x > 0 && y > 0 && (geometry.unit > 0 || description.isImageJ);
    spacing[0] = counts ? 1 / x : 1;
    spacing[1] = counts ? description.yUnitInXUnits / y : 1;
  }
  file.knowsSliceDistance = spacing[2] > 0;
  // ITK's readers give millimetres. A microscope's smaller unit stays, since its users think in that.
  file.workingUnit = std::min(geometry.unit, 1.0);

  geometry.spacing = { spacing[0], spacing[1] > 0 ? spacing[1] : spacing[0], file.knowsSliceDistance ? spacing[2] : 1 };
  file.layout.series.step = description.frameInterval;
}

/** Gives the pages their roles. `layout` has them as slices until then. */
Strides
Arrange(Layout & layout, const TiffDescription & description, const fs::path & path)
{
  Strides           strides = Strides::Of(layout);
  const std::size_t pages = layout.geometry.size[2];
  std::size_t       described = 1;
  for (const auto & [axis, length] : description.pageAxes)
  {
    described *= length;
  }
  if (described == 1 || (description.isPartOfSet && pages == 1))
  {
    return strides;
  }
  if (described != pages)
  {
    const bool couldHoldThem = static_cast<double>(fs::file_size(path)) >=
                               layout.Bytes() / static_cast<double>(pages) * static_cast<double>(described);
    throw Unreadable(path,
                     "it describes " + std::to_string(described) + " pages, but has " + std::to_string(pages) +
                       (described < pages ? ". It may hold several images; save each as a file of its own"
                        : couldHoldThem   ? ". ImageJ saves a stack of over 4 GB so; export it as OME-TIFF"
                                          : ", so it is truncated, or one part of a set"));
  }
  std::size_t stride = strides.axes[2];
  layout.geometry.size[2] = 1;
  for (const auto & [axis, length] : description.pageAxes)
  {
    std::size_t & own = axis == 'Z' ? layout.geometry.size[2] : layout.series.count;
    if (length > 1 && (axis == 'C' ? layout.pixel.components : own) > 1)
    {
      throw Unreadable(path, "it has more axes than x, y, z, a series and the components of a pixel");
    }
    if (length > 1 && axis == 'C')
    {
      layout.pixel = { layout.pixel.type, static_cast<unsigned int>(length), PixelKind::Vector };
      for (std::size_t c = 1; c < length; ++c)
      {
        strides.components.push_back(c * stride);
      }
    }
    else if (length > 1)
    {
      own = length;
      strides.axes[axis == 'Z' ? 2 : 3] = stride;
    }
    stride *= length;
  }
  return strides;
}

/** The unit that a file is written in, and the length of the geometry's own in it. ITK knows only inches and cm. */
std::pair<std::string, double>
UnitToWrite(const Geometry & geometry)
{
  const double unit = geometry.unit > 0 ? geometry.unit : 1;
  return unit < 1 ? std::pair(NameOfUnit(unit), 1.0) : std::pair(std::string("cm"), unit / UnitNamed("cm"));
}
} // namespace

ImageFile
OpenTiff(const fs::path & path)
{
  const Tiff tiff = Open(path, "rm");
  if (!tiff)
  {
    throw libraryError.rfind("Not a TIFF", 0) == 0
      ? Unreadable(path, "it is not a TIFF file, whatever its extension says")
      : Damaged(path, libraryError);
  }
  const std::vector<Page> pages = FullPages(tiff, path);
  const Page &            first = pages.front();
  TIFFSetSubDirectory(tiff.get(), first.offset);
  const TiffDescription description(Field<const char *>(tiff, TIFFTAG_IMAGEDESCRIPTION, ""), first.samples);
  const bool            holdsValues = HoldsValues(first, description);
  Layout                stored{ {}, PixelFormatOf(tiff, first, holdsValues, path) };
  SetLengths(stored, { first.width, first.height, pages.size() }, path);

  ImageFile     file{ stored, nullptr };
  const Strides strides = Arrange(file.layout, description, path);
  file.layout.geometry.dimension = file.layout.geometry.SpannedAxes();
  Calibrate(file, tiff, description);
  file.read = [=, layout = file.layout] {
    const Raster raster = Raster::Allocate(stored);
    const Tiff   again = Open(path, "rm");
    for (std::size_t i = 0; i < pages.size(); ++i)
    {
      char * target = raster.Data() + raster.Bytes() / pages.size() * i;
      if (!again || TIFFSetSubDirectory(again.get(), pages[i].offset) == 0 ||
          !(holdsValues ? ReadSamples : ReadColours)(again, pages[i], target))
      {
        throw Damaged(path, libraryError.empty() ? "a page lacks pixels" : libraryError);
      }
    }
    if (pages[0].bits == 64 && pages[0].format != SAMPLEFORMAT_IEEEFP)
    {
      ConvertWideIntegers(raster, pages[0].format == SAMPLEFORMAT_INT);
    }
    return Gather(raster.pixels, layout, strides);
  };
  return file;
}

std::string
ShortfallOfTiff(const Layout & layout)
{
  // A resolution is a fraction of two 32-bit integers.
  constexpr double Extreme = 1e9;
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    if (const double spacing = layout.geometry.spacing[axis] * UnitToWrite(layout.geometry).second;
        spacing > Extreme || spacing < 1 / (4 * Extreme))
    {
      return "a spacing of " + Text(layout.geometry.spacing[axis]);
    }
  }
  // Neither ITK nor ImageJ would read the others.
  const PixelFormat & pixel = layout.pixel;
  const bool          plain = pixel.components == 1 || pixel.kind == PixelKind::Colour;
  return plain && pixel.IsAnyOf<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, float>() ? "" : Describe(pixel);
}

void
WriteTiff(const Raster & raster, const Destination & destination)
{
  const auto & [geometry, pixel, series] = raster.layout;
  const auto [unit, scale] = UnitToWrite(geometry);
  const std::size_t pages = geometry.size[2] * series.count;
  const std::size_t pageBytes = raster.Bytes() / pages;
  const std::string description =
    "ImageJ=1.11a\nimages=" + std::to_string(pages) + "\nslices=" + std::to_string(geometry.size[2]) +
    (series.count > 1
       ? "\nframes=" + std::to_string(series.count) + "\nhyperstack=true\nfinterval=" + Text(series.step, 15)
       : "") +
    "\nunit=" + unit + (geometry.dimension == 3 ? "\nspacing=" + Text(geometry.spacing[2] * scale, 15) : "") + '\n';
  constexpr double MostForClassic = 4e9;
  const Tiff       tiff = Open(destination.file, raster.layout.Bytes() > MostForClassic ? "w8" : "w");
  bool             whole = tiff != nullptr;
  for (std::size_t page = 0; whole && page < pages; ++page)
  {
    const auto set = [&tiff](ttag_t tag, auto value) { TIFFSetField(tiff.get(), tag, value); };
    set(TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(geometry.size[0]));
    set(TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(geometry.size[1]));
    set(TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(geometry.size[1]));
    set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * cuda::SizeOf(pixel.type)));
    set(TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(pixel.components));
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_SAMPLEFORMAT,
        pixel.IsReal()                               ? SAMPLEFORMAT_IEEEFP
        : pixel.IsAnyOf<std::int8_t, std::int16_t>() ? SAMPLEFORMAT_INT
                                                     : SAMPLEFORMAT_UINT);
    set(TIFFTAG_PHOTOMETRIC, pixel.components == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    set(TIFFTAG_COMPRESSION, destination.isCompressed ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE);
    set(TIFFTAG_RESOLUTIONUNIT, unit == "cm" ? RESUNIT_CENTIMETER : RESUNIT_NONE);
    set(TIFFTAG_XRESOLUTION, 1 / (geometry.spacing[0] * scale));
    set(TIFFTAG_YRESOLUTION, 1 / (geometry.spacing[1] * scale));
    if (page == 0)
    {
      set(TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    }
    whole =
      TIFFWriteEncodedStrip(tiff.get(), 0, raster.Data() + page * pageBytes, static_cast<tmsize_t>(pageBytes)) >= 0 &&
      TIFFWriteDirectory(tiff.get()) != 0;
  }
  if (!whole)
  {
    throw Unwritable(destination.shown, libraryError + ": " + std::strerror(errno));
  }
}
} // namespace cli
