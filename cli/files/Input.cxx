// SPDX-License-Identifier: Apache-2.0
#include "files/Input.h"

#include "files/Dicom.h"
#include "files/Formats.h"
#include "files/Slices.h"

#include "CudaImageFeatures/detail/RealTypes.h"
#include "vnl/vnl_det.h"

#include <algorithm>
#include <atomic>

namespace cli
{
namespace
{
constexpr std::size_t Chunk = 1 << 18;

ImageFile
Open(const fs::path & path, unsigned int series)
{
  const bool  isFolder = fs::is_directory(path);
  const Paths files = isFolder ? FilesIn(path) : Paths{};
  if (const auto dicom = isFolder ? OpenDicomSeries(path, files, series) : std::nullopt)
  {
    return *dicom;
  }
  if (series != 0)
  {
    throw Failure("--series needs a DICOM folder, and " + Quoted(path) + " is not one.");
  }
  return isFolder ? OpenPictures(path, files) : OpenFile(path);
}

Failure
NotScalar(const fs::path & path, const std::string & content)
{
  return Failure(Quoted(path) + " holds " + content +
                 ", and this filter takes scalars. Choose one component with --channel.");
}

/** Whether red, green and blue agree in every pixel. Alpha is ignored. */
bool
IsGrey(const Raster & colours)
{
  const unsigned int components = colours.layout.pixel.components;
  for (std::size_t i = 0; components >= 3 && i < colours.ValueCount(); i += components)
  {
    if (colours[i] != colours[i + 1] || colours[i] != colours[i + 2])
    {
      return false;
    }
  }
  return true;
}

/** Calls `work` from several threads, with the first and the last of some pixels of a real type. */
template <typename TWork>
void
ForEachChunk(const Raster & raster, const TWork & work)
{
  const std::size_t components = raster.layout.pixel.components;
  InParallel(raster.ValueCount(), Chunk * components, [&](std::size_t begin, std::size_t end) {
    cuda::detail::VisitReal(raster.layout.pixel.IsAnyOf<double>(), [&](auto zero) {
      auto * values = static_cast<decltype(zero) *>(raster.pixels.get());
      work(values + begin, values + end);
    });
  });
}

std::size_t
CountNonFinite(const Raster & raster, std::optional<double> replacement)
{
  std::atomic<std::size_t> total = 0;
  ForEachChunk(raster, [&](auto * begin, auto * end) {
    const auto isNonFinite = [](auto value) { return !std::isfinite(value); };
    total += std::count_if(begin, end, isNonFinite);
    if (replacement)
    {
      std::replace_if(begin, end, isNonFinite, *replacement);
    }
  });
  return total;
}

void
Turn(const Raster & vectors, const Matrix3 & frame)
{
  const unsigned int components = vectors.layout.pixel.components;
  ForEachChunk(vectors, [&](auto * pixel, auto * end) {
    for (; pixel != end; pixel += components)
    {
      const Vector3 turned = frame * Vector3(pixel[0], pixel[1], components == 3 ? pixel[2] : 0);
      std::copy_n(turned.begin(), components, pixel);
    }
  });
}
} // namespace

bool
TakesWhole(Takes takes, const Layout & layout)
{
  return takes == Takes::Vectors || takes == Takes::Field ||
         (takes == Takes::ScalarsOrTensors && layout.TensorDimension() != 0);
}

Input::Input(const fs::path & path, const Options & options, Takes takes, double unit)
  : m_Path(path)
  , m_File(Open(path, options.Has("series") ? options.Count("series") : 0))
  , m_Layout(m_File.layout)
{
  const double scale = ChooseGeometry(options, unit);
  ChoosePixels(options, takes);
  ChooseFrame(options, takes, scale);
  if (options.Has("replace-non-finite"))
  {
    m_Replacement = options.Number("replace-non-finite");
  }
}

double
Input::ChooseGeometry(const Options & options, double unit)
{
  Geometry &   geometry = m_Layout.geometry;
  const double wanted = unit > 0 ? unit : m_File.workingUnit;
  const double scale = geometry.unit > 0 && wanted > 0 ? geometry.unit / wanted : 1;
  geometry.unit = scale != 1 ? wanted : geometry.unit;
  geometry.origin *= scale;
  for (unsigned int axis = 0; axis < (geometry.dimension == 3 && m_File.knowsSliceDistance ? 3 : 2); ++axis)
  {
    geometry.spacing[axis] *= scale;
  }

  if (const auto spacing = options.Numbers("spacing"); !spacing.empty())
  {
    if (spacing.size() != geometry.dimension && spacing.size() != geometry.SpannedAxes())
    {
      throw Failure("--spacing takes a value for each axis, and the input is " + Describe(geometry) + '.');
    }
    std::copy(spacing.begin(), spacing.end(), geometry.spacing.begin());
    geometry.unit = geometry.isAnatomical || geometry.unit < 1 ? geometry.unit : 0;
  }
  else if (!m_File.knowsSliceDistance && geometry.SpannedAxes() == 3)
  {
    if (constexpr double Tolerance = 1e-5; std::abs(geometry.spacing[0] - 1) > Tolerance)
    {
      Warn(Quoted(m_Path) + " has pixels of " + Text(geometry.spacing[0]) + " x " + Text(geometry.spacing[1]) + ' ' +
           NameOfUnit(geometry.unit) +
           ", but no distance between its slices. Lengths are counted in pixels and slices " +
           "unless --spacing gives all three.");
    }
    geometry.spacing = { 1, geometry.spacing[1] / geometry.spacing[0], 1 };
    geometry.unit = 0;
  }

  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    if (!(geometry.spacing[axis] > 0) || !std::isfinite(geometry.spacing[axis]))
    {
      throw Failure("The spacing of " + Quoted(m_Path) + " along axis " + std::to_string(axis) +
                    " is not a positive number. Give one with --spacing.");
    }
  }
  if (constexpr double LeastVolume = 1e-6; !(std::abs(vnl_det(geometry.direction)) > LeastVolume))
  {
    throw Unreadable(m_Path, "the directions of its axes do not span a space");
  }
  return scale;
}

