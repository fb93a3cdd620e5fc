// SPDX-License-Identifier: Apache-2.0
#include "files/Formats.h"

#include "itk_zlib.h"
#include "nifti1_io.h"

#include <algorithm>
#include <cstring>

// The NIfTI library is used directly. ITK's reader overruns its buffer on scaled vectors, turns NaN into 0, drops a
// shear, fills up a truncated file, and takes the pixels of "a.nii.gz" from an "a.nii" beside it.
namespace cli
{
namespace
{
using Header = std::shared_ptr<nifti_image>;

constexpr struct Type
{
  int          code;
  unsigned int bytes;
  bool         isReal;
  bool         isSigned;
  unsigned int colours = 1;
} Types[] = { { DT_UINT8, 1, false, false }, { DT_INT8, 1, false, true },      { DT_UINT16, 2, false, false },
              { DT_INT16, 2, false, true },  { DT_UINT32, 4, false, false },   { DT_INT32, 4, false, true },
              { DT_FLOAT32, 4, true, true }, { DT_FLOAT64, 8, true, true },    { DT_UINT64, 8, false, false },
              { DT_INT64, 8, false, true },  { DT_RGB24, 1, false, false, 3 }, { DT_RGBA32, 1, false, false, 4 } };

constexpr std::pair<int, double> LengthUnits[] = { { NIFTI_UNITS_METER, 1e3 },
                                                   { NIFTI_UNITS_MM, 1 },
                                                   { NIFTI_UNITS_MICRON, 1e-3 } };

/** Its own inverse. */
Matrix3
FromRAS()
{
  return Diagonal(-1, -1, 1);
}

/** NIfTI keeps the lower triangle of a tensor, and ITK the upper. This too is its own inverse. */
unsigned int
StoredComponent(const PixelFormat & pixel, unsigned int c)
{
  return pixel.kind == PixelKind::Tensor && pixel.components == 6 && (c == 2 || c == 3) ? 5 - c : c;
}

/** Plain or compressed, whatever its name. */
class Stream
{
public:
  explicit Stream(const fs::path & path)
    : m_Path(path)
    , m_File(gzopen(path.string().c_str(), "rb"), gzclose)
  {
    if (!m_File)
    {
      throw Unreadable(path, std::strerror(errno));
    }
  }

