// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_WideInterpolator_h
#define CudaImageFeatures_src_WideInterpolator_h

#include "core/resampling/Interpolators.h"

namespace itk::CudaFeatures::detail
{
template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
SinPi(TReal x)
{
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<TReal, float>)
  {
    return sinpif(x);
  }
  else
  {
    return sinpi(x);
  }
#else
  return static_cast<TReal>(std::sin(3.14159265358979323846 * x));
#endif
}

/** Any interpolation whose weights are a product over the axes, with as many taps as the call asks for. */
template <typename TReal>
struct WideInterpolator
{
  using Real = TReal;
  using Kind = Interpolation::Kind;

  Kind                  kind;
  int                   splineOrder;
  Interpolation::Window window;
  int                   radius;
  bool                  repeatsEdge;
  bool                  normalizes;
  Precision             round;
  /** A Gaussian ends this many pixels from its centre, and a pixel is this much of the argument of erf. */
  Point         exactCutOff;
  Vec<TReal, 3> cutOff;
  Vec<TReal, 3> scale;

  template <typename TProbe>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const TProbe & probe) const
  {
    Vec<Taps, 3> taps;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const int   nearest = Pick(probe.position.nearest, axis);
      const TReal fraction = Pick(probe.position.fraction, axis);
      const int   size = Pick(probe.image.size, axis);
      if (kind == Kind::BSpline)
      {
        SplineTaps(splineOrder == 0 ? NearestInFloat(probe, axis) : nearest, fraction, size, taps[axis]);
      }
      else if (kind == Kind::WindowedSinc)
      {
        SincTaps(nearest, fraction, size, taps[axis]);
      }
      else
      {
        GaussianTaps(probe, axis, taps[axis]);
      }
    }
    if (kind == Kind::LabelGaussian)
    {
      probe.Store(0, Elect(probe, taps));
      return;
    }
    const TReal total = taps[0].Total() * taps[1].Total() * taps[2].Total();
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int i = 0; i < probe.image.components; ++i)
    {
      // Summing the changes from one pixel keeps a plateau exact. A B-spline's coefficient can be far larger than the
      // result.
      const TReal nearest = probe.PixelAt(probe.position.nearest)[i];
      const TReal base = std::isfinite(nearest) && (kind != Kind::BSpline || splineOrder < 2) ? nearest : 0;
      const TReal change = Sum(probe, taps, [&](const TReal * pixel) { return pixel[i] - base; });
      probe.Store(i, normalizes ? base + change / total : base * total + change);
    }
  }

