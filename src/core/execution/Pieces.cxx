// SPDX-License-Identifier: Apache-2.0
#include "core/execution/Pieces.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

namespace itk::CudaFeatures::detail
{
namespace
{
/** A cut leaves at least this many radii, unless memory is short. */
constexpr std::int64_t PreferredRadii = 8;
/** Short rows are slow to copy. */
constexpr std::int64_t PreferredRow = 1024;
constexpr std::int64_t ShortRow = 32;

std::int64_t
Halved(const PieceRules & rules, const Extent & size, unsigned int axis)
{
  return RoundUp(DivideUp<std::int64_t>(size[axis], 2), rules.grain[axis]);
}

/** The outermost axis that can be halved and keep `least`. */
std::optional<unsigned int>
AxisToCut(const PieceRules & rules, const Extent & size, const Extent & least)
{
  for (const unsigned int axis : { 2U, 1U, 0U })
  {
    if (rules.canCut[axis] && size[axis] > rules.grain[axis] && Halved(rules, size, axis) >= least[axis])
    {
      return axis;
    }
  }
  return std::nullopt;
}

/** Halves whichever axis saves most. A cut that saves little multiplies the transfers, so only the budget forces one.
 */
Extent
CutByFootprints(const PieceRules & rules, std::size_t targetBytes, std::size_t budgetBytes)
{
  constexpr double WorthwhileShare = 0.6;
  // Longer runs of memory are quicker to copy, so an inner axis must save more.
  constexpr Vec<double, 3> Handicap{ 1.1, 1.02, 1 };
  Extent                   size = rules.size;
  for (std::size_t bytes = rules.bytes(size); bytes > targetBytes; bytes = rules.bytes(size))
  {
    Extent best = size;
    double leastCost = HUGE_VAL;
    for (const unsigned int axis : { 2U, 1U, 0U })
    {
      Extent cut = size;
      cut[axis] = Halved(rules, size, axis);
      const double cost = Handicap[axis] * static_cast<double>(rules.bytes(cut));
      if (rules.canCut[axis] && cut[axis] < size[axis] && cost < leastCost)
      {
        best = cut;
        leastCost = cost;
      }
    }
    if (bytes <= budgetBytes && leastCost > WorthwhileShare * static_cast<double>(bytes))
    {
      break;
    }
    if (best == size)
    {
      throw OutOfMemoryError(bytes, budgetBytes);
    }
    size = best;
  }
  return size;
}

/** Calls `visit(start, length)` for the parts of a range that wraps around an axis of `size`. */
template <typename TVisit>
void
ForEachPart(std::int64_t start, std::int64_t length, std::int64_t size, const TVisit & visit)
{
  for (std::int64_t done = 0; done < length;)
  {
    const std::int64_t first = ResolveIndex(start + done, size, BoundaryKind::Periodic);
    const std::int64_t count = std::min(length - done, size - first);
    visit(first, count);
    done += count;
  }
}

void
AppendRun(std::vector<Strip> & strips, std::size_t offset, std::size_t bytes)
{
  if (!strips.empty())
  {
    Strip & last = strips.back();
    if (last.count == 1 && last.offset + last.bytes == offset)
    {
      last.bytes += bytes;
      last.pitch = last.bytes;
      return;
    }
    if (last.bytes == bytes &&
        (last.count == 1 ? offset > last.offset + bytes : offset == last.offset + last.count * last.pitch))
    {
      last.pitch = (offset - last.offset) / last.count;
      ++last.count;
      return;
    }
  }
  strips.push_back({ offset, bytes, bytes, 1 });
}
} // namespace

Extent
ChoosePieceSize(const PieceRules & rules, std::size_t targetBytes, std::size_t budgetBytes)
{
  if (rules.hasFootprints)
  {
    return CutByFootprints(rules, std::min(targetBytes, budgetBytes), budgetBytes);
  }
  Extent     size = rules.size;
  const auto cutUntil = [&](std::size_t bytes, const Extent & least) {
    while (rules.bytes(size) > bytes)
    {
      const auto axis = AxisToCut(rules, size, least);
      if (!axis)
      {
        return false;
      }
      size[*axis] = Halved(rules, size, *axis);
    }
    return true;
  };
  const Extent & radius = rules.radius;
  cutUntil(
    std::min(targetBytes, budgetBytes),
    { std::max(PreferredRow, PreferredRadii * radius[0]), PreferredRadii * radius[1], PreferredRadii * radius[2] });
  if (!cutUntil(budgetBytes, { ShortRow, radius[1], radius[2] }) && !cutUntil(budgetBytes, { 1, 1, 1 }))
  {
    throw OutOfMemoryError(rules.bytes(size), budgetBytes);
  }
  return size;
}

std::vector<Box>
CutIntoPieces(const Box & region, const Extent & pieceSize)
{
  std::vector<Box> pieces;
  for (std::int64_t x = region.start[0]; x < region.End(0); x += pieceSize[0])
  {
    for (std::int64_t y = region.start[1]; y < region.End(1); y += pieceSize[1])
    {
      for (std::int64_t z = region.start[2]; z < region.End(2); z += pieceSize[2])
      {
        pieces.push_back({ { x, y, z },
                           { std::min(pieceSize[0], region.End(0) - x),
                             std::min(pieceSize[1], region.End(1) - y),
                             std::min(pieceSize[2], region.End(2) - z) } });
      }
    }
  }
  return pieces;
}

Box
InputFor(const Box & piece, const Extent & radius, const Vec<bool, 3> & periodic, const Box & buffer)
{
  Box input = buffer;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    std::int64_t begin = piece.start[axis] - radius[axis];
    std::int64_t end = piece.End(axis) + radius[axis];
    if (!periodic[axis])
    {
      begin = std::max(begin, buffer.start[axis]);
      end = std::min(end, buffer.End(axis));
    }
    // Given the whole axis, the kernel wraps around by itself.
    if (end - begin < buffer.size[axis])
    {
      input.start[axis] = begin;
      input.size[axis] = end - begin;
    }
  }
  return input;
}

