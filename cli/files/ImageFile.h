// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_ImageFile_h
#define CudaImageFeatures_cli_ImageFile_h

#include "Messages.h"
#include "Raster.h"

#include <optional>

namespace cli
{
namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/** A file, or a folder of slices, with its header read. Unlike ImageFileReader it drops no volume or precision. */
struct ImageFile
{
  Layout                  layout;
  std::function<Raster()> read;

  /** Where a detached header keeps its pixels. */
  Paths dataFiles{};
  /** Turns the components of its vectors into ITK's axes. */
  Matrix3 frame = Diagonal(1, 1, 1);
  /** The unit in which lengths are given to the filters, where that is not the geometry's own. */
  double workingUnit = 0;
  /** Whether the series may as well be the components of a tensor, as a list in NRRD may. */
  bool seriesIsList = false;
  /** A picture has a size of pixel, but says nothing of the next slice. */
  bool knowsSliceDistance = true;
};

/** `cause` is in lower case, with no full stop. */
Failure
Unreadable(const fs::path & path, const std::string & cause);

/** Only for what no valid file does. */
Failure
Damaged(const fs::path & path, const std::string & cause);

Failure
Truncated(const fs::path & path, std::uintmax_t bytes, std::uintmax_t expected);

Failure
Unwritable(const fs::path & path, const std::string & cause);

/** The type that holds such values. 64-bit integers get double, for ConvertWideIntegers. */
cuda::ScalarType
StoredType(const fs::path & path, std::size_t bytes, bool isReal, bool isSigned);

/** Sets the dimension, the size and the series from the lengths of a file's axes. */
void
SetLengths(Layout & layout, const std::vector<std::size_t> & lengths, const fs::path & path);

/** Throws for a file that is missing, closed or empty. */
void
RequireReadable(const fs::path & path);
} // namespace cli

#endif
