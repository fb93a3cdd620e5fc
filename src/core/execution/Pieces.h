// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Pieces_h
#define CudaImageFeatures_src_Pieces_h

#include "CudaImageFeatures/Error.h"
#include "CudaImageFeatures/Geometry.h"

#include <functional>
#include <vector>

// How a volume is cut into pieces that travel to the GPU and back on their own.
namespace itk::CudaFeatures::detail
{
struct PieceRules
{
  Extent       size;
  Extent       radius;
  Vec<bool, 3> canCut;
  /** The device memory that a piece of a given size needs. */
  std::function<std::size_t(const Extent &)> bytes;
  /** A cut leaves a multiple of this. */
  Extent grain{ 1, 1, 1 };
  /** Whether a piece reads a box whose shape is not its own, so that only `bytes` can tell which cut is best. */
  bool hasFootprints = false;
};

/** The size of a piece: about `targetBytes` where the halo stays a small share, and never above `budgetBytes`.
 * \throws OutOfMemoryError when not even the smallest piece fits. */
CudaImageFeatures_EXPORT Extent
ChoosePieceSize(const PieceRules & rules, std::size_t targetBytes, std::size_t budgetBytes);

/** Pieces in an order in which neighbours in the list lie far apart in memory, so that threads fault in different
 * pages. */
CudaImageFeatures_EXPORT std::vector<Box>
                         CutIntoPieces(const Box & region, const Extent & pieceSize);

/** What must be read from `buffer` to compute `piece`. On a periodic axis it may reach outside, and wraps around. */
CudaImageFeatures_EXPORT Box
InputFor(const Box & piece, const Extent & radius, const Vec<bool, 3> & periodic, const Box & buffer);

/** `count` runs of `bytes` bytes, `pitch` apart. */
struct Strip
{
  std::size_t offset;
  std::size_t bytes;
  std::size_t pitch;
  std::size_t count;
};

/** Where the pixels of `box` lie in the memory of `buffer`, in the order of a compact copy. */
CudaImageFeatures_EXPORT std::vector<Strip>
                         StripsOf(const Box & box, const Box & buffer, std::size_t pixelBytes);

/** Walks through strips a stretch at a time. */
class CudaImageFeatures_EXPORT StripCursor
{
public:
  explicit StripCursor(const std::vector<Strip> & strips)
    : m_Strip(strips.data())
  {}

  /** Copies the next `bytes` from the strips of `volume` to `compact`. */
  void
  Gather(const void * volume, void * compact, std::size_t bytes);

  /** Copies the next `bytes` from `compact` to the strips of `volume`. */
  void
  Scatter(const void * compact, void * volume, std::size_t bytes);

private:
  template <typename TCopy>
  void
  Advance(std::size_t bytes, const TCopy & copy);

  const Strip * m_Strip;
  std::size_t   m_Run = 0;
  std::size_t   m_DoneInRun = 0;
};
} // namespace itk::CudaFeatures::detail

#endif
