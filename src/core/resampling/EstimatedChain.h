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
      field.splineOrder <= 1 ? AddTaps<1>(field, position, doubt, displacement)
                             : AddTaps<3>(field, position, doubt, displacement);
    }
  }

  template <int VMostOrder>
  ITK_CUDA_FEATURES_HOST_DEVICE static void
  AddTaps(const ExactField & field, const Position<float, 3> & position, float doubt, Displacement & displacement)
  {
    using Weights = SplineWeights<float, VMostOrder>;
    const Window & window = field.window;
    const int      order = Max(field.splineOrder, 1);
    const Weights  x(order, position.nearest[0], position.fraction[0]);
    const Weights  y(order, position.nearest[1], position.fraction[1]);
    const Weights  z(window.components == 3 ? order : 0, position.nearest[2], position.fraction[2]);
    const auto     vectorAt = [&](const Index & index) -> Vec<float, 3> {
      const std::int64_t offset = window.OffsetNear(index);
      const auto         component = [&](int i) {
        return field.holdsDoubles ? Narrowed(static_cast<const double *>(window.pixels)[offset + i])
                                              : static_cast<const float *>(window.pixels)[offset + i];
      };
      return { component(0), component(1), window.components == 3 ? component(2) : 0 };
    };
    const Vec<float, 3> nearest = vectorAt(position.nearest);
    Vec<float, 3>       change{};
    float               spread = 0;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int row = 0; row < (VMostOrder + 1) * (VMostOrder + 1); ++row)
    {
      const int   j = row % (VMostOrder + 1);
      const int   k = row / (VMostOrder + 1);
      const float rowWeight = y.weights[j] * z.weights[k];
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i <= VMostOrder; ++i)
      {
        const float weight = x.weights[i] * rowWeight;
        if (weight != 0)
        {
          const Vec<float, 3> vector = vectorAt({ x.first + i, y.first + j, z.first + k });
          ITK_CUDA_FEATURES_UNROLL
          for (unsigned int c = 0; c < 3; ++c)
          {
            change[c] += weight * (vector[c] - nearest[c]);
            spread = std::fmax(spread, std::fabs(vector[c] - nearest[c]));
          }
        }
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
