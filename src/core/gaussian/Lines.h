// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Lines_h
#define CudaImageFeatures_src_Lines_h

#include "core/gaussian/Sections.h"

namespace itk::CudaFeatures::detail
{
/** The lines of a volume along one axis. Line l starts at element l / stride * stride * length + l % stride. */
struct Lines
{
  std::int64_t count;
  std::int64_t stride;
  std::int64_t length;
  /** A span has 2^levels segments, and a line has `spans` of them. */
  int levels;
  int spans;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  SpanLength() const
  {
    return SegmentLength << levels;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                                              Start(std::int64_t line) const
  {
    return stride == 1 ? line * length : line + line / stride * stride * (length - 1);
  }

  /** Room for the states that enter each span of each field, where lines have several spans. */
  [[nodiscard]] std::size_t
  CarryBytes(std::size_t fields) const
  {
    return spans == 1 ? 0 : fields * count * spans * 2 * sizeof(State<double>);
  }
};

inline Lines
LinesAlong(unsigned int axis, const Extent & size, int components)
{
  constexpr int LeastLevelsOfLongLines = 3;
  Lines         lines{ PixelCount(size) / size[axis] * components, components, size[axis], 1, 1 };
  for (unsigned int inner = 0; inner < axis; ++inner)
  {
    lines.stride *= size[inner];
  }
  while (lines.levels < MostSpanLevels && lines.SpanLength() < lines.length)
  {
    ++lines.levels;
  }
  const auto padding = [&lines] { return RoundUp<std::int64_t>(lines.length, lines.SpanLength()) - lines.length; };
  while (lines.length > (SegmentLength << MostSpanLevels) && lines.levels > LeastLevelsOfLongLines &&
         padding() > lines.length / 4)
  {
    --lines.levels;
  }
  lines.spans = static_cast<int>(DivideUp<std::int64_t>(lines.length, lines.SpanLength()));
  return lines;
}
} // namespace itk::CudaFeatures::detail

#endif
