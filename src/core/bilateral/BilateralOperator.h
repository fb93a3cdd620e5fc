// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_BilateralOperator_h
#define CudaImageFeatures_src_BilateralOperator_h

#include "CudaImageFeatures/detail/FloatPair.h"
#include "core/stencil/Direct.h"

namespace itk::CudaFeatures::detail
{
/** Where ITK's table of range weights goes from one entry to the next. */
template <typename TReal>
struct alignas(16) RangeStep
{
  /** The least distance that gets the weight `after`, and what a float leaves out of it. */
  TReal distance;
  TReal remainder;
  TReal before;
  TReal after;
};

/** A weight jumps by up to 15% at a step, so each step must lie exactly where ITK's double arithmetic puts it. */
template <typename TReal>
struct MakeRangeStep
{
  static constexpr double Sigmas = 4;
  double                  sigma;
  int                     samples;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  StepsPerUnit() const
  {
    return samples / (Sigmas * sigma);
  }

  ITK_CUDA_FEATURES_HOST_DEVICE RangeStep<TReal>
                                operator()(int index) const
  {
    double distance = Sigmas * sigma;
    if (index < samples)
    {
      // The quotient is within a few doubles of the least one whose product reaches the index.
      distance = index / StepsPerUnit() * (1 - 0x1p-50);
      while (distance * StepsPerUnit() < index)
      {
        distance = std::nextafter(distance, HUGE_VAL);
      }
    }
    const auto weight = [this](int entry) {
      const double x = Sigmas * entry / samples;
      return static_cast<TReal>(entry < samples ? std::exp(-0.5 * x * x) : 0);
    };
    const auto rounded = static_cast<TReal>(distance);
    return { rounded, static_cast<TReal>(distance - rounded), weight(index - 1), weight(index) };
  }
};

/** The domain weights are a product of one for each axis. Their table holds x, then y, then z. */
template <typename TReal>
struct MakeDomainWeight
{
  Vec<int, 3>    radius;
  Vec<double, 3> sigmaInPixels;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Count() const
  {
    return 2 * (radius[0] + radius[1] + radius[2]) + 3;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(int index) const
  {
    unsigned int axis = 0;
    for (; index > 2 * radius[axis]; ++axis)
    {
      index -= 2 * radius[axis] + 1;
    }
    const double x = (index - radius[axis]) / sigmaInPixels[axis];
    return static_cast<TReal>(std::exp(-0.5 * x * x));
  }
};

/** A direct operator. It averages the differences from the centre, so an offset costs no precision. */
template <typename TReal, bool VPropagatesNaN>
struct BilateralOperator
{
  using InputType = TReal;
  using OutputType = TReal;

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return radius;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const DirectNeighborhood<TReal> & at, TReal * output) const
  {
    const TReal * alongX = domainWeights + radius[0];
    const TReal * alongY = alongX + radius[0] + 1 + radius[1];
    const TReal * alongZ = alongY + radius[1] + 1 + radius[2];
    const TReal   center = at.Component(0, 0, 0);
    TReal         sum = 0;
    TReal         weights = 0;
    for (int dz = -radius[2]; dz <= radius[2]; ++dz)
    {
      for (int dy = -radius[1]; dy <= radius[1]; ++dy)
      {
        const TReal * row = at.Row(dy, dz);
        TReal         rowSum = 0;
        TReal         rowWeights = 0;
        for (int dx = -radius[0]; dx <= radius[0]; ++dx)
        {
          const TReal value = row[at.Column(dx)];
          const TReal weight = alongX[dx] * RangeWeight(value, center);
          // NaN and infinity have no weight, but would get in through the product.
          const bool counts = VPropagatesNaN ? !std::isinf(value - center) : weight > 0;
          rowSum += counts ? weight * (value - center) : 0;
          rowWeights += weight;
        }
        sum += alongY[dy] * alongZ[dz] * rowSum;
        weights += alongY[dy] * alongZ[dz] * rowWeights;
      }
    }
    *output = center + sum / weights;
  }

  Vec<int, 3>              radius;
  const TReal *            domainWeights;
  const RangeStep<TReal> * steps;
  TReal                    stepsPerUnit;
  TReal                    lastStep;

private:
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TReal
  RangeWeight(TReal value, TReal center) const
  {
    const TReal            distance = std::fabs(value - center);
    const RangeStep<TReal> nearest =
      steps[static_cast<int>(std::fmin(distance * stepsPerUnit + TReal{ 0.5 }, lastStep))];
    bool before = distance < nearest.distance;
    if constexpr (std::is_same_v<TReal, float>)
    {
      const float lost = ExactSum(std::fmax(value, center), -std::fmin(value, center)).low;
      before |= distance == nearest.distance && lost < nearest.remainder;
    }
    return before ? nearest.before : nearest.after;
  }
};
} // namespace itk::CudaFeatures::detail

#endif
