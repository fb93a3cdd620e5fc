// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Interpolators_h
#define CudaImageFeatures_src_Interpolators_h

#include "core/resampling/ExactChain.h"
#include "core/resampling/SplineWeights.h"
#include "core/resampling/Writer.h"

// An interpolator is called with a Probe, and stores all components of one pixel. These are the quick ones.
namespace itk::CudaFeatures::detail
{
/** All that an interpolator knows of one pixel of the output. */
template <typename TReal, typename TLocator>
struct Probe
{
  Sampler<TReal, 3, AnyComponents> image;
  /** This lies in `image`. */
  Position<TReal, 3> position;
  /** The index that ITK gives the first pixel of `image`. */
  Index imageStart;

  const TLocator & locator;
  Index            index;

  const Writer<TReal> & writer;
  std::int64_t          offset;

  /** ITK's continuous index. Its rounding can give weight to a field's vector that is not finite and has none in truth.
   * The position then stands in for it. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Exact(unsigned int axis) const
  {
    const double exact = locator.Exact(index, axis);
    const int    nearest = Pick(imageStart, axis) + Pick(position.nearest, axis);
    return std::fabs(exact - nearest) < 0.75 ? exact : nearest + static_cast<double>(Pick(position.fraction, axis));
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE const TReal *
  PixelAt(const Index & at) const
  {
    return image.pixels + OffsetOf(at, image.size) * image.components;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Store(int component, TReal value) const
  {
    writer.Store(offset + component, value);
  }
};

/** Copies the nearest pixel's bits to an output of the input's type. Labels of any type then cost no double. */
struct CopyInterpolator
{
  using Real = float;

  bool clampsInfinity;

  template <typename TProbe>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const TProbe & probe) const
  {
    const auto &       image = probe.image;
    const std::int64_t from = OffsetOf(probe.position.nearest, image.size) * image.components;
    VisitWidth(probe.writer.bytes, [&](auto zero) {
      using Bits = decltype(zero);
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int i = 0; i < image.components; ++i)
      {
        Bits bits = reinterpret_cast<const Bits *>(image.pixels)[from + i];
        if constexpr (sizeof(Bits) == sizeof(float))
        {
          // The largest float comes just before infinity.
          bits -= clampsInfinity && (bits & 0x7FFFFFFFU) == 0x7F800000U ? 1 : 0;
        }
        static_cast<Bits *>(probe.writer.pixels)[probe.offset + i] = bits;
      }
    });
  }
};

template <typename TReal>
struct LinearInterpolator
{
  using Real = TReal;

  template <typename TProbe>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const TProbe & probe) const
  {
    if (probe.image.components == 1)
    {
      // Scalars take a fifth fewer instructions where the compiler knows of them.
      const Sample<TReal> sample =
        Sampler<TReal, 3>{ probe.image.pixels, probe.image.size }.InterpolateInside(probe.position);
      probe.Store(0, sample.nearest + sample.change);
      return;
    }
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int i = 0; i < probe.image.components; ++i)
    {
      const Sample<TReal> sample = probe.image.InterpolateInside(probe.position, i);
      probe.Store(i, sample.nearest + sample.change);
    }
  }
};

/** The usual B-spline, on scalar coefficients, with its weights in registers. */
struct CubicInterpolator
{
  using Real = float;

