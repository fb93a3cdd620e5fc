// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_bias_Histogram_h
#define CudaImageFeatures_src_bias_Histogram_h

#include "CudaImageFeatures/Geometry.h"
#include "core/bias/Tuning.h"

#include <cmath>

// The histogram of the logarithms of an image. NaN stands for a pixel that does not count.
namespace itk::CudaFeatures::detail::bias
{
/** The extremes of a run of values. Runs merge in their order. */
struct ScanRange
{
  float least = HUGE_VALF;
  float greatest = -HUGE_VALF;
  /** The least of the values that are not above all those before them. */
  float leastNotRising = HUGE_VALF;

  friend ITK_CUDA_FEATURES_HOST_DEVICE ScanRange
  operator+(const ScanRange & before, const ScanRange & after)
  {
    return { std::fmin(before.least, after.least),
             std::fmax(before.greatest, after.greatest),
             std::fmin(before.leastNotRising, after.least <= before.greatest ? after.least : after.leastNotRising) };
  }

  friend ITK_CUDA_FEATURES_HOST_DEVICE ScanRange
  operator+(const ScanRange & before, float value)
  {
    return before + ScanRange{ value, value };
  }
};

/** The first bin lies at `least`, and the others follow `step` apart. The step is NaN if there is no range. */
struct BinScale
{
  float least;
  float step;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE float
  PositionOf(float value) const
  {
    return (value - least) / step;
  }
};

/** Counts are whole numbers, so that the order of the additions does not matter. */
using BinCount = unsigned long long;

struct Histogram
{
  int        bins;
  BinCount * counts;
  BinScale * scale;
  /** ITK leaves the brightest pixels out if their position is rounded past the last bin. */
  bool keepsBrightest;

  /** Calls `add(bin, count)` for the two bins that share a value. */
  template <typename TAdd>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  Share(const BinScale & ofBins, float value, const TAdd & add) const
  {
    const auto  last = static_cast<float>(bins - 1);
    const float position = ofBins.PositionOf(value);
    if (position >= 0 && (position <= last || keepsBrightest))
    {
      const int  bin = Min(static_cast<int>(position), bins - 2);
      const auto upper =
        static_cast<unsigned int>(std::rint((Min(position, last) - static_cast<float>(bin)) * Tuning::WholePixel));
      add(bin, Tuning::WholePixel - upper);
      add(bin + 1, upper);
    }
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  PixelsIn(int bin) const
  {
    return static_cast<double>(counts[bin]) / Tuning::WholePixel;
  }
};

/** Empties the bins, and spreads them over a range. */
struct StartHistogram
{
  Histogram         histogram;
  const ScanRange * range;
  bool              skipsRisingMinimum;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int bin, int) const
  {
    histogram.counts[bin] = 0;
    if (bin == 0)
    {
      const float least = skipsRisingMinimum ? range->leastNotRising : range->least;
      const float step = (range->greatest - least) / static_cast<float>(histogram.bins - 1);
      *histogram.scale = { least, step > 0 ? step : NAN };
    }
  }
};

/** Finds Otsu's threshold of the intensities whose logarithms the histogram holds, and gives its logarithm. The pixels
 * that it does not hold are taken for zeros, so that an image whose background has been removed keeps all the rest. */
struct FindOtsuThreshold
{
  static constexpr int Bins = 1024;
  /** Brighter pixels than this share are taken as no brighter, so that a few outliers are not a class of their own. */
  static constexpr double UnclippedShare = 0.99;

  Histogram    histogram;
  std::int64_t pixels;
  float *      threshold;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int, int) const
  {
    double held = 0;
    for (int bin = 0; bin < Bins; ++bin)
    {
      held += histogram.PixelsIn(bin);
    }
    int top = 0;
    for (double below = histogram.PixelsIn(0); below < UnclippedShare * held;)
    {
      below += histogram.PixelsIn(++top);
    }
    const BinScale scale = *histogram.scale;
    const auto     intensityIn = [&](int bin) {
      return histogram.PixelsIn(bin) * std::exp(static_cast<float>(Min(bin, top) - top) * scale.step);
    };
    double intensity = 0;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int bin = 0; bin < Bins; ++bin)
    {
      intensity += intensityIn(bin);
    }
    const auto all = static_cast<double>(pixels);
    double     dark = all - held, darkIntensity = 0, bestVariance = 0;
    int        firstBright = 0;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int bin = 0; bin <= top; ++bin)
    {
      const double gap = intensity * dark - darkIntensity * all;
      if (const double variance = dark > 0 ? gap * gap / (dark * (all - dark)) : 0; variance > bestVariance)
      {
        bestVariance = variance;
        firstBright = bin;
      }
      dark += histogram.PixelsIn(bin);
      darkIntensity += intensityIn(bin);
    }
    *threshold = scale.least + (static_cast<float>(firstBright) - 0.5F) * scale.step;
  }
};
} // namespace itk::CudaFeatures::detail::bias

#endif
