// SPDX-License-Identifier: Apache-2.0
#include "files/Formats.h"
#include "files/TextHeader.h"

#include "NrrdIO.h"
#include "vnl/vnl_cross.h"

#include <algorithm>
#include <cmath>
#include <fstream>

// NrrdIO is used directly. ITK's reader refuses an axis of time, leaves vectors in the file's axes, and does not tell
// where the pixels are; its writer compresses on one core.
namespace cli
{
namespace
{
using Header = std::shared_ptr<Nrrd>;
using State = std::shared_ptr<NrrdIoState>;

Header
NewHeader()
{
  return { nrrdNew(), nrrdNix };
}

State
NewState()
{
  return { nrrdIoStateNew(), nrrdIoStateNix };
}

/** The innermost of the library's errors, without its function's name. */
std::string
LastError()
{
  const std::unique_ptr<char, decltype(&std::free)> errors(biffGetDone(NRRD), std::free);
  std::string                                       text = errors.get();
  text.erase(text.find_last_not_of('\n') + 1);
  text.erase(0, text.rfind('\n') + 1);
  return text.substr(std::min(text.find(": ") + 2, text.size()));
}

bool
IsSigned(int type)
{
  return type != nrrdTypeUChar && type != nrrdTypeUShort && type != nrrdTypeUInt && type != nrrdTypeULLong;
}

bool
IsReal(int type)
{
  return type == nrrdTypeFloat || type == nrrdTypeDouble;
}

Failure
RefusedHeader(const fs::path & path, const std::vector<std::string> & lines, const std::string & error)
{
  if (lines.front().rfind("\xef\xbb\xbf", 0) == 0 || lines.front().rfind("\xff\xfe", 0) == 0)
  {
    return Unreadable(path, "it starts with a byte order mark. Save the header as plain ASCII or UTF-8 without one");
  }
  if (lines.front().rfind("NRRD", 0) != 0)
  {
    return Unreadable(path, "it is not a NRRD file, which starts with \"NRRD\"");
  }
  const auto padded = std::find_if(lines.begin(), lines.end(), [](const std::string & line) {
    return !line.empty() && line.front() != '#' && (line.back() == ' ' || line.back() == '\t');
  });
  if (padded != lines.end())
  {
    return Unreadable(path,
                      "NRRD allows no spaces at the ends of a header's lines, as in \"" + *padded + "\": " + error);
  }
  const bool isAttached = FormatOf(path)->dataExtension == nullptr;
  if (!isAttached && std::ifstream(path, std::ios::binary).seekg(-1, std::ios::end).get() != '\n')
  {
    return Unreadable(path, "the last line of its header has no line end, which NRRD needs");
  }
  return Unreadable(
    path,
    (isAttached && !lines.back().empty() ? "its header is truncated or malformed: " : "its header is malformed: ") +
      error);
}

Paths
DataFilesOf(const NrrdIoState & state, const fs::path & path)
{
  Paths files = state.dataFNFormat != nullptr ? FilesNumberedLike(path.parent_path(), state.dataFNFormat) : Paths{};
  for (unsigned int i = 0; i < state.dataFNArr->len; ++i)
  {
    files.push_back(path.parent_path() / state.dataFN[i]);
  }
  return files;
}

Matrix3
ToLPS(int space)
{
  const bool fromRight = space == nrrdSpaceRightAnteriorSuperior || space == nrrdSpaceRightAnteriorSuperiorTime;
  const bool fromLeft = space == nrrdSpaceLeftAnteriorSuperior || space == nrrdSpaceLeftAnteriorSuperiorTime;
  return Diagonal(fromRight ? -1 : 1, fromRight || fromLeft ? -1 : 1, 1);
}

/** One of the header's vectors in ITK's axes, and in the unit of the first. */
Vector3
InSpace(const Nrrd & header, const double * vector, bool isLength = true)
{
  const auto unit = [&](unsigned int i) {
    return UnitNamed(header.spaceUnits[i] != nullptr ? header.spaceUnits[i] : "");
  };
  Vector3 result(0, 0, 0);
  for (unsigned int i = 0; i < std::min(header.spaceDim, 3U); ++i)
  {
    result[i] = vector[i] * (isLength && unit(0) > 0 && unit(i) > 0 ? unit(i) / unit(0) : 1);
  }
  return ToLPS(header.space) * result;
}

void
SetGeometry(Geometry & geometry, const Nrrd & header, std::vector<unsigned int> axes)
{
  const char * unit = header.spaceDim > 0 ? header.spaceUnits[0] : header.axis[axes[0]].units;
  geometry.unit = UnitNamed(unit != nullptr ? unit : "");
  geometry.isAnatomical =
    header.space >= nrrdSpaceRightAnteriorSuperior && header.space <= nrrdSpaceLeftPosteriorSuperiorTime;
  for (unsigned int i = 0; i < axes.size(); ++i)
  {
    const NrrdAxisInfo & axis = header.axis[axes[i]];
    if (header.spaceDim > 0 && std::isfinite(axis.spaceDirection[0]))
    {
      geometry.SetStep(i, InSpace(header, axis.spaceDirection));
    }
    else if (std::isfinite(axis.spacing))
    {
      const double own = UnitNamed(axis.units != nullptr ? axis.units : "");
      const double scale = own > 0 && geometry.unit > 0 ? own / geometry.unit : 1;
      geometry.SetStep(i, geometry.direction.get_column(i) * axis.spacing * scale);
    }
  }
  if (header.spaceDim == 0)
  {
    if (Vector3 origin(0, 0, 0);
        nrrdOriginCalculate(&header, axes.data(), axes.size(), nrrdCenterCell, origin.data_block()) ==
        nrrdOriginStatusOkay)
    {
      geometry.origin = origin;
    }
  }
  else if (std::isfinite(header.spaceOrigin[0]))
  {
    geometry.origin = InSpace(header, header.spaceOrigin);
  }
  // A slice that has a place in 3D.
  if (axes.size() == 2 && header.spaceDim > 2)
  {
    geometry.dimension = 3;
    geometry.direction.set_column(
      2, vnl_cross_3d(geometry.direction.get_column(0), geometry.direction.get_column(1)).normalize());
  }
}

PixelKind
PixelKindOf(int kind)
{
  switch (kind)
  {
    case nrrdKind3Color:
    case nrrdKindRGBColor:
    case nrrdKind4Color:
    case nrrdKindRGBAColor:
      return PixelKind::Colour;
    case nrrdKindCovariantVector:
    case nrrdKind3Gradient:
      return PixelKind::Gradient;
    case nrrdKind2DSymMatrix:
    case nrrdKind2DMaskedSymMatrix:
    case nrrdKind3DSymMatrix:
    case nrrdKind3DMaskedSymMatrix:
      return PixelKind::Tensor;
    default:
      return PixelKind::Vector;
  }
}

/** Gives each axis of the file its role. */
Strides
Arrange(const Nrrd & header, ImageFile & file, const fs::path & path)
{
  Layout &   layout = file.layout;
  const bool hasDirections = std::any_of(header.axis, header.axis + header.dim, [&](const NrrdAxisInfo & axis) {
    return header.spaceDim > 0 && std::isfinite(axis.spaceDirection[0]);
  });
  std::vector<unsigned int> spatial;
  std::vector<std::size_t>  lengths;
  Strides                   strides{ { 0 }, {} };
  std::size_t               stride = 1;
  for (unsigned int i = 0; i < header.dim; stride *= header.axis[i++].size)
  {
    const NrrdAxisInfo & axis = header.axis[i];
    const bool           isDomain = axis.kind == nrrdKindUnknown || nrrdKindIsDomain(axis.kind) != 0;
    if (axis.kind == nrrdKindComplex)
    {
      throw Unreadable(path, "no filter takes complex numbers");
    }
    if (spatial.size() < 3 && isDomain && axis.kind != nrrdKindTime &&
        (!hasDirections || std::isfinite(axis.spaceDirection[0])))
    {
      strides.axes[spatial.size()] = stride;
      spatial.push_back(i);
      lengths.push_back(axis.size);
    }
    else if (axis.size > 1 && (isDomain || axis.kind == nrrdKindList) && layout.series.count == 1)
    {
      strides.axes[3] = stride;
      const double step = header.spaceDim > 3 ? axis.spaceDirection[3] : axis.spacing;
      layout.series = { axis.size, step > 0 ? step : 1 };
      file.seriesIsList = axis.kind == nrrdKindList;
    }
    else if (axis.size > 1 && !isDomain && layout.pixel.components == 1)
    {
      const bool hasMask = axis.kind == nrrdKind2DMaskedSymMatrix || axis.kind == nrrdKind3DMaskedSymMatrix;
      strides.components.clear();
      for (std::size_t c = hasMask ? 1 : 0; c < std::min<std::size_t>(axis.size, UINT16_MAX); ++c)
      {
        strides.components.push_back(c * stride);
      }
      layout.pixel = { layout.pixel.type,
                       static_cast<unsigned int>(axis.size - (hasMask ? 1 : 0)),
                       PixelKindOf(axis.kind) };
    }
    else if (axis.size > 1)
    {
      throw Unreadable(path, "it has more axes than x, y, z, a series and the components of a pixel");
    }
  }
  if (strides.components.size() != layout.pixel.components)
  {
    throw Unreadable(path, "its pixels have " + std::to_string(layout.pixel.components) + " components");
  }
  SetLengths(layout, lengths, path);
  SetGeometry(layout.geometry, header, spatial);
  return strides;
}
} // namespace

ImageFile
OpenNrrd(const fs::path & path)
{
  const auto lines = ReadHeaderLines(path, [](const std::string & line) { return line.empty(); });
  RefuseDecimalCommas(path, lines, { "sizes:", "spacings:", "axis mins:", "axis maxs:", "axismins:", "axismaxs:" });
  const Header header = NewHeader();
  const State  state = NewState();
  state->skipData = 1;
  if (nrrdLoad(header.get(), path.string().c_str(), state.get()) != 0)
  {
    const std::string error = LastError();
    RequireDataFiles(path, DataFilesOf(*state, path));
    throw RefusedHeader(path, lines, error);
  }

  if (state->encoding->available() == 0)
  {
    throw Unreadable(path, std::string("ITK's NRRD library lacks its encoding, ") + state->encoding->name);
  }
  ImageFile     file{ { {},
                        { StoredType(path, nrrdElementSize(header.get()), IsReal(header->type), IsSigned(header->type)) } },
                  nullptr,
                  DataFilesOf(*state, path) };
  const Strides strides = Arrange(*header, file, path);
  file.frame = ToLPS(header->space);
  for (unsigned int i = 0; i < std::min(header->spaceDim, 3U) && std::isfinite(header->measurementFrame[0][0]); ++i)
  {
    file.frame.set_column(i, InSpace(*header, header->measurementFrame[i], false));
  }
  file.read = [=, layout = file.layout] {
    // The library reads into a buffer that has the right size already.
    const Raster stored = Raster::Allocate({ { 2, { nrrdElementNumber(header.get()), 1, 1 } }, { layout.pixel.type } });
    const Header loaded = NewHeader();
    const std::size_t count = stored.ValueCount();
    nrrdWrap_nva(loaded.get(), stored.Data(), header->type, 1, &count);
    if (nrrdLoad(loaded.get(), path.string().c_str(), nullptr) != 0)
    {
      throw Damaged(path, LastError());
    }
    if (nrrdElementSize(header.get()) == sizeof(double) && !IsReal(header->type))
    {
      ConvertWideIntegers(stored, IsSigned(header->type));
    }
    return Gather(stored.pixels, layout, strides);
  };
  return file;
}

void
WriteNrrd(const Raster & raster, const Destination & destination)
{
  const auto & [geometry, pixel, series] = raster.layout;
  const unsigned int       first = pixel.components > 1 ? 1 : 0;
  std::vector<std::size_t> sizes(first, pixel.components);
  sizes.insert(sizes.end(), geometry.size.begin(), geometry.size.begin() + geometry.dimension);
  sizes.insert(sizes.end(), series.count > 1 ? 1 : 0, series.count);
  int type = nrrdTypeChar;
  while (nrrdTypeSize[type] != cuda::SizeOf(pixel.type) || IsReal(type) != pixel.IsReal() ||
         StoredType({}, nrrdTypeSize[type], IsReal(type), IsSigned(type)) != pixel.type)
  {
    ++type;
  }

  const Header header = NewHeader();
  nrrdWrap_nva(header.get(), raster.Data(), type, sizes.size(), sizes.data());
  geometry.dimension == 3 ? nrrdSpaceSet(header.get(), nrrdSpaceLeftPosteriorSuperior)
                          : nrrdSpaceDimensionSet(header.get(), geometry.dimension);
  const std::string unit = NameOfUnit(geometry.unit);
  for (unsigned int axis = 0; axis < geometry.dimension; ++axis)
  {
    header->axis[first + axis].kind = nrrdKindDomain;
    (geometry.direction.get_column(axis) * geometry.spacing[axis] + 0.0)
      .copy_out(header->axis[first + axis].spaceDirection);
    header->spaceOrigin[axis] = geometry.origin[axis];
    header->spaceUnits[axis] = unit.empty() ? nullptr : airStrdup(unit.c_str());
    if (pixel.inGridAxes && geometry.SpannedAxes() == geometry.dimension)
    {
      geometry.DualDirection().get_column(axis).copy_out(header->measurementFrame[axis]);
    }
  }
  if (first > 0)
  {
    header->axis[0].kind = pixel.kind == PixelKind::Gradient ? nrrdKindCovariantVector
                           : pixel.kind == PixelKind::Colour ? nrrdKindRGBColor
                           : pixel.kind != PixelKind::Tensor ? nrrdKindVector
                           : pixel.components == 3           ? nrrdKind2DSymMatrix
                                                             : nrrdKind3DSymMatrix;
  }
  if (series.count > 1)
  {
    // ITK and Slicer read a list, but no axis of time.
    header->axis[sizes.size() - 1].kind = nrrdKindList;
    header->axis[sizes.size() - 1].spacing = series.step;
  }

  const State state = NewState();
  state->format = nrrdFormatNRRD;
  state->encoding = destination.isCompressed ? nrrdEncodingGzip : nrrdEncodingRaw;
  char * text = nullptr;
  if (nrrdStringWrite(&text, header.get(), state.get()) != 0)
  {
    throw Unwritable(destination.shown, LastError());
  }
  const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
  const Blocks                                      pixels{ Block(raster) };
  WriteHeaderAndPixels(text + (destination.dataName.empty() ? "" : "data file: " + destination.dataName) + '\n',
                       destination.isCompressed ? Deflate(pixels, Wrapper::Gzip, pixel) : pixels,
                       destination);
}
} // namespace cli
