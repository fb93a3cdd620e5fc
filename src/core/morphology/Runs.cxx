// SPDX-License-Identifier: Apache-2.0
#include "core/morphology/Runs.h"

#include "core/masks/Steps.h"

#include <algorithm>
#include <tuple>

namespace itk::CudaFeatures
{
namespace
{
Extent
CheckedSize(const Extent & radius)
{
  constexpr std::int64_t MostRadius = 1 << 19;
  Extent                 size{};
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    if (radius[axis] < 0 || radius[axis] > MostRadius)
    {
      throw Error("The structuring element's radius along axis " + std::to_string(axis) + " is " +
                  std::to_string(radius[axis]) + ", but must be from 0 to " + std::to_string(MostRadius) + '.');
    }
    size[axis] = 2 * radius[axis] + 1;
  }
  detail::CheckedCount(PixelCount(size), "pixels in the structuring element");
  return size;
}

Extent
OffsetOf(std::int64_t index, const Extent & size)
{
  return { index % size[0] - size[0] / 2,
           index / size[0] % size[1] - size[1] / 2,
           index / size[0] / size[1] - size[2] / 2 };
}

template <typename TContains>
StructuringElement
ElementWhere(const Extent & radius, const TContains & contains)
{
  const Extent       size = CheckedSize(radius);
  StructuringElement element{ radius, std::vector<bool>(PixelCount(size)) };
  for (std::int64_t i = 0; i < PixelCount(size); ++i)
  {
    element.contains[i] = contains(OffsetOf(i, size));
  }
  return element;
}
} // namespace

StructuringElement
StructuringElement::Ball(const Extent & radius)
{
  return ElementWhere(radius, [&radius](const Extent & offset) {
    double sum = 0;
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const double share = static_cast<double>(offset[axis]) / (static_cast<double>(radius[axis]) + 0.5);
      sum += share * share;
    }
    return sum <= 1;
  });
}

StructuringElement
StructuringElement::Box(const Extent & radius)
{
  return ElementWhere(radius, [](const Extent &) { return true; });
}

StructuringElement
StructuringElement::Cross(const Extent & radius)
{
  return ElementWhere(radius,
                      [](const Extent & offset) { return std::count(offset.values, offset.values + 3, 0) >= 2; });
}

namespace detail
{
void
ValidateElement(const StructuringElement & element)
{
  const std::int64_t count = PixelCount(CheckedSize(element.radius));
  if (static_cast<std::int64_t>(element.contains.size()) != count)
  {
    throw Error("The structuring element has " + std::to_string(element.contains.size()) +
                " flags, but its radius asks for " + std::to_string(count) + '.');
  }
}

std::vector<ElementRun>
RunsAlong(unsigned int axis, const StructuringElement & element)
{
  ValidateElement(element);
  const Extent            size = CheckedSize(element.radius);
  const std::int64_t      stride = Extent{ 1, size[0], size[0] * size[1] }[axis];
  std::vector<ElementRun> runs;
  for (std::int64_t i = 0; i < PixelCount(size); ++i)
  {
    if (!element.contains[i])
    {
      continue;
    }
    ElementRun run{ OffsetOf(i, size), 1 };
    if (run.start[axis] == -element.radius[axis] || !element.contains[i - stride])
    {
      while (run.start[axis] + run.length <= element.radius[axis] && element.contains[i + run.length * stride])
      {
        ++run.length;
      }
      runs.push_back(run);
    }
  }
  return runs;
}

std::vector<RunTable>
Tabulate(std::vector<Reading> readings)
{
  std::sort(readings.begin(), readings.end(), [](const Reading & a, const Reading & b) {
    return std::tie(a.first, a.last, a.offset) < std::tie(b.first, b.last, b.offset);
  });
  std::vector<RunTable> tables(1);
  std::int16_t          count = 0;
  for (const Reading & reading : readings)
  {
    if (count == MorphologyTuning::RunsOfALaunch || tables.back().groupCount == MorphologyTuning::GroupsOfALaunch)
    {
      tables.emplace_back();
      count = 0;
    }
    RunTable & table = tables.back();
    if (count == 0 || table.groups[table.groupCount - 1].first != reading.first ||
        table.groups[table.groupCount - 1].last != reading.last)
    {
      table.groups[table.groupCount++] = { 0,
                                           static_cast<std::int8_t>(reading.first),
                                           static_cast<std::int8_t>(reading.last) };
    }
    CheckedCount(std::abs(reading.offset), "pixels under the structuring element");
    table.offsets[count] = static_cast<int>(reading.offset);
    table.groups[table.groupCount - 1].end = ++count;
  }
  return tables;
}
} // namespace detail
} // namespace itk::CudaFeatures