void
Input::ChoosePixels(const Options & options, Takes takes)
{
  auto & [geometry, pixel, series] = m_Layout;
  if (options.Has("channel") && takes != Takes::Field)
  {
    m_Channel = options.Count("channel");
  }
  const bool isTensor = takes == Takes::ScalarsOrTensors && m_File.seriesIsList && series.count == 6 && pixel.IsReal();
  if (pixel.components == 1 && series.count > 1 && series.count <= UINT16_MAX &&
      (m_Channel || isTensor || takes == Takes::Vectors || takes == Takes::Field))
  {
    pixel = { pixel.type, static_cast<unsigned int>(std::exchange(series, {}).count), PixelKind::Vector };
  }
  if (m_Channel && *m_Channel >= pixel.components)
  {
    throw Failure("--channel counts from 0, and " + Quoted(m_Path) + " holds " + Describe(pixel) + '.');
  }
  if (m_Channel || !TakesWhole(takes, m_Layout))
  {
    // Colours pass for now: palettes and RGB files often hold only greys.
    if (!m_Channel && pixel.components > 1 && pixel.kind != PixelKind::Colour)
    {
      throw NotScalar(m_Path, Describe(pixel));
    }
    pixel = { pixel.type };
  }
}

void
Input::ChooseFrame(const Options & options, Takes takes, double scale)
{
  auto & [geometry, pixel, series] = m_Layout;
  if ((takes != Takes::Vectors && takes != Takes::Field) || pixel.kind == PixelKind::Colour ||
      pixel.kind == PixelKind::Tensor || pixel.components < geometry.SpannedAxes() ||
      pixel.components > geometry.dimension)
  {
    return;
  }
  const std::string & named = options.Word("components");
  const Vector3 &     spacing = geometry.spacing;
  Matrix3             frame = named.empty()    ? m_File.frame
                              : named == "lps" ? Diagonal(1, 1, 1)
                              : named == "ras" ? Diagonal(-1, -1, 1)
                                               : geometry.direction;
  frame *= named == "pixels" ? Diagonal(spacing[0], spacing[1], spacing[2])
                             : Diagonal(1, 1, 1) * (takes == Takes::Field ? scale : 1);
  if (takes == Takes::Field && named.empty() && m_File.layout.pixel.components == 1 && frame.is_identity() &&
      !m_File.seriesIsList)
  {
    Warn(Quoted(m_Path) + " does not say in which axes its vectors are. They are taken to be ITK's (LPS); " +
         "--components chooses others.");
  }
  m_Frame = frame;
  if (!frame.is_identity())
  {
    pixel.type = cuda::detail::NeedsDouble(pixel.type) ? cuda::ScalarTypeOf<double> : cuda::ScalarTypeOf<float>;
  }
}

