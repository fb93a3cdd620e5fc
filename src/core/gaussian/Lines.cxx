// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/Lines.h"

#include "core/gaussian/Schedule.h"

#include <algorithm>
#include <limits>

namespace itk::CudaFeatures::detail
{
namespace
{
using namespace GaussianTuning;

/** What the kernels keep in an int, with room to round it up to a whole tile. */
constexpr std::int64_t MostIndex = std::numeric_limits<int>::max() - (1 << 16);

int
CheckedIndex(std::int64_t index)
{
  if (index > MostIndex)
  {
    throw Error("The image has too many lines for a recursive Gaussian, or lines that are too long.");
  }
  return static_cast<int>(index);
}

constexpr int RealsOfStates = sizeof(States<float>) / sizeof(float);

int
RelayBytes(const RelayShape & relay, int realBytes)
{
  return relay.Slots() * (RealsOfStates + 1) * realBytes;
}
} // namespace

Lines
LinesAlong(unsigned int axis, const Extent & size, int components, bool padsGroups)
{
  const int length = CheckedIndex(size[axis]);
  const int segments = DivideUp(length, SegmentLength);
  const int spans = segments <= MostSegmentsOfLine ? 1 : DivideUp(segments, MostSegmentsOfSpan);
  const int columns = CheckedIndex((axis == 0 ? 1 : size[0]) * components);
  const int group = padsGroups && axis > 0 ? RoundUp(columns, SegmentLength) : columns;
  const int count = CheckedIndex(PixelCount(size) / length * components / columns * group);
  CheckedIndex(spans == 1 ? 0 : std::int64_t{ count } * spans * MostFields); // The carries.
  return { count, Divisor(group), columns, length, spans, DivideUp(segments, spans) };
}

Steps
StepsAlong(unsigned int axis, const Extent & size, int components)
{
  const Extent steps{ components, components * size[0], components * size[0] * size[1] };
  return { CheckedIndex(steps[axis]), steps[axis == 1 ? 2 : 1] };
}

TileShape
ColumnTile(const Lines & lines, const Policy & policy)
{
  const int  height = DivideUp(lines.segments, policy.segmentsOfThread);
  const auto bytesFor = [&](int width) {
    return width * height * policy.segmentsOfThread * RealsOfStates * policy.realBytes +
           RelayBytes({ width, lines.segments }, policy.realBytes);
  };
  int width = RoundUp(DivideUp(LeastThreads, height), LinesAcross);
  while (width * height > policy.mostThreads || bytesFor(width) > MostSharedBytes)
  {
    width = width > LinesAcross ? width - LinesAcross : width / 2;
  }
  width = std::min(width, lines.count);
  return { width, width * height, bytesFor(width) };
}

TileShape
RowTile(const Lines & lines, int fields, const Policy & policy)
{
  const auto threadsFor = [&](int height) { return RoundUp(height * lines.segments, WarpSize); };
  const auto busyShare = [&](int height) { return 1.0 * height * lines.segments / threadsFor(height); };
  const auto bytesFor = [&](int height) {
    return fields * FieldPitch(threadsFor(height)) * policy.realBytes +
           threadsFor(height) * static_cast<int>(sizeof(Reach)) +
           RelayBytes({ fields * height, lines.segments }, policy.realBytes);
  };
  // A Reach counts the elements of all the tile's rows in an int, with their padding.
  const int rowElements =
    CheckedIndex(std::int64_t{ lines.spans } * lines.segments * SegmentLength * lines.byGroup.divisor);
  const int mostHeight = static_cast<int>(MostIndex / rowElements);

  int best = 1;
  for (int height = 2; height <= mostHeight && fields * threadsFor(height) <= policy.mostThreads &&
                       bytesFor(height) <= MostSharedBytes &&
                       (fields * threadsFor(height) <= LeastThreads || busyShare(best) < LeastBusyShare);
       ++height)
  {
    best = busyShare(height) >= std::min(busyShare(best), LeastBusyShare) ? height : best;
  }
  return { best, threadsFor(best), bytesFor(best) };
}
} // namespace itk::CudaFeatures::detail
