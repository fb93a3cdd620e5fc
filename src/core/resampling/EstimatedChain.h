// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_EstimatedChain_h
#define CudaImageFeatures_src_EstimatedChain_h

#include "core/resampling/ExactChain.h"
#include "core/resampling/SplineWeights.h"

// A chain with fields, in floats. A point is where the linear steps alone would take it, which fixed point gives
// exactly, plus a small displacement. That carries a bound on its error, so that the few pixels where it is not good
// enough can go through the ExactChain.
namespace itk::CudaFeatures::detail
{
/** Truncates to a float with integer instructions. A value that is too large for one gives NaN. */
ITK_CUDA_FEATURES_HOST_DEVICE float
Narrowed(double value)
{
  constexpr int Rebias = 1023 - 127;
  std::uint64_t wide = 0;
  std::memcpy(&wide, &value, sizeof(wide));
  const int           exponent = static_cast<int>(wide >> 52 & 0x7FF) - Rebias;
  const std::uint32_t magnitude = static_cast<std::uint32_t>(wide >> 29) - (static_cast<std::uint32_t>(Rebias) << 23);
  const std::uint32_t bits = exponent <= 0     ? 0
                             : exponent >= 255 ? 0x7FC00000U
                                               : magnitude | (static_cast<std::uint32_t>(wide >> 32) & 0x80000000U);
  float               narrow = 0;
  std::memcpy(&narrow, &bits, sizeof(narrow));
  return narrow;
}

ITK_CUDA_FEATURES_HOST_DEVICE float
Narrowed(float value)
{
  return value;
}

struct Displacement
{
  Vec<float, 3> vector;
  /** No component is further from ITK's. It is not finite where nothing is known. */
  float error;
};

/** The way from the previous field to the next grid. */
struct Leg
{
  GridMap<float, 3> map;
  /** These are the linear steps on the way. */
  Matrix<float, 3> carry;
  /** The most by which `carry` and the map's `perDisplacement` can multiply an error. */
  float carryGain;
  float indexGain;
  /** The most by which `map` can differ from the ExactChain, in pixels. */
  float noise;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Displacement
  Carry(const Displacement & before) const
  {
    return { Multiply(carry, before.vector), carryGain * before.error };
  }

  /** The error of a position, in pixels. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE float
  Doubt(const Displacement & carried) const
  {
    return noise + indexGain * carried.error;
  }
};

struct EstimatedChain
{
  /** A leg leads to each field, and the last one to the end. */
  Vec<Leg, TransformChain::MostFields> legs;
  Leg                                  last;
  /** With more doubt than this, in pixels, a position could miss the tolerance. */
  float mostDoubt;