std::vector<Strip>
StripsOf(const Box & box, const Box & buffer, std::size_t pixelBytes)
{
  const Box          part = box.RelativeTo(buffer.start);
  const Extent &     size = buffer.size;
  std::vector<Strip> strips;
  const auto         append = [&](std::int64_t x, std::int64_t y, std::int64_t z, std::int64_t pixels) {
    AppendRun(strips,
              static_cast<std::size_t>(x + size[0] * (y + size[1] * z)) * pixelBytes,
              static_cast<std::size_t>(pixels) * pixelBytes);
  };
  for (std::int64_t k = 0; k < part.size[2]; ++k)
  {
    const std::int64_t z = ResolveIndex(part.start[2] + k, size[2], BoundaryKind::Periodic);
    ForEachPart(part.start[1], part.size[1], size[1], [&](std::int64_t firstRow, std::int64_t rows) {
      if (part.start[0] == 0 && part.size[0] == size[0])
      {
        append(0, firstRow, z, rows * size[0]);
        return;
      }
      for (std::int64_t y = firstRow; y < firstRow + rows; ++y)
      {
        ForEachPart(
          part.start[0], part.size[0], size[0], [&](std::int64_t x, std::int64_t pixels) { append(x, y, z, pixels); });
      }
    });
  }
  return strips;
}

template <typename TCopy>
void
StripCursor::Advance(std::size_t bytes, const TCopy & copy)
{
  for (std::size_t done = 0; done < bytes;)
  {
    const std::size_t count = std::min(bytes - done, m_Strip->bytes - m_DoneInRun);
    copy(m_Strip->offset + m_Run * m_Strip->pitch + m_DoneInRun, done, count);
    done += count;
    m_DoneInRun += count;
    if (m_DoneInRun == m_Strip->bytes)
    {
      m_DoneInRun = 0;
      if (++m_Run == m_Strip->count)
      {
        m_Run = 0;
        ++m_Strip;
      }
    }
  }
}

void
StripCursor::Gather(const void * volume, void * compact, std::size_t bytes)
{
  Advance(bytes, [=](std::size_t inVolume, std::size_t inCompact, std::size_t count) {
    std::memcpy(static_cast<char *>(compact) + inCompact, static_cast<const char *>(volume) + inVolume, count);
  });
}

void
StripCursor::Scatter(const void * compact, void * volume, std::size_t bytes)
{
  Advance(bytes, [=](std::size_t inVolume, std::size_t inCompact, std::size_t count) {
    std::memcpy(static_cast<char *>(volume) + inVolume, static_cast<const char *>(compact) + inCompact, count);
  });
}
} // namespace itk::CudaFeatures::detail