  /** Up to the end of the file. With no buffer the bytes are skipped. */
  std::size_t
  Read(void * buffer, std::size_t bytes)
  {
    std::vector<char> skipped(buffer == nullptr ? 1 << 16 : 0);
    const std::size_t most = buffer == nullptr ? skipped.size() : std::size_t{ 1 } << 30;
    std::size_t       total = 0;
    for (int count = 1; total < bytes && count > 0; total += count)
    {
      char * target = buffer == nullptr ? skipped.data() : static_cast<char *>(buffer) + total;
      count = gzread(m_File.get(), target, static_cast<unsigned int>(std::min(most, bytes - total)));
      int error = Z_OK;
      gzerror(m_File.get(), &error);
      if (error != Z_OK)
      {
        throw error == Z_ERRNO ? Unreadable(m_Path, std::strerror(errno)) : Damaged(m_Path, "it does not decompress");
      }
    }
    return total;
  }

private:
  fs::path                                      m_Path;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> m_File;
};

Header
ReadHeader(const fs::path & path)
{
  nifti_1_header    stored{};
  const std::size_t bytes = Stream(path).Read(&stored, sizeof(stored));
  int               swapped = stored.sizeof_hdr;
  nifti_swap_4bytes(1, &swapped);
  const auto hasLength = [&](int length) { return stored.sizeof_hdr == length || swapped == length; };
  if (constexpr int Nifti2Length = 540; hasLength(Nifti2Length))
  {
    throw Unreadable(path, "it is NIfTI-2, and only NIfTI-1 is read");
  }
  if (bytes < sizeof(stored))
  {
    throw Damaged(path, "it is shorter than a NIfTI header");
  }
  if (!hasLength(sizeof(stored)))
  {
    throw Unreadable(path, "it is not a NIfTI file, whatever its extension says");
  }
  nifti_image * header = nullptr;
  std::string   printed;
  Capture([&] { header = nifti_convert_nhdr2nim(stored, nullptr); }, printed);
  if (header == nullptr)
  {
    throw Unreadable(path, "the NIfTI library refuses its header: " + printed.substr(0, printed.find('\n')));
  }
  // The library knows a single file by its name, which it was not given.
  header->nifti_type = NIFTI_VERSION(stored) == 0 ? NIFTI_FTYPE_ANALYZE
                       : NIFTI_ONEFILE(stored)    ? NIFTI_FTYPE_NIFTI1_1
                                                  : NIFTI_FTYPE_NIFTI1_2;
  return { header, nifti_image_free };
}

/** The other file of a pair, or nothing. */
fs::path
Found(char * name)
{
  const std::unique_ptr<char, decltype(&std::free)> owner(name, std::free);
  return name != nullptr ? name : "";
}

void
Place(Geometry & geometry, const mat44 & transform)
{
  const Vector3 pixdim = geometry.spacing;
  const auto    column = [&](unsigned int j) {
    return FromRAS() * Vector3(transform.m[0][j], transform.m[1][j], transform.m[2][j]);
  };
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    geometry.SetStep(axis, column(axis));
    // The same length, but without the rounding of three floats.
    if (constexpr double Tolerance = 1e-4; std::abs(geometry.spacing[axis] / pixdim[axis] - 1) < Tolerance)
    {
      geometry.spacing[axis] = pixdim[axis];
    }
  }
  geometry.origin = column(3);
  geometry.isAnatomical = true;
}

void
SetGeometry(Geometry & geometry, const nifti_image & header)
{
  const Vector3 pixdim(header.dx, header.dy, header.ndim > 2 ? header.dz : 1);
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    geometry.SetStep(axis, geometry.direction.get_column(axis) * pixdim[axis]);
  }
  Geometry bySform = geometry;
  Place(bySform, header.sto_xyz);
  // ITK's choice, but for a shear, which only the sform can hold.
  if (header.sform_code > 0 &&
      (header.qform_code <= 0 || header.sform_code == NIFTI_XFORM_SCANNER_ANAT || bySform.IsSheared()))
  {
    geometry = bySform;
  }
  else if (header.qform_code > 0)
  {
    Place(geometry, header.qto_xyz);
  }
  for (const auto & [code, unit] : LengthUnits)
  {
    geometry.unit = header.xyz_units == code ? unit : geometry.unit;
  }
  // Components follow a third axis, also where the image has none.
  if (geometry.size[2] == 1 && (header.ndim == 2 || header.ndim > 4) && geometry.origin[2] == 0 &&
      geometry.direction(2, 0) == 0 && geometry.direction(2, 1) == 0)
  {
    geometry.dimension = 2;
    geometry.spacing[2] = 1;
    geometry.direction.set_column(2, Vector3(0, 0, 1));
  }
}

const Type &
TypeOf(const nifti_image & header, const fs::path & path)
{
  const auto * type =
    std::find_if(std::begin(Types), std::end(Types), [&](const Type & own) { return own.code == header.datatype; });
  if (type == std::end(Types))
  {
    throw Unreadable(path, std::string("no filter takes pixels of ") + nifti_datatype_string(header.datatype));
  }
  return *type;
}

Raster
ReadPixels(const fs::path & path, const nifti_image & header, const Type & type, const Layout & layout)
{
  Raster            stored = Raster::Allocate(layout);
  const std::size_t offset =
    std::max<int>(header.iname_offset, header.nifti_type == NIFTI_FTYPE_NIFTI1_1 ? sizeof(nifti_1_header) : 0);
  Stream      stream(path);
  std::size_t bytes = stream.Read(nullptr, offset);
  // zlib misses a short trailer behind a large read that ends with the last pixel.
  bytes += stream.Read(stored.Data(), stored.Bytes() - 1);
  bytes += stream.Read(stored.Data() + stored.Bytes() - 1, 1);
  if (bytes < offset + stored.Bytes())
  {
    throw Truncated(path, bytes, offset + stored.Bytes());
  }
  // On to the checksum.
  stream.Read(nullptr, SIZE_MAX);
  if (header.byteorder != nifti_short_order() && type.bytes > 1)
  {
    nifti_swap_Nbytes(stored.ValueCount(), static_cast<int>(type.bytes), stored.Data());
  }
  if (type.bytes == sizeof(double) && !type.isReal)
  {
    ConvertWideIntegers(stored, type.isSigned);
  }
  if (type.colours > 1)
  {
    return stored;
  }
  Strides strides = Strides::Of({ layout.geometry, {} });
  strides.components.resize(layout.pixel.components);
  for (unsigned int c = 0; c < layout.pixel.components; ++c)
  {
    strides.components[c] = StoredComponent(layout.pixel, c) * layout.series.count * layout.geometry.PixelCount();
  }
  return Gather(stored.pixels, layout, strides);
}
} // namespace