  /** The displacement at the end. */
  [[nodiscard]] ITK_CUDA_FEATURES_OUTLINED Displacement
  operator()(const ExactChain & exact, const Index index) const
  {
    Displacement displacement{};
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int i = 0; i < exact.fieldCount; ++i)
    {
      displacement = legs[i].Carry(displacement);
      Add(exact.fields[i], legs[i].map(index, displacement.vector), legs[i].Doubt(displacement), displacement);
    }
    return last.Carry(displacement);
  }

private:
  ITK_CUDA_FEATURES_HOST_DEVICE static void
  Add(const ExactField & field, const Position<float, 3> & position, float doubt, Displacement & displacement)
  {
    const float inset = static_cast<float>(field.splineOrder - 1) / 2;
    float       depth = INFINITY;
    ITK_CUDA_FEATURES_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      const float fromLow = static_cast<float>(position.nearest[axis]) - inset + position.fraction[axis];
      const float toHigh =
        static_cast<float>(field.size[axis] - 1 - position.nearest[axis]) - inset - position.fraction[axis];
      depth = axis < field.window.components ? Min(depth, Min(fromLow, toHigh)) : depth;
    }
    if (!(std::fabs(depth) > doubt))
    {
      displacement.error = INFINITY;
    }
    else if (depth > 0)
    {
      const auto add = [&](auto zero) {
        using Stored = decltype(zero);
        field.splineOrder <= 1 ? AddTaps<Stored, 1>(field, position, doubt, displacement)
                               : AddTaps<Stored, 3>(field, position, doubt, displacement);
      };
      field.holdsDoubles ? add(0.0) : add(0.0F);
    }
  }

  template <typename TStored, int VMostOrder>
  ITK_CUDA_FEATURES_HOST_DEVICE static void
  AddTaps(const ExactField & field, const Position<float, 3> & position, float doubt, Displacement & displacement)
  {
    constexpr int Taps = VMostOrder + 1;
    using Weights = SplineWeights<float, VMostOrder>;
    const Window  window = field.window;
    const bool    isFlat = window.components == 2;
    const int     order = VMostOrder == 1 ? 1 : field.splineOrder;
    const Weights x(order, position.nearest[0], position.fraction[0]);
    const Weights y(order, position.nearest[1], position.fraction[1]);
    const Weights z(isFlat ? 0 : order, position.nearest[2], position.fraction[2]);
    const auto *  vectors = static_cast<const TStored *>(window.pixels);
    const auto    read = [isFlat](const TStored * vector) -> Vec<float, 3> {
      return { Narrowed(vector[0]), Narrowed(vector[1]), isFlat ? 0 : Narrowed(vector[2]) };
    };
    const Vec<float, 3> nearest = read(vectors + window.OffsetNear(position.nearest));
    Vec<float, 3>       change{};
    float               spread = 0;
    const auto          add = [&](float weight, const TStored * at) {
      const Vec<float, 3> vector = read(at);
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int c = 0; c < 3; ++c)
      {
        change[c] += weight != 0 ? weight * (vector[c] - nearest[c]) : 0;
        spread = std::fmax(spread, std::fabs(vector[c] - nearest[c]));
      }
    };
    Vec<int, Taps> columns{};
    Vec<int, Taps> rows{};
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Taps; ++i)
    {
      columns[i] = window.Near(x.first + i, 0) * window.components;
      rows[i] = window.Near(y.first + i, 1) * window.size[0] * window.components;
    }
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int k = 0; k < Taps; ++k)
    {
      const TStored * slice =
        vectors + std::int64_t{ window.Near(z.first + k, 2) } * (PitchOf(2, window.size) * window.components);
      const float sliceWeight = z.At(k);
      ITK_CUDA_FEATURES_UNROLL
      for (int tap = 0; tap < Taps * Taps; ++tap)
      {
        const float weight = x.weights[tap % Taps] * y.weights[tap / Taps] * sliceWeight;
        if (weight != 0)
        {
          add(weight, slice + (rows[tap / Taps] + columns[tap % Taps]));
        }
      }
    }
    // A point that is in doubt may lie on the other side of a pixel, where the slope is another.
    constexpr float HarmlessDoubt = 1e-6F;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int side = 0; VMostOrder == 1 && doubt > HarmlessDoubt && side < 6; ++side)
    {
      const int  step = side % 2 * 2 - 1;
      const auto along = [&](int axis) { return position.nearest[axis] + (side / 2 == axis ? step : 0); };
      if (std::fabs(Pick(position.fraction, side / 2)) <= doubt)
      {
        add(0, vectors + window.OffsetNear({ along(0), along(1), along(2) }));
      }
    }
    // This covers the narrowing, the sums here, and the products that turn the displacement into pixels.
    constexpr float Rounding = 0x1p-21F;
    // Neighbours differ by up to twice the spread, along each of three axes.
    constexpr float SlopePerSpread = 6;
    float           largest = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int c = 0; c < 3; ++c)
    {
      displacement.vector[c] += nearest[c] + change[c];
      largest = std::fmax(largest, std::fabs(nearest[c]));
    }
    // The product with 0 passes on a component that is not finite.
    displacement.error += Rounding * (largest + 2 * spread) + SlopePerSpread * spread * doubt +
                          0 * (displacement.vector[0] + displacement.vector[1] + displacement.vector[2]);
  }
};
} // namespace itk::CudaFeatures::detail

#endif
