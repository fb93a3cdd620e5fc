// SPDX-License-Identifier: Apache-2.0
#include "files/Dicom.h"

#include "files/Formats.h"
#include "files/ITKReaders.h"
#include "files/Slices.h"

#include "gdcmMediaStorage.h"
#include "gdcmReader.h"
#include "itkGDCMImageIO.h"
#include "itkGDCMSeriesFileNames.h"
#include "itkMetaDataObject.h"

#include <algorithm>

namespace cli
{
namespace
{
/** GDCM fills up a truncated slice, or leaves it out of its series, without a word. */
void
RequireWhole(const fs::path & path)
{
  gdcm::Reader reader;
  reader.SetFileName(path.string().c_str());
  if (!reader.Read())
  {
    throw Damaged(path, "it is not a whole DICOM file");
  }
  const gdcm::Tag       pixelData(0x7fe0, 0x0010);
  const gdcm::DataSet & elements = reader.GetFile().GetDataSet();
  if (!elements.FindDataElement(pixelData))
  {
    gdcm::MediaStorage storage;
    storage.SetFromHeader(reader.GetFile().GetHeader());
    if (elements.FindDataElement(gdcm::Tag(0x7fe0, 0x0008)) || elements.FindDataElement(gdcm::Tag(0x7fe0, 0x0009)))
    {
      throw Unreadable(path, "ITK reads no DICOM pixels of floats");
    }
    if (elements.IsEmpty() || gdcm::MediaStorage::IsImage(storage))
    {
      throw Damaged(path, "it describes an image, but holds no pixels");
    }
    return;
  }
  // The offsets of a deflated file are not those on the disk.
  if (reader.GetFile().GetHeader().GetDataSetTransferSyntax().IsEncoded())
  {
    return;
  }
  gdcm::Reader header;
  header.SetFileName(path.string().c_str());
  header.ReadUpToTag(pixelData, { pixelData });
  const gdcm::DataElement & pixels = elements.GetDataElement(pixelData);
  const auto *              fragments = pixels.GetSequenceOfFragments();
  const std::uintmax_t      expected =
    header.GetStreamCurrentPosition() + (fragments != nullptr ? fragments->ComputeLength() : pixels.GetVL());
  if (const std::uintmax_t bytes = fs::file_size(path); bytes < expected)
  {
    throw Truncated(path, bytes, expected);
  }
}

struct DicomSlice : Slice
{
  std::string description;
  long        number;
  std::string uid;