ImageFile
OpenNifti(const fs::path & path)
{
  const std::string extension = FormatOf(path)->extension;
  const bool        namesPixels = extension.rfind(".img", 0) == 0;
  const fs::path    headerPath = namesPixels ? Found(nifti_findhdrname(path.string().c_str())) : path;
  if (headerPath.empty())
  {
    throw Unreadable(path, "it has no .hdr file beside it");
  }
  const Header header = ReadHeader(headerPath);
  fs::path     dataPath = path;
  if (header->nifti_type != NIFTI_FTYPE_NIFTI1_1 && extension.rfind(".hdr", 0) == 0)
  {
    dataPath = Found(nifti_findimgname(path.string().c_str(), header->nifti_type));
    if (dataPath.empty() || FormatOf(dataPath)->write != nullptr)
    {
      throw Unreadable(path, "its pixels, " + Quoted(fs::path(path).replace_extension(".img")) + ", are missing");
    }
  }

  const Type & type = TypeOf(*header, path);
  const auto length = [&](int axis) { return static_cast<std::size_t>(axis <= header->ndim ? header->dim[axis] : 1); };
  Layout     stored{ {}, { StoredType(path, type.bytes, type.isReal, type.isSigned) } };
  SetLengths(stored, { length(1), length(2), length(3), length(4) }, path);
  if (header->ndim < 2 || length(6) * length(7) > 1 || (type.colours > 1 && length(5) > 1))
  {
    throw Unreadable(path, "it is not a 2D or 3D image, nor a series of them");
  }
  SetGeometry(stored.geometry, *header);
  const double seconds = header->time_units == NIFTI_UNITS_MSEC   ? 1e-3
                         : header->time_units == NIFTI_UNITS_USEC ? 1e-6
                                                                  : 1;
  stored.series.step = header->dt > 0 ? header->dt * seconds : 1;
  stored.pixel.components = type.colours * length(5);
  if (stored.pixel.components > 1)
  {
    stored.pixel.kind = type.colours > 1 || header->intent_code == NIFTI_INTENT_RGB_VECTOR ? PixelKind::Colour
                        : header->intent_code == NIFTI_INTENT_SYMMATRIX                    ? PixelKind::Tensor
                                                                                           : PixelKind::Vector;
  }

  Layout        layout = stored;
  const bool    hasSlope = header->nifti_type != NIFTI_FTYPE_ANALYZE && header->scl_slope != 0 && type.colours == 1;
  const Scaling scaling = hasSlope ? Scaling{ header->scl_slope, header->scl_inter } : Scaling{};
  if ((scaling.slope != 1 || scaling.intercept != 0) && !type.isReal)
  {
    layout.pixel.type = type.bytes > 2 ? cuda::ScalarTypeOf<double> : cuda::ScalarTypeOf<float>;
  }
  ImageFile file{ layout,
                  [=] { return Convert(ReadPixels(dataPath, *header, type, stored), layout.pixel.type, scaling); },
                  { headerPath, dataPath } };
  // ITK, ANTs and this program write their own axes under the intent of plain vectors.
  file.frame = header->intent_code == NIFTI_INTENT_DISPVECT ? FromRAS() : file.frame;
  file.workingUnit = 1;
  return file;
}

