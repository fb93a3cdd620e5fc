// SPDX-License-Identifier: Apache-2.0
#include "files/Input.h"

#include "Messages.h"
#include "files/Formats.h"
#include "files/Integrity.h"

#include "itkGDCMSeriesFileNames.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <sstream>

namespace cli
{
namespace
{
namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/** Pads numbers, so that "z2" sorts before "z10". */
std::string
SortKeyOf(const fs::path & path)
{
  constexpr std::size_t Width = 20;
  std::string           key;
  std::size_t           digits = 0;
  for (const char c : path.filename().string() + '/')
  {
    const bool isDigit = c >= '0' && c <= '9';
    if (!isDigit && digits > 0 && digits < Width)
    {
      key.insert(key.size() - digits, Width - digits, '0');
    }
    digits = isDigit ? digits + 1 : 0;
    key += c;
  }
  return key;
}

/** Without hidden files, such as the "._" companions that macOS leaves. */
Paths
FilesIn(const fs::path & folder)
{
  std::error_code              error;
  const fs::directory_iterator entries(folder, error);
  if (error)
  {
    throw Failure("Cannot open " + Quoted(folder) + ": " + error.message() + '.');
  }
  std::multimap<std::string, fs::path> byKey;
  for (const auto & entry : entries)
  {
    if (entry.is_regular_file() && entry.path().filename().string().front() != '.')
    {
      byKey.emplace(SortKeyOf(entry.path()), entry.path());
    }
  }
  Paths files;
  for (const auto & [key, file] : byKey)
  {
    files.push_back(file);
  }
  return files;
}

/** The files of each series. */
std::vector<Paths>
DicomSeriesIn(const fs::path & folder, const Paths & files)
{
  std::vector<Paths> all;
  RunQuietly("Cannot read the DICOM files in " + Quoted(folder), [&] {
    // GDCM would leave out a damaged slice without a word.
    for (const fs::path & file : files)
    {
      if (const Format * format = FormatOfExisting(file); format != nullptr && format->kind == FormatKind::Dicom)
      {
        RequireWholeDicom(file);
      }
    }
    const auto names = itk::GDCMSeriesFileNames::New();
    names->SetUseSeriesDetails(true);
#if ITK_VERSION_MAJOR >= 6
    // One odd series must not hide the others, and the chosen one is ordered and checked afterwards.
    names->FailOnAmbiguousOrderingOff();
#endif
    names->SetDirectory(folder.string());
    for (const std::string & uid : names->GetSeriesUIDs())
    {
      const auto & slices = names->GetFileNames(uid);
      all.emplace_back(slices.begin(), slices.end());
    }
  });
  return all;
}

Paths
ChooseSeries(const std::vector<Paths> & all, unsigned int series, const fs::path & folder)
{
  if (series == 0 ? all.size() == 1 : series <= all.size())
  {
    return all[series == 0 ? 0 : series - 1];
  }
  std::string message =
    Quoted(folder) + " holds " + std::to_string(all.size()) + " DICOM series. Choose with --series:";
  for (std::size_t i = 0; i < all.size(); ++i)
  {
    std::string description = ImageFile(all[i].front()).Entry("0008|103e");
    description.erase(description.find_last_not_of(' ') + 1);
    message += ' ' + std::to_string(i + 1) + " = \"" + description + "\" (" + std::to_string(all[i].size()) +
               " files)" + (i + 1 < all.size() ? ',' : '.');
  }
  throw Failure(message);
}

Paths
PicturesIn(const fs::path & folder, const Paths & files)
{
  Paths pictures;
  for (const fs::path & file : files)
  {
    const Format * format = FormatOf(file);
    if (format != nullptr && (format->kind == FormatKind::Tiff || format->kind == FormatKind::Png))
    {
      pictures.push_back(file);
    }
  }
  if (pictures.empty())
  {
    throw Failure("The folder " + Quoted(folder) + " holds no DICOM, TIFF or PNG slices. Subfolders are not searched.");
  }
  return pictures;
}

std::vector<ImageFile>
Open(const Paths & paths)
{
  return { paths.begin(), paths.end() };
}

Layout
Stack(const std::vector<ImageFile> & slices)
{
  Layout layout = slices.front().GetLayout();
  if (slices.size() == 1)
  {
    return layout;
  }
  for (const ImageFile & slice : slices)
  {
    const Layout own = slice.GetLayout();
    if (own.geometry.size[2] != 1)
    {
      throw Failure(Quoted(slice.Path()) + " is a volume, not a slice. Name one such file instead of its folder.");
    }
    if (own.geometry.size != layout.geometry.size || own.pixel.components != layout.pixel.components)
    {
      throw Failure("The slices " + Quoted(slices.front().Path()) + " and " + Quoted(slice.Path()) +
                    " differ in size or in their number of channels.");
    }
    constexpr double SameDirection = 1e-3;
    if (!own.geometry.direction.GetVnlMatrix().is_equal(layout.geometry.direction.GetVnlMatrix(), SameDirection))
    {
      throw Failure("The slices " + Quoted(slices.front().Path()) + " and " + Quoted(slice.Path()) +
                    " are not parallel.");
    }
    // PET slices each have a scale of their own, and so may have types of their own.
    if (own.pixel.type != layout.pixel.type)
    {
      layout.pixel.type = cuda::ScalarTypeOf<double>;
    }
  }
  layout.geometry.dimension = 3;
  layout.geometry.size[2] = slices.size();
  return layout;
}

using Vector3 = itk::Vector<double, 3>;

Vector3
NormalOf(const Geometry & geometry)
{
  return Vector3(geometry.direction.GetVnlMatrix().get_column(2).data_block());
}

Vector3
PositionOf(const ImageFile & slice)
{
  return Vector3(slice.GetLayout().geometry.origin.data());
}

/** GDCM falls back to the order of instance numbers or names where positions repeat. */
void
SortByPosition(std::vector<ImageFile> & slices)
{
  const Vector3 normal = NormalOf(slices.front().GetLayout().geometry);
  std::sort(slices.begin(), slices.end(), [&normal](const ImageFile & a, const ImageFile & b) {
    return PositionOf(a) * normal < PositionOf(b) * normal;
  });
}

/** Takes the third axis from the slices' positions, which also keeps a tilted gantry's shear. */
void
PlaceSlices(const std::vector<ImageFile> & slices, Geometry & geometry, const fs::path & folder)
{
  const auto position = [&](std::size_t i) { return PositionOf(slices[i]); };
  const auto step = (position(slices.size() - 1) - position(0)) / static_cast<double>(slices.size() - 1);
  for (std::size_t i = 1; i < slices.size(); ++i)
  {
    if (position(i) == position(i - 1))
    {
      throw Failure(Quoted(folder) + " is a time series or holds copies: several of its slices lie at one position.");
    }
  }
  // Positions are decimal strings, often rounded to 0.1 mm.
  constexpr double Tolerance = 0.2;
  std::size_t      worst = 1;
  const auto       misfit = [&](std::size_t i) { return (position(i) - position(i - 1) - step).GetNorm(); };
  for (std::size_t i = 2; i < slices.size(); ++i)
  {
    worst = misfit(i) > misfit(worst) ? i : worst;
  }
  if (misfit(worst) > Tolerance * step.GetNorm())
  {
    std::ostringstream message;
    message << "The slices in " << Quoted(folder)
            << " are unevenly spaced, or one is missing: " << Quoted(slices[worst].Path().filename()) << " lies "
            << (position(worst) - position(worst - 1)).GetNorm() << " mm from the one before, and the mean is "
            << step.GetNorm() << " mm.";
    throw Failure(message.str());
  }
  geometry.spacing[2] = step.GetNorm();
  const Vector3 normal = NormalOf(geometry);
  const auto    axis = step / step.GetNorm();
  // Under a tenth of a degree is the rounding of the positions.
  constexpr double LeastTilt = 2e-3;
  for (unsigned int row = 0; row < 3 && (axis - normal).GetNorm() > LeastTilt; ++row)
  {
    geometry.direction(row, 2) = axis[row];
  }
}
} // namespace

Input::Input(const fs::path & path, unsigned int series)
{
  const bool               isFolder = fs::is_directory(path);
  const Paths              files = isFolder ? FilesIn(path) : Paths{ path };
  const std::vector<Paths> dicom = isFolder ? DicomSeriesIn(path, files) : std::vector<Paths>{};
  if (dicom.empty())
  {
    if (series != 0)
    {
      throw Failure("--series needs a DICOM folder, and " + Quoted(path) + " is not one.");
    }
    m_Files = Open(isFolder ? PicturesIn(path, files) : files);
    m_Layout = Stack(m_Files);
    return;
  }
  m_Files = Open(ChooseSeries(dicom, series, path));
  SortByPosition(m_Files);
  m_Layout = Stack(m_Files);
  if (m_Files.size() > 1)
  {
    PlaceSlices(m_Files, m_Layout.geometry, path);
  }
}

Raster
Input::Read() const
{
  if (m_Files.size() == 1)
  {
    return m_Files.front().Read();
  }
  Raster            volume = Raster::Allocate(m_Layout);
  const std::size_t sliceBytes = m_Layout.geometry.PixelCount() / m_Files.size() * m_Layout.pixel.Bytes();
  for (std::size_t i = 0; i < m_Files.size(); ++i)
  {
    const Raster slice = Convert(m_Files[i].Read(), m_Layout.pixel.type);
    std::memcpy(static_cast<char *>(volume.pixels.get()) + i * sliceBytes, slice.pixels.get(), sliceBytes);
  }
  return volume;
}
} // namespace cli
