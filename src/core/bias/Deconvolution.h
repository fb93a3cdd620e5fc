// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_bias_Deconvolution_h
#define CudaImageFeatures_src_bias_Deconvolution_h

#include "core/bias/Histogram.h"

// N4 takes the histogram for a sharp one that the field has blurred, and asks where each bin's pixels came from. It is
// computed in double, since the bins at the ends may hold a millionth of the peak.
namespace itk::CudaFeatures::detail::bias
{
struct alignas(16) Complex
{
  double real;
  double imaginary;

  friend ITK_CUDA_FEATURES_HOST_DEVICE Complex
  operator*(const Complex & a, const Complex & b)
  {
    return { a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real };
  }
};

/** ITK pads to twice the next power of two. Its logarithm is a float, which takes some powers of two a step further. */
inline int
PaddedLength(int bins)
{
  return 2 << static_cast<int>(std::ceil(std::log(static_cast<float>(bins)) / std::log(2.0)));
}

/** Fills half a turn of the roots of unity. */
struct TabulateRoots
{
  int       length;
  Complex * roots;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int index, int) const
  {
    const double angle = -6.283185307179586 * index / length;
    roots[index] = { std::cos(angle), std::sin(angle) };
  }
};

/** A team of threads runs this. Its ForEach(count, visit) shares out the indices, and returns once all are done. */
struct Deconvolution
{
  Histogram       histogram;
  float           fullWidthAtHalfMaximum;
  float           wienerNoise;
  int             length;
  const Complex * roots;
  Complex *       signal;
  /** The spectrum of the Gaussian. */
  double * blur;
  /** For each bin, its value less the mean of the sharp values that the blur takes there. */
  float * shifts;

  template <typename TTeam>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const TTeam & team) const
  {
    const int   bins = histogram.bins;
    const int   padding = (length - bins) / 2;
    const float step = histogram.scale->step;
    const float width = fullWidthAtHalfMaximum / step;

    team.ForEach(length, [&](int i) {
      constexpr float PeakOfUnitWidth = 0.93943728F;
      const float     distance = static_cast<float>(Min(i, length - i)) / width;
      signal[i] = { PeakOfUnitWidth / width * std::exp2(-4 * distance * distance), 0 };
    });
    ToSpectrum(team);
    team.ForEach(length, [&](int i) {
      blur[i] = signal[i].real;
      signal[i] = { i >= padding && i < padding + bins ? histogram.PixelsIn(i - padding) : 0, 0 };
    });
    Filter(team, [&](double gain) { return gain / (gain * gain + wienerNoise); });
    // The blur is real, so the sharp histogram and its first moment go through it together.
    team.ForEach(length, [&](int i) {
      const double sharp = std::fmax(signal[i].real, 0.0);
      signal[i] = { sharp, sharp * i };
    });
    Filter(team, [](double gain) { return gain; });
    team.ForEach(bins, [&](int bin) {
      // Far from any pixel, both parts are rounding errors.
      const Complex sums = signal[padding + bin];
      const double  source = sums.real > 0 ? Clamp<double>(sums.imaginary / sums.real, 0, length) : padding + bin;
      shifts[bin] = step * static_cast<float>(padding + bin - source);
    });
  }

  /** Multiplies the signal's spectrum by a function of the blur's. It comes back `length` times too large. */
  template <typename TTeam, typename TResponse>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  Filter(const TTeam & team, const TResponse & response) const
  {
    ToSpectrum(team);
    team.ForEach(length, [&](int i) { signal[i] = signal[i] * Complex{ response(blur[i]), 0 }; });
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int half = 1; half < length; half *= 2)
    {
      ForEachButterfly(team, half, [](Complex & low, Complex & high, const Complex & root) {
        high = high * Complex{ root.real, -root.imaginary };
        SumAndDifference(low, high);
      });
    }
  }

  /** The spectrum is left in the order of its reversed bits, which the way back expects. */
  template <typename TTeam>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  ToSpectrum(const TTeam & team) const
  {
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int half = length / 2; half > 0; half /= 2)
    {
      ForEachButterfly(team, half, [](Complex & low, Complex & high, const Complex & root) {
        SumAndDifference(low, high);
        high = high * root;
      });
    }
  }

  template <typename TTeam, typename TButterfly>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  ForEachButterfly(const TTeam & team, int half, const TButterfly & butterfly) const
  {
    team.ForEach(length / 2, [&](int i) {
      const int within = i & (half - 1);
      Complex * pair = signal + 2 * i - within;
      Complex   low = pair[0], high = pair[half];
      butterfly(low, high, roots[within * (length / 2 / half)]);
      pair[0] = low;
      pair[half] = high;
    });
  }

  static ITK_CUDA_FEATURES_HOST_DEVICE void
  SumAndDifference(Complex & low, Complex & high)
  {
    const Complex sum{ low.real + high.real, low.imaginary + high.imaginary };
    high = { low.real - high.real, low.imaginary - high.imaginary };
    low = sum;
  }
};
} // namespace itk::CudaFeatures::detail::bias

#endif
