// SPDX-License-Identifier: Apache-2.0
#include "core/distance/Transform.h"
#include "core/masks/Loops.cuh"
#include "core/masks/Masks.h"

namespace itk::CudaFeatures::detail
{
namespace
{
ITK_CUDA_FEATURES_HOST_DEVICE DirectedDistances
Merged(const DirectedDistances & a, const DirectedDistances & b)
{
  return { Max(a.greatest, b.greatest), a.sum + b.sum, a.count + b.count };
}

struct DistancesInWord
{
  Bits                 mask;
  Pixels<const double> distances;

  ITK_CUDA_FEATURES_HOST_DEVICE DirectedDistances
  operator()(int word) const
  {
    const Place       place = mask.PlaceOf(word);
    DirectedDistances total{};
    ForEachBit(mask.words[word], [&](int bit) {
      // The other mask's own pixels have negative distances.
      const double distance = Max(*distances.At(place, bit), 0.0);
      total = Merged(total, { distance, distance, 1 });
    });
    return total;
  }
};

struct Stored
{
  const DirectedDistances * totals;

  ITK_CUDA_FEATURES_HOST_DEVICE DirectedDistances
  operator()(int index) const
  {
    return totals[index];
  }
};

/** Each total takes its items in a fixed order, so that the sum is the same on every run. */
template <typename TItems>
struct MergeItems
{
  TItems              items;
  int                 itemCount;
  DirectedDistances * totals;
  int                 totalCount;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int index) const
  {
    DirectedDistances total{};
    for (std::int64_t item = index; item < itemCount; item += totalCount)
    {
      total = Merged(total, items(static_cast<int>(item)));
    }
    totals[index] = total;
  }
};

template <typename TItems>
void
MergeAll(const Processor & processor, const TItems & items, int count, DirectedDistances * result)
{
  constexpr int ItemsOfATotal = 32;
  const int     totalCount = DivideUp(count, ItemsOfATotal);
  if (totalCount == 1)
  {
    ForEach(processor, 1, MergeItems<TItems>{ items, count, result, 1 });
    return;
  }
  const Array<DirectedDistances> totals(processor, totalCount);
  ForEach(processor, totalCount, MergeItems<TItems>{ items, count, totals.Get(), totalCount });
  MergeAll(processor, Stored{ totals.Get() }, totalCount, result);
}
} // namespace

void
Run(const Processor &           processor,
    const HausdorffParameters & parameters,
    const Volume &              first,
    const Volume &              second,
    HausdorffResult *           result,
    Residence                   residence)
{
  if (!second.box.Contains(first.box))
  {
    throw Error("The second image is smaller than the first, or lies elsewhere.");
  }
  ValidateDistances(parameters.spacing, first.box.size);
  const Array<DirectedDistances> found(processor, 2);
  const Volume                   none{ nullptr, first.box, { ScalarTypeOf<double> } };
  RunWhole(processor, { first, second }, none, [&](const Processor & on, const auto & from, const Volume & to) {
    const Mask   masks[] = { FindValues(on, from[0], to.box, PixelSet::AllBut(0)),
                             FindValues(on, from[1], to.box, PixelSet::AllBut(0)) };
    const Volume distances = Allocate(on, to.box, to.pixel);
    for (int i = 0; i < 2; ++i)
    {
      const Mask & other = masks[1 - i];
      FindDistances(on, { parameters.spacing }, FindContour(on, other, true), &other, distances);
      MergeAll(on, DistancesInWord{ masks[i].bits, { distances, to.box } }, masks[i].bits.Words(), found.Get() + i);
    }
  });
  if (result != nullptr)
  {
    CopyOut(processor, found.Get(), sizeof(*result), result, residence);
  }
}
} // namespace itk::CudaFeatures::detail
