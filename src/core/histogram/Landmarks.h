// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Landmarks_h
#define CudaImageFeatures_src_Landmarks_h

#include "core/execution/Extremes.h"
#include "core/histogram/PiecewiseLinear.h"

// The steps from an image's extremes and sum to ITK's bins, its landmarks and its map. One pixel in another bin would
// move the whole result, so they round wherever ITK does. Each Make... gives one entry of a table.
namespace itk::CudaFeatures::detail
{
struct Summary
{
  Extremes<double> extremes;
  double           sum = 0;

  friend ITK_CUDA_FEATURES_HOST_DEVICE Summary
  operator+(const Summary & a, const Summary & b)
  {
    return { a.extremes + b.extremes, a.sum + b.sum };
  }
};

/** How the histogram of one image is laid out. */
struct Binning
{
  const Summary * summary;
  std::int64_t    pixels;
  ScalarType      pixelType;
  ScalarType      measurementType;
  int             levels;
  bool            thresholdAtMean;

  [[nodiscard]] static ITK_CUDA_FEATURES_HOST_DEVICE double
  StoredAs(ScalarType type, double value)
  {
    VisitScalarType(type, [&value](auto zero) { value = ConvertTo<decltype(zero)>(value); });
    return value;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Threshold() const
  {
    const double mean = summary->sum / static_cast<double>(pixels);
    return thresholdAtMean ? StoredAs(pixelType, StoredAs(measurementType, mean)) : summary->extremes.least;
  }

  /** This is a float for every type. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE float
  Width() const
  {
    const float range = static_cast<float>(summary->extremes.greatest) - static_cast<float>(Threshold());
    return range / static_cast<float>(levels);
  }
};

/** The bins divide the values from the threshold on, but the first one claims to start at the minimum. */
template <typename TReal>
struct MakeEdge
{
  Binning binning;

  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(int index) const
  {
    if (index == 0 || index == binning.levels)
    {
      return static_cast<TReal>(index == 0 ? binning.summary->extremes.least : binning.summary->extremes.greatest);
    }
    const float  distance = RoundedProduct(static_cast<float>(index), binning.Width());
    const double start = binning.Threshold();
    const bool   isDouble = binning.measurementType == ScalarTypeOf<double>;
    const double edge = isDouble ? start + distance : static_cast<float>(start) + distance;
    return static_cast<TReal>(Binning::StoredAs(binning.measurementType, edge));
  }
};

template <typename TReal>
struct BinFinder
{
  using Real = TReal;

  ITK_CUDA_FEATURES_HOST_DEVICE int
  operator()(TReal value) const
  {
    if (!(value >= threshold))
    {
      return -1;
    }
    const auto last = static_cast<TReal>(levels - 1);
    const auto guess = static_cast<int>(std::fmin(last, (value - threshold) * binsPerUnit));
    if (edges[guess] <= value && value < edges[guess + 1] && (guess == 0 || edges[guess - 1] < value))
    {
      return guess;
    }
    return value >= edges[levels] ? levels - 1 : Search(value);
  }

  /** Edges that are integers may be equal. A value on them goes to the bin that ITK's bisection meets first. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Search(TReal value) const
  {
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int low = 0, high = levels - 1, bin = levels / 2; low <= high; bin = (low + high) / 2)
    {
      if (value < edges[bin])
      {
        high = bin - 1;
      }
      else if (value > edges[bin] && value >= edges[bin + 1])
      {
        low = bin + 1;
      }
      else
      {
        return bin;
      }
    }
    return -1;
  }

  const TReal * edges;
  int           levels;
  TReal         threshold;
  TReal         binsPerUnit;
};

template <typename TReal>
struct MakeBinFinder
{
  Binning       binning;
  const TReal * edges;

  ITK_CUDA_FEATURES_HOST_DEVICE BinFinder<TReal>
                                operator()(int) const
  {
    // A guess must not be negative, as it could be where the mean of a constant image is rounded up.
    return { edges, binning.levels, static_cast<TReal>(binning.Threshold()), std::fabs(1 / binning.Width()) };
  }
};

/** Beside the quantiles, the landmarks are the minimum, the threshold and the maximum. */
inline constexpr int OtherLandmarks = 3;

template <typename TReal>
struct MakeLandmark
{
  Binning               binning;
  const TReal *         edges;
  const std::uint64_t * counts;
  int                   matchPoints;

  ITK_CUDA_FEATURES_HOST_DEVICE double
  operator()(int index) const
  {
    if (index == 0 || index == matchPoints + OtherLandmarks - 1)
    {
      return edges[index == 0 ? 0 : binning.levels];
    }
    return index == 1 ? binning.Threshold() : Quantile(RoundedProduct(index - 1.0, 1 / (matchPoints + 1.0)));
  }

  /** Goes through the bins from the nearer end, and interpolates within the one that reaches `share`. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Quantile(double share) const
  {
    std::uint64_t all = 0;
    for (int bin = 0; bin < binning.levels; ++bin)
    {
      all += counts[bin];
    }
    const bool    rises = share < 0.5;
    const auto    partOfAll = [all](std::uint64_t n) { return static_cast<double>(n) / static_cast<double>(all); };
    const auto    missing = [&](std::uint64_t n) { return rises ? share - partOfAll(n) : (1 - partOfAll(n)) - share; };
    int           bin = rises ? 0 : binning.levels - 1;
    std::uint64_t passed = 0;
    for (int left = binning.levels; left > 1 && missing(passed + counts[bin]) > 0; --left)
    {
      passed += counts[bin];
      bin += rises ? 1 : -1;
    }
    const double low = edges[bin];
    const double high = edges[bin + 1];
    const double distance = RoundedProduct(missing(passed) / partOfAll(counts[bin]), high - low);
    return rises ? low + distance : high - distance;
  }
};

/** Part i leads from landmark i to the next. */
struct MakePartBetweenLandmarks
{
  const double * source;
  const double * reference;
  int            count;

  ITK_CUDA_FEATURES_HOST_DEVICE LinearPart
  operator()(int index) const
  {
    // ITK takes anything up to a tenth of a double's epsilon for zero.
    constexpr double Negligible = 0.1 * 0x1p-52;
    const int        next = Min(index + 1, count - 1);
    const double     run = source[next] - source[index];
    // A quantile in the first bin may lie below the threshold. A value then takes the first part that ends above it.
    double end = -HUGE_VAL;
    for (int i = 1; i <= next; ++i)
    {
      end = std::fmax(end, source[i]);
    }
    const double slope = std::fabs(run) <= Negligible ? 0 : (reference[next] - reference[index]) / run;
    return { LinearPart::KeyOf(end), source[index], reference[index], slope };
  }
};
} // namespace itk::CudaFeatures::detail

#endif
