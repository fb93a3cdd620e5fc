// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Locators_h
#define CudaImageFeatures_src_Locators_h

#include "core/resampling/CoordinateTables.h"
#include "core/resampling/EstimatedChain.h"

// A locator finds the position in the input for a pixel of the output, both counted from their volume's start. Its
// nearest pixel is always ITK's. `Exact` gives ITK's continuous index along an axis, and `Doubt` bounds how far the
// position is from that. What the pixels of a row share is worked out once, by `RowOf`.
namespace itk::CudaFeatures::detail
{
/** Splits ITK's continuous index into a position. For floats it takes only integer instructions. */
struct PixelRounding
{
  /** This is the nearest pixel of an index that is not a number. */
  static constexpr int Unknown = -(1 << 30);

  Index inputStart;
  /** ITK rounds the last number below 1/2 up. These are its bits, on the axes where that decides between pixels.
   * Elsewhere they are those of 1/2 itself. */
  Vec<std::int64_t, 3> belowHalf;

  template <typename TReal>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  Split(double coordinate, unsigned int axis, Position<TReal, 3> & position) const
  {
    constexpr int          FractionBits = 26;
    constexpr int          Bias = 1023;
    constexpr std::int64_t Leading = std::int64_t{ 1 } << 52;
    constexpr std::int64_t Half = 1 << (FractionBits - 1);
    std::int64_t           bits = 0;
    std::memcpy(&bits, &coordinate, sizeof(bits));
    const int          exponent = static_cast<int>(bits >> 52 & 0x7FF);
    const std::int64_t digits = (bits & (Leading - 1)) | Leading;
    // Rounding down keeps every comparison with a half exact. Without a shift, the index is far outside any image.
    const std::int64_t fixed = (bits < 0 ? -digits : digits) >> Clamp(Bias + 52 - FractionBits - exponent, 0, 63);
    const auto         whole = static_cast<int>(((bits == belowHalf[axis] ? Half : fixed) + Half) >> FractionBits);
    position.nearest[axis] = exponent == 0x7FF && digits != Leading ? Unknown : whole - inputStart[axis];
    if constexpr (std::is_same_v<TReal, float>)
    {
      position.fraction[axis] = static_cast<float>(static_cast<int>(fixed - whole * 2 * Half)) / (2 * Half);
    }
    else
    {
      position.fraction[axis] = coordinate - whole;
    }
  }
};

struct LinearLocator
{
  GridMap<float, 3> map;
  float             noise;
  CoordinateTables  tables;
  PixelRounding     rounding;

  using Row = Vec<std::int64_t, 3>;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Row
  RowOf(const Index & index) const
  {
    return map.RowOf(index);
  }

  template <typename TReal>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Position<TReal, 3>
                                              Find(const Row & row, const Index & index) const
  {
    Position<TReal, 3> position{};
    if constexpr (std::is_same_v<TReal, float>)
    {
      position = map.InRow(row, index[0]);
      const auto & fraction = position.fraction;
      if (std::fmax(std::fmax(std::fabs(fraction[0]), std::fabs(fraction[1])), std::fabs(fraction[2])) < 0.5F - noise)
      {
        return position;
      }
    }
    // With the choice inside the loop, nvcc would issue the blend's double instructions for aligned grids too.
    const auto settle = [&](const auto & exact) {
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        if (std::is_same_v<TReal, double> || !(std::fabs(position.fraction[axis]) < 0.5F - noise))
        {
          rounding.Split(exact(axis), axis, position);
        }
      }
    };
    tables.isAligned ? settle([&](unsigned int axis) { return tables.Aligned(index, axis); })
                     : settle([&](unsigned int axis) { return tables.Blended(index, axis); });
    return position;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Exact(const Index & index, unsigned int axis) const
  {
    return tables.isAligned ? tables.Aligned(index, axis) : tables.Blended(index, axis);
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE float
  Doubt() const
  {
    return noise;
  }
};

struct ChainLocator
{
  ExactChain     exact;
  EstimatedChain estimate;
  Extent         outputStart;
  PixelRounding  rounding;

  using Row = LinearLocator::Row;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Row
  RowOf(const Index & index) const
  {
    return estimate.last.map.RowOf(index);
  }

  template <typename TReal>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Position<TReal, 3>
                                              Find(const Row & row, const Index & index) const
  {
    Position<TReal, 3> position{};
    if constexpr (std::is_same_v<TReal, float>)
    {
      const Displacement displacement = estimate(exact, index);
      const float        doubt = estimate.last.Doubt(displacement);
      const auto &       map = estimate.last.map;
      position = map.InRow(row, index[0]).Moved(Multiply(map.perDisplacement, displacement.vector));
      const auto isSure = [&](unsigned int axis) { return std::fabs(position.fraction[axis]) < 0.5F - doubt; };
      if (doubt <= estimate.mostDoubt && isSure(0) && isSure(1) && isSure(2))
      {
        return position;
      }
    }
    const Point coordinates = exact(InOutput(index));
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      rounding.Split(coordinates[axis], axis, position);
    }
    return position;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Exact(const Index & index, unsigned int axis) const
  {
    return Pick(exact(InOutput(index)), axis);
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE float
  Doubt() const
  {
    return estimate.mostDoubt;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Extent
  InOutput(const Index & index) const
  {
    return { outputStart[0] + index[0], outputStart[1] + index[1], outputStart[2] + index[2] };
  }
};
} // namespace itk::CudaFeatures::detail

#endif