private:
  /** The weights of adjacent pixels along an axis, all of them inside the image. */
  struct Taps
  {
    int   first;
    int   count;
    TReal weights[Interpolation::MostTaps];

    ITK_CUDA_FEATURES_HOST_DEVICE void
    Cover(int from, int to, int size)
    {
      first = Max(from, 0);
      count = Min(to, size - 1) - first + 1;
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int i = 0; i < count; ++i)
      {
        weights[i] = 0;
      }
    }

    [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TReal
    Total() const
    {
      TReal total = 0;
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int i = 0; i < count; ++i)
      {
        total += weights[i];
      }
      return total;
    }
  };

  /** ITK's B-spline picks its pixels from the index rounded to a float, which matters for order 0. */
  template <typename TProbe>
  ITK_CUDA_FEATURES_HOST_DEVICE static int
  NearestInFloat(const TProbe & probe, unsigned int axis)
  {
    const int nearest = Pick(probe.position.nearest, axis);
    return std::fabs(Pick(probe.position.fraction, axis)) < TReal{ 0.49F }
             ? nearest
             : static_cast<int>(std::floor(static_cast<float>(probe.Exact(axis)) + 0.5F)) -
                 Pick(probe.imageStart, axis);
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  SplineTaps(int nearest, TReal fraction, int size, Taps & taps) const
  {
    const SplineWeights<TReal, 5> spline(splineOrder, nearest, fraction);
    const int                     last = spline.first + splineOrder;
    taps.Cover(Min(spline.first, 2 * (size - 1) - last), Max(last, -spline.first), size);
    if (size == 1)
    {
      taps.Cover(0, 0, size);
    }
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i <= 5; ++i)
    {
      if (i <= splineOrder)
      {
        taps.weights[Mirror(spline.first + i, size) - taps.first] += spline.weights[i];
      }
    }
  }

  /** The window at `x` radii from its centre. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TReal
  WindowAt(TReal x) const
  {
    using Shape = Interpolation::Window;
    constexpr TReal Half = 0.5;
    const TReal     wave = SinPi(window == Shape::Lanczos ? x : window == Shape::Cosine ? Half * x + Half : x + Half);
    switch (window)
    {
      case Shape::Hamming:
        return TReal(0.54) + TReal(0.46) * wave;
      case Shape::Welch:
        return 1 - x * x;
      case Shape::Lanczos:
        return wave / (Pi * x);
      case Shape::Blackman:
        return TReal(0.42) + Half * wave + TReal(0.08) * (2 * wave * wave - 1);
      default:
        return wave;
    }
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  SincTaps(int nearest, TReal fraction, int size, Taps & taps) const
  {
    if (fraction == 0)
    {
      taps.Cover(nearest, nearest, size);
      taps.weights[0] = 1;
      return;
    }
    const int first = fraction < 0 ? -radius : 1 - radius;
    taps.Cover(nearest + first, nearest + first + 2 * radius - 1, size);
    const TReal sine = SinPi(fraction) / Pi;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int step = first; step < first + 2 * radius; ++step)
    {
      const TReal distance = fraction - static_cast<TReal>(step);
      const int   pixel = Clamp(nearest + step, 0, size - 1);
      if (repeatsEdge || pixel == nearest + step)
      {
        taps.weights[pixel - taps.first] +=
          (step % 2 == 0 ? sine : -sine) / distance * WindowAt(distance / static_cast<TReal>(radius));
      }
    }
  }

  template <typename TProbe>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  GaussianTaps(const TProbe & probe, unsigned int axis, Taps & taps) const
  {
    constexpr TReal Half = 0.5;
    const int       nearest = Pick(probe.position.nearest, axis);
    const TReal     fraction = Pick(probe.position.fraction, axis);
    const TReal     from = fraction + Half - cutOff[axis];
    const TReal     to = fraction + Half + cutOff[axis];
    const TReal     doubt = probe.locator.Doubt() + 1e-5F;
    int             first = nearest + static_cast<int>(std::floor(from));
    int             end = nearest + static_cast<int>(std::ceil(to));
    // The outermost pixels can weigh much, so whether they count is a tie like any other.
    if (!(std::fabs(from - std::rint(from)) > doubt && std::fabs(to - std::rint(to)) > doubt))
    {
      const double centre = probe.Exact(axis) + 0.5;
      first = static_cast<int>(std::floor(round(centre - exactCutOff[axis]))) - Pick(probe.imageStart, axis);
      end = static_cast<int>(std::ceil(round(centre + exactCutOff[axis]))) - Pick(probe.imageStart, axis);
    }
    taps.Cover(first, end - 1, Pick(probe.image.size, axis));
    // Differences of erfc keep their precision in the tails, where those of erf would not.
    TReal lowEdge = 0;
    TReal lowTail = 0;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int i = -1; i < taps.count; ++i)
    {
      const TReal edge = (static_cast<TReal>(taps.first + i - nearest) + Half - fraction) * scale[axis];
      const TReal tail = std::erfc(std::fabs(edge));
      if (i >= 0)
      {
        taps.weights[i] = lowEdge < 0 && edge > 0 ? 2 - lowTail - tail : std::fabs(tail - lowTail);
      }
      lowEdge = edge;
      lowTail = tail;
    }
  }

  /** The weighted sum of what `valueOf` gives for each pixel. It meets them in the order of memory. */
  template <typename TProbe, typename TValueOf>
  ITK_CUDA_FEATURES_HOST_DEVICE static TReal
  Sum(const TProbe & probe, const Vec<Taps, 3> & taps, const TValueOf & valueOf)
  {
    TReal sum = 0;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int k = 0; k < taps[2].count; ++k)
    {
      TReal ofSlice = 0;
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int j = 0; j < taps[1].count; ++j)
      {
        const TReal * pixel = probe.PixelAt({ taps[0].first, taps[1].first + j, taps[2].first + k });
        TReal         ofRow = 0;
        for (int i = 0; i < taps[0].count; ++i, pixel += probe.image.components)
        {
          ofRow += taps[0].weights[i] * valueOf(pixel);
        }
        ofSlice += taps[1].weights[j] * ofRow;
      }
      sum += taps[2].weights[k] * ofSlice;
    }
    return sum;
  }

  /** Counts the nearest pixel's label, and then the others from the smallest on, until the rest cannot win. */
  template <typename TProbe>
  ITK_CUDA_FEATURES_HOST_DEVICE static TReal
  Elect(const TProbe & probe, const Vec<Taps, 3> & taps)
  {
    const TReal   nearest = *probe.PixelAt(probe.position.nearest);
    TReal         uncounted = taps[0].Total() * taps[1].Total() * taps[2].Total();
    const TReal   close = uncounted * (sizeof(TReal) == 4 ? 1e-6F : 1e-12F);
    TReal         winner = nearest;
    TReal         most = 0;
    const TReal * endOfWinner = nullptr;
    TReal         counted = -INFINITY;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (TReal label = nearest; uncounted >= most - 4 * close;)
    {
      TReal         next = INFINITY;
      const TReal * end = nullptr;
      const TReal   vote = Sum(probe, taps, [&](const TReal * pixel) -> TReal {
        next = *pixel > counted && *pixel != nearest ? Min(next, *pixel) : next;
        end = *pixel == label ? pixel : end;
        return *pixel == label ? 1 : 0;
      });
      // Of equal votes, ITK takes the one that is complete first.
      if (vote > most + close ||
          (vote > most - close && end != nullptr && (endOfWinner == nullptr || end < endOfWinner)))
      {
        winner = label;
        most = vote;
        endOfWinner = end;
      }
      uncounted -= vote;
      if (next == INFINITY)
      {
        break;
      }
      label = counted = next;
    }
    return winner;
  }

  static constexpr auto Pi = static_cast<TReal>(3.14159265358979323846);
};

template <typename TReal>
WideInterpolator<TReal>
WideInterpolatorOf(const ResampleParameters & parameters)
{
  const Interpolation & how = parameters.interpolation;
  const Grid &          grid = parameters.input.grid;
  Point                 cutOff{ 1, 1, 1 };
  Point                 scale{ 1, 1, 1 };
  for (unsigned int axis = 0; axis < grid.dimension; ++axis)
  {
    cutOff[axis] = how.sigma[axis] * how.alpha / grid.spacing[axis];
    scale[axis] = grid.spacing[axis] / (std::sqrt(2.0) * how.sigma[axis]);
  }
  return { how.kind,
           static_cast<int>(how.splineOrder),
           how.window,
           static_cast<int>(how.radius),
           how.repeatsEdge,
           how.kind != Interpolation::Kind::WindowedSinc || how.normalizes,
           { parameters.transform.singlePrecision },
           cutOff,
           Cast<TReal>(cutOff),
           Cast<TReal>(scale) };
}
} // namespace itk::CudaFeatures::detail

#endif