  template <typename TProbe>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const TProbe & probe) const
  {
    constexpr int Taps = 4;
    using Weights = SplineWeights<float, Taps - 1>;
    const Index & size = probe.image.size;
    const auto &  position = probe.position;
    const Weights x(Taps - 1, position.nearest[0], position.fraction[0]);
    const Weights y(Taps - 1, position.nearest[1], position.fraction[1]);
    const Weights z(Taps - 1, position.nearest[2], position.fraction[2]);
    const bool    isFlat = size[2] == 1;
    const auto    isWithin = [&](const Weights & along, unsigned int axis) {
      return along.first >= 0 && along.first + Taps <= size[axis];
    };
    const auto sumRows = [&](const auto & valueAt) {
      float sum = 0;
      ITK_CUDA_FEATURES_UNROLL
      for (int j = 0; j < Taps; ++j)
      {
        sum += y.weights[j] * (x.weights[0] * valueAt(0, j) + x.weights[1] * valueAt(1, j) +
                               x.weights[2] * valueAt(2, j) + x.weights[3] * valueAt(3, j));
      }
      return sum;
    };
    float sum = 0;
    if (isWithin(x, 0) && isWithin(y, 1) && (isFlat || isWithin(z, 2)))
    {
      const float * slice = probe.PixelAt({ x.first, y.first, isFlat ? 0 : z.first });
      const auto    inSlice = [&](int i, int j) { return (slice + j * size[0])[i]; };
      sum = sumRows(inSlice);
      if (!isFlat)
      {
        sum *= z.weights[0];
        ITK_CUDA_FEATURES_UNROLL
        for (int k = 1; k < Taps; ++k)
        {
          slice += PitchOf(2, size);
          sum += z.weights[k] * sumRows(inSlice);
        }
      }
    }
    else
    {
      Vec<int, Taps> columns{};
      Vec<int, Taps> rows{};
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < Taps; ++i)
      {
        columns[i] = Mirror(x.first + i, size[0]);
        rows[i] = Mirror(y.first + i, size[1]) * size[0];
      }
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int k = 0; k < (isFlat ? 1 : Taps); ++k)
      {
        const float * slice = probe.PixelAt({ 0, 0, Mirror(z.first + k, size[2]) });
        sum += (isFlat ? 1 : z.At(k)) * sumRows([&](int i, int j) { return slice[rows[j] + columns[i]]; });
      }
    }
    probe.Store(0, sum);
  }
};

template <typename TReal>
struct LabelLinearInterpolator
{
  using Real = TReal;
  static constexpr int Corners = 8;

  Precision round;

  template <typename TProbe>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const TProbe & probe) const
  {
    const auto cell = probe.image.CellAt(probe.position);
    TReal      labels[Corners];
    float      weights[Corners];
    ITK_CUDA_FEATURES_UNROLL
    for (int corner = 0; corner < Corners; ++corner)
    {
      labels[corner] = cell.nearest[cell.OffsetOf(corner)];
      weights[corner] = 1;
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        const float distance = std::fabs(static_cast<float>(probe.position.fraction[axis]));
        weights[corner] *= (corner >> axis & 1) != 0 ? distance : 1 - distance;
      }
    }
    // A vote changes by at most the error along each axis, and the lead by twice that.
    const float close = 6 * probe.locator.Doubt() + 1e-6F;
    TReal       winner = labels[0];
    float       most = 0;
    float       second = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (int candidate = 0; candidate < Corners; ++candidate)
    {
      if (most <= 0.5F + close && (candidate == 0 || labels[candidate] != winner))
      {
        float vote = 0;
        ITK_CUDA_FEATURES_UNROLL
        for (int corner = 0; corner < Corners; ++corner)
        {
          vote += labels[corner] == labels[candidate] ? weights[corner] : 0;
        }
        second = Max(second, Min(most, vote));
        winner = vote > most ? labels[candidate] : winner;
        most = Max(most, vote);
      }
    }
    probe.Store(0, most - second > close ? winner : Recount(probe));
  }

private:
  /** Interpolates the mask of each label as ITK does. */
  template <typename TProbe>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TReal
  Recount(const TProbe & probe) const
  {
    Index first{};
    Index steps{};
    Point distance{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const double coordinate = probe.Exact(axis);
      const int    last = probe.image.size[axis] - 1;
      first[axis] = Clamp(static_cast<int>(round.Floor(coordinate)) - probe.imageStart[axis], 0, last);
      distance[axis] = Max(round(coordinate - (first[axis] + probe.imageStart[axis])), 0.0);
      steps[axis] = first[axis] < last ? PitchOf(axis, probe.image.size) : 0;
    }
    const Cell<TReal, 3> cell{ probe.PixelAt(first), steps };
    TReal                winner = 0;
    double               most = 0;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int candidate = 0; candidate < Corners; ++candidate)
    {
      const TReal label = cell.nearest[cell.OffsetOf(candidate)];
      if (most > 0 && label == winner)
      {
        continue;
      }
      const auto blend = [&](double a, double b, unsigned int axis) {
        return a + RoundedProduct(b - a, distance[axis]);
      };
      const auto   mask = [&](int corner) { return cell.nearest[cell.OffsetOf(corner)] == label ? 1.0 : 0.0; };
      const auto   row = [&](int corner) { return blend(mask(corner), mask(corner + 1), 0); };
      const double vote = blend(blend(row(0), row(2), 1), blend(row(4), row(6), 1), 2);
      if (vote > most || (vote == most && vote > 0 && label < winner))
      {
        winner = label;
        most = vote;
      }
    }
    return winner;
  }
};
} // namespace itk::CudaFeatures::detail

#endif