std::string
ShortfallOfNifti(const Layout & layout)
{
  constexpr std::size_t LongestAxis = 32767;
  const auto &          size = layout.geometry.size;
  if (std::max({ size[0], size[1], size[2], layout.series.count }) > LongestAxis)
  {
    return "an axis of over " + std::to_string(LongestAxis) + " pixels";
  }
  // The format could, but ITK would not read it.
  return layout.geometry.IsSheared() ? "axes that are not at right angles" : "";
}

void
WriteNifti(const Raster & raster, const Destination & destination)
{
  const Geometry &    geometry = raster.layout.geometry;
  const PixelFormat & pixel = raster.layout.pixel;
  const Series &      series = raster.layout.series;
  const auto *        type = std::find_if(std::begin(Types), std::end(Types), [&](const Type & own) {
    return StoredType({}, own.bytes, own.isReal, own.isSigned) == pixel.type;
  });
  const int           lengths[8] = { static_cast<int>(pixel.components > 1 ? 5
                                                      : series.count > 1   ? 4
                                                                           : geometry.dimension),
                                     static_cast<int>(geometry.size[0]),
                                     static_cast<int>(geometry.size[1]),
                                     static_cast<int>(geometry.size[2]),
                                     static_cast<int>(series.count),
                                     static_cast<int>(pixel.components),
                                     1,
                                     1 };
  const std::unique_ptr<nifti_1_header, decltype(&std::free)> header(nifti_make_new_header(lengths, type->code),
                                                                     std::free);
  std::copy_n(lengths, std::size(lengths), header->dim);
  std::fill_n(header->pixdim, std::size(header->pixdim), 1.0F);
  header->pixdim[4] = static_cast<float>(series.step);
  header->scl_slope = 1;
  header->xyzt_units = geometry.unit == 0 ? NIFTI_UNITS_MM : NIFTI_UNITS_UNKNOWN;
  for (const auto & [code, unit] : LengthUnits)
  {
    header->xyzt_units = geometry.unit == unit ? static_cast<char>(code) : header->xyzt_units;
  }
  header->xyzt_units |= NIFTI_UNITS_SEC;
  if (pixel.components > 1)
  {
    header->intent_code = pixel.kind == PixelKind::Tensor ? NIFTI_INTENT_SYMMATRIX : NIFTI_INTENT_VECTOR;
    header->intent_p1 = pixel.kind == PixelKind::Tensor ? (pixel.components == 3 ? 2.0F : 3.0F) : 0.0F;
  }

  const Matrix3 direction = FromRAS() * geometry.direction;
  const Vector3 origin = FromRAS() * geometry.origin;
  float * const rows[] = { header->srow_x, header->srow_y, header->srow_z };
  mat44         rigid{};
  for (unsigned int row = 0; row < 3; ++row)
  {
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      rigid.m[row][axis] = static_cast<float>(direction(row, axis));
      rows[row][axis] = static_cast<float>(direction(row, axis) * geometry.spacing[axis]);
    }
    rigid.m[row][3] = rows[row][3] = static_cast<float>(origin[row]);
    header->pixdim[row + 1] = static_cast<float>(geometry.spacing[row]);
  }
  nifti_mat44_to_quatern(rigid,
                         &header->quatern_b,
                         &header->quatern_c,
                         &header->quatern_d,
                         &header->qoffset_x,
                         &header->qoffset_y,
                         &header->qoffset_z,
                         nullptr,
                         nullptr,
                         nullptr,
                         &header->pixdim[0]);
  header->qform_code = header->sform_code = NIFTI_XFORM_SCANNER_ANAT;

  const std::string noExtensions(sizeof(nifti1_extender), '\0');
  header->vox_offset = static_cast<float>(sizeof(*header) + noExtensions.size());
  Blocks blocks{ Block(std::string(reinterpret_cast<const char *>(header.get()), sizeof(*header)) + noExtensions) };
  for (unsigned int c = 0; c < pixel.components; ++c)
  {
    blocks.emplace_back(ExtractComponent(raster, StoredComponent(pixel, c)));
  }
  WriteBlocks(
    destination.isCompressed ? Deflate(blocks, Wrapper::Gzip, pixel) : blocks, destination.file, destination.shown);
}
} // namespace cli