  [[nodiscard]] const Vector3 &
  Position() const
  {
    return file.layout.geometry.origin;
  }
};

DicomSlice
OpenSlice(const fs::path & path)
{
  const auto io = itk::GDCMImageIO::New();
  ImageFile  file = OpenWithITK(path, io);
  file.layout.geometry.unit = 1;
  const auto entry = [&io](const char * tag) {
    std::string value;
    itk::ExposeMetaData(io->GetMetaDataDictionary(), tag, value);
    return value.erase(value.find_last_not_of(' ') + 1);
  };
  return {
    { path, file }, entry("0008|103e"), std::strtol(entry("0020|0013").c_str(), nullptr, 10), entry("0008|0018")
  };
}

/** The files of each series. */
std::vector<Paths>
SeriesIn(const fs::path & folder, const Paths & files)
{
  std::vector<Paths> all;
  std::string        printed;
  const auto         scan = [&] {
    bool anyUnknown = false;
    for (const fs::path & file : files)
    {
      const Format * format = FormatOfExisting(file);
      anyUnknown = anyUnknown || format == nullptr || format->open == OpenDicom;
      if (format != nullptr && format->open == OpenDicom)
      {
        RequireWhole(file);
      }
    }
    if (!anyUnknown)
    {
      return;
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
  };
  Capture(scan, printed);
  return all;
}

const Paths &
Choose(const std::vector<Paths> & all, unsigned int series, const fs::path & folder)
{
  if (series == 0 ? all.size() == 1 : series <= all.size())
  {
    return all[series == 0 ? 0 : series - 1];
  }
  std::string message =
    Quoted(folder) + " holds " + std::to_string(all.size()) + " DICOM series. Choose with --series:";
  for (std::size_t i = 0; i < all.size(); ++i)
  {
    message += ' ' + std::to_string(i + 1) + " = \"" + OpenSlice(all[i].front()).description + "\" (" +
               std::to_string(all[i].size()) + " files)" + (i + 1 < all.size() ? ',' : '.');
  }
  throw Failure(message);
}

/** By position, and by instance number where a time series has several slices there. Returns how many it has. */
std::size_t
Order(std::vector<DicomSlice> & slices, const fs::path & folder)
{
  const Vector3 normal = slices.front().file.layout.geometry.direction.get_column(2);
  const auto    key = [&](const DicomSlice & slice) {
    return std::pair(dot_product(slice.Position(), normal), slice.number);
  };
  std::sort(slices.begin(), slices.end(), [&](const auto & a, const auto & b) { return key(a) < key(b); });
  const auto volumes = static_cast<std::size_t>(std::count_if(
    slices.begin(), slices.end(), [&](const DicomSlice & slice) { return slice.Position() == slices[0].Position(); }));
  for (std::size_t i = 1; i < slices.size(); ++i)
  {
    const bool repeats = slices[i].Position() == slices[i - 1].Position();
    if (repeats != (i % volumes != 0) || slices.size() % volumes != 0 ||
        (repeats && (slices[i].number == slices[i - 1].number || slices[i].uid == slices[i - 1].uid)))
    {
      throw Failure(Quoted(folder) + " holds copies, or an incomplete time series: several of its slices lie at one " +
                    "position, and they do not add up to whole, numbered volumes.");
    }
  }
  return volumes;
}

/** Takes the third axis from the positions of a volume's slices, which also keeps a tilted gantry's shear. */
void
Place(const std::vector<Slice> & slices, Geometry & geometry, const fs::path & folder)
{
  const std::size_t count = geometry.size[2];
  const auto        position = [&](std::size_t i) { return slices[i].file.layout.geometry.origin; };
  const Vector3     step = (position(count - 1) - position(0)) / static_cast<double>(count - 1);
  // Positions are decimal strings, often rounded to 0.1 mm.
  constexpr double Tolerance = 0.2;
  std::size_t      worst = 1;
  const auto       misfit = [&](std::size_t i) { return (position(i) - position(i - 1) - step).magnitude(); };
  for (std::size_t i = 2; i < count; ++i)
  {
    worst = misfit(i) > misfit(worst) ? i : worst;
  }
  if (misfit(worst) > Tolerance * step.magnitude())
  {
    throw Failure("The slices in " + Quoted(folder) +
                  " are unevenly spaced, or one is missing: " + Quoted(slices[worst].path.filename()) + " lies " +
                  Text((position(worst) - position(worst - 1)).magnitude()) +
                  " mm from the one before, and the mean is " + Text(step.magnitude()) + " mm.");
  }
  const Vector3 normal = geometry.direction.get_column(2);
  geometry.SetStep(2, step);
  // Under a tenth of a degree is the rounding of the positions.
  if (constexpr double LeastTilt = 2e-3; (geometry.direction.get_column(2) - normal).magnitude() <= LeastTilt)
  {
    geometry.direction.set_column(2, normal);
  }
}
} // namespace

ImageFile
OpenDicom(const fs::path & path)
{
  std::string printed;
  Capture([&] { RequireWhole(path); }, printed);
  return OpenSlice(path).file;
}

std::optional<ImageFile>
OpenDicomSeries(const fs::path & folder, const Paths & files, unsigned int series)
{
  const std::vector<Paths> all = SeriesIn(folder, files);
  if (all.empty())
  {
    return std::nullopt;
  }
  std::vector<DicomSlice> byPosition;
  for (const fs::path & path : Choose(all, series, folder))
  {
    byPosition.push_back(OpenSlice(path));
  }
  const std::size_t  volumes = Order(byPosition, folder);
  const std::size_t  depth = byPosition.size() / volumes;
  std::vector<Slice> slices;
  for (std::size_t i = 0; i < byPosition.size(); ++i)
  {
    slices.push_back(byPosition[i % depth * volumes + i / depth]); // NOLINT(performance-inefficient-vector-operation)
  }
  ImageFile stack = Stack(slices, volumes);
  if (depth > 1)
  {
    Place(slices, stack.layout.geometry, folder);
  }
  return stack;
}
} // namespace cli
