// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Device.h"
#include "core/median/RankMedian.h"

#include <cmath>

namespace itk::CudaFeatures::detail
{
namespace
{
/** Every device can give a block this much. */
constexpr int MostTableBytes = 64 * 1024;

// These count instructions: to sort a cell, to make a word of a row, and to count a word of a pixel's box.
constexpr double SortingCost = 220;
constexpr double RowCost = 12;
constexpr double CountingCost = 3;

double
CostOf(const RankTile & tile, const Extent & size)
{
  std::int64_t runs = 1;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    runs *=
      DivideUp<std::int64_t>(Min<std::int64_t>(size[axis], tile.Outputs(axis)), axis == 1 ? RankTile::RunLength : 1);
  }
  const auto pixels = static_cast<double>(RoundUp<std::int64_t>(runs, WarpSize) * RankTile::RunLength);
  const auto tiles = static_cast<double>(tile.CountIn(size));
  return tiles * tile.Cells() * (SortingCost + (RowCost * tile.FirstRow(3) + CountingCost * pixels) / 32);
}
} // namespace

std::optional<RankTile>
ChooseRankTile(const Vec<int, 3> & radius, const Extent & size)
{
  std::optional<RankTile> best;
  double                  leastCost = HUGE_VAL;
  for (const int bits : { RankTile::SmallBits, RankTile::LargeBits })
  {
    // Of equal tiles the widest wins, since it reads the longest stretches of memory.
    for (int x = bits; x >= 0; --x)
    {
      for (int y = bits - x; y >= 0; --y)
      {
        const RankTile tile{ { x, y, bits - x - y }, radius };
        const bool     fits =
          tile.Outputs(0) > 0 && tile.Outputs(1) > 0 && tile.Outputs(2) > 0 && tile.TableBytes() <= MostTableBytes;
        if (const double cost = fits ? CostOf(tile, size) : HUGE_VAL; cost < leastCost)
        {
          best = tile;
          leastCost = cost;
        }
      }
    }
  }
  return best;
}
} // namespace itk::CudaFeatures::detail