double
Input::Bytes() const
{
  const bool isCopied = m_File.layout.pixel.components > 1 || m_Layout.pixel.components > 1 || m_Channel;
  return m_File.layout.Bytes() + (isCopied ? m_Layout.Bytes() : 0);
}

Raster
Input::Read() const
{
  Raster raster = m_File.read();
  if (const auto & [geometry, pixel, series] = m_File.layout; series.count != m_Layout.series.count)
  {
    Layout  layout{ geometry, { pixel.type, static_cast<unsigned int>(series.count), PixelKind::Vector } };
    Strides strides = Strides::Of(m_File.layout);
    for (std::size_t c = 1; c < series.count; ++c)
    {
      strides.components.push_back(c * geometry.PixelCount());
    }
    raster = m_Channel ? raster.Volume(*m_Channel) : Gather(raster.pixels, layout, strides);
  }
  else if (pixel.components != m_Layout.pixel.components)
  {
    if (!m_Channel && !IsGrey(raster))
    {
      throw NotScalar(m_Path, "colours");
    }
    raster = ExtractComponent(raster, m_Channel.value_or(0));
  }
  raster = { m_Layout, Convert(raster, m_Layout.pixel.type).pixels };

  if (const std::size_t count = m_Layout.pixel.IsReal() ? CountNonFinite(raster, m_Replacement) : 0; count > 0)
  {
    Warn(Quoted(m_Path) + " holds " + std::to_string(count) + (count == 1 ? " value that is" : " values that are") +
         " NaN or infinite" +
         (m_Replacement ? ", now " + Text(*m_Replacement) + '.'
                        : ". One is enough to spoil a Gaussian or a diffusion everywhere; see --replace-non-finite."));
  }
  if (m_Frame && !m_Frame->is_identity())
  {
    Turn(raster, *m_Frame);
  }
  return raster;
}

Paths
FilesOf(const fs::path & path)
try
{
  if (fs::is_directory(path))
  {
    Paths dicom;
    Paths pictures{ path };
    for (const fs::path & file : FilesIn(path))
    {
      if (const Format * format = FormatOfExisting(file);
          format != nullptr && (format->IsPicture() || format->open == OpenDicom))
      {
        (format->IsPicture() ? pictures : dicom).push_back(file);
      }
    }
    return dicom.empty() ? pictures : dicom;
  }
  // These may name other files, under any of their extensions.
  const Format * format = FormatOfExisting(path);
  Paths          files =
    format != nullptr && !format->IsPicture() && format->open != OpenDicom ? OpenFile(path).dataFiles : Paths{};
  files.push_back(path);
  return files;
}
catch (const std::exception &)
{
  // Reading it will give the cause.
  return { path, fs::path(path).replace_extension(".raw") };
}
} // namespace cli
