// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_DemonsOperators_h
#define CudaImageFeatures_src_DemonsOperators_h

#include "CudaImageFeatures/Demons.h"
#include "CudaImageFeatures/detail/Exponents.h"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/registration/FieldOperators.h"
#include "core/sampling/Placement.h"

namespace itk::CudaFeatures::detail
{
/** DemonsSums of the pixels of one block, in the field's type. */
template <typename TReal>
struct PartialDemonsSums
{
  TReal squaredDifference = 0;
  TReal squaredUpdate = 0;
  TReal pixels = 0;

  friend ITK_CUDA_FEATURES_HOST_DEVICE PartialDemonsSums
  operator+(const PartialDemonsSums & a, const PartialDemonsSums & b)
  {
    return { a.squaredDifference + b.squaredDifference, a.squaredUpdate + b.squaredUpdate, a.pixels + b.pixels };
  }

  ITK_CUDA_FEATURES_HOST_DEVICE explicit operator DemonsSums() const
  {
    return { squaredDifference, squaredUpdate, pixels };
  }
};

/** What the forces of an iteration read and write, all of one real type. */
struct ForceVolumes
{
  const Volume & fixed;
  const Volume & moving;
  /** The classic force does not read this. */
  const Volume & warped;
  const Volume & field;
  /** The update is added to this if it is the field. */
  const Volume & result;
  /** The moving image had this type before it was converted. */
  ScalarType movingType;
  /** This points to the fixed image's contrast, if the parameters are physical. */
  const void * contrast = nullptr;
};

/** The mark for "outside" in the warped image. As in ITK, a pixel that has this value anyway counts as outside too. */
inline double
OutsideMark(ScalarType movingType, ScalarType realType)
{
  return Min(RangeOf(movingType)[1], RangeOf(realType)[1]);
}

/** The update d G / (|G|^2 + d^2 / k) of a pixel, from the difference d of the images and a gradient G.
 *
 * The classic force interpolates the moving image itself. The other (ITK's ESM) reads a warped image, since it may need
 * its gradient. VMapsGradient is for the gradient MappedMoving, whose registers would slow the others down. */
template <typename TReal, unsigned int VDimension, bool VIsClassic, bool VMapsGradient>
struct ForceOperator
{
  using Total = PartialDemonsSums<TReal>;
  using Result = DemonsSums;
  using Vector = Vec<TReal, VDimension>;
  using Index = PixelIndex<VDimension>;

  ForceOperator(const DemonsParameters & parameters, const ForceVolumes & volumes, double resultScale)
    : fixed(SamplerOf<TReal, VDimension>(volumes.fixed))
    , moving(SamplerOf<TReal, VDimension>(volumes.moving))
    , warped(SamplerOf<TReal, VDimension>(volumes.warped))
    , startInFixed(ToPixelIndex<VDimension>(volumes.field.box.RelativeTo(volumes.fixed.box.start).start))
    , toMoving(
        MapBetween<TReal, VDimension>(parameters.fixed, volumes.field.box, parameters.moving, volumes.moving.box))
    , field(VectorsOf<TReal, VDimension>(volumes.field))
    , result(VectorsOf<TReal, VDimension>(volumes.result))
    , scale(static_cast<TReal>(resultScale))
    , outside(static_cast<TReal>(OutsideMark(volumes.movingType, ScalarTypeOf<TReal>)))
    , leastDifference(RoundedUp<TReal>(parameters.intensityDifferenceThreshold))
    , contrast(static_cast<const TReal *>(parameters.physical ? volumes.contrast : nullptr))
    // ITK's second force has twice the gradient, and so 4 times the denominator.
    , leastDenominator(static_cast<TReal>(parameters.physical ? 0
                                          : VIsClassic        ? 1e-9
                                                              : 1e-9 / 4))
    , usesFixed(parameters.gradient != DemonsParameters::Gradient::WarpedMoving)
    , usesWarped(parameters.gradient != DemonsParameters::Gradient::Fixed)
  {
    const Grid &            grid = parameters.fixed.grid;
    const Matrix<double, 3> inverse = parameters.physical ? IndexPerDisplacement(grid) : Matrix<double, 3>{};
    const auto              counts = [&](unsigned int axis) { return !parameters.physical || fixed.size[axis] > 1; };
    const int               axes = counts(0) + counts(1) + (VDimension == 3 && counts(VDimension - 1));
    double                  meanSquaredSpacing = 0;
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      meanSquaredSpacing += counts(axis) ? grid.spacing[axis] * grid.spacing[axis] / axes : 0;
      const double spacing = parameters.moving.grid.spacing[axis];
      inverseMovingSpacing[axis] = static_cast<TReal>(1 / spacing);
      for (unsigned int i = 0; i < VDimension; ++i)
      {
        const double perIndex = parameters.physical ? inverse[axis][i] : grid.direction[i][axis] / grid.spacing[axis];
        toPhysical[i][axis] = static_cast<TReal>(perIndex / (usesFixed && usesWarped ? 2 : 1));
        halfSteps[axis][i] = static_cast<TReal>(IndexPerDisplacement(parameters.moving.grid)[i][axis] * spacing / 2);
      }
    }
    // An update is at most half of sqrt(k) long.
    const double longest = VIsClassic ? 0.5 : parameters.maximumUpdateStepLength;
    inverseK = static_cast<TReal>(longest > 0 && axes > 0 ? 1 / (4 * longest * longest * meanSquaredSpacing) : 0);
  }

  ITK_CUDA_FEATURES_HOST_DEVICE Total
  operator()(const Index & index, std::int64_t offset) const
  {
    const bool    accumulates = result == field;
    const Vector  displacement = VIsClassic || VMapsGradient || accumulates ? field[offset] : Vector{};
    const Index   inFixed = ScaledSum(1, index, startInFixed);
    const TReal * fixedPixel = fixed.pixels + OffsetOf(inFixed, fixed.size);

    Vector gradient{};
    if constexpr (VMapsGradient)
    {
      gradient = MovingGradient(toMoving(index, displacement));
    }
    else
    {
      gradient = usesFixed ? FixedDifferences(inFixed, fixedPixel) : Vector{};
      if (!VIsClassic && usesWarped)
      {
        gradient = ScaledSum<TReal>(1, gradient, WarpedDifferences(index, warped.pixels + offset));
      }
      gradient = Multiply(toPhysical, gradient);
    }

    bool  inside = false;
    TReal difference = 0;
    if constexpr (VIsClassic)
    {
      const auto          position = toMoving(index, displacement);
      const Sample<TReal> sample = moving.Interpolate(position);
      inside = moving.Contains(position);
      difference = (*fixedPixel - sample.nearest) - sample.change;
    }
    else
    {
      inside = warped.pixels[offset] != outside;
      difference = *fixedPixel - warped.pixels[offset];
    }

    const TReal  least = contrast != nullptr ? leastDifference * *contrast : leastDifference;
    const bool   rests = !inside || std::fabs(difference) < least || difference == 0;
    const Vector update = rests ? Vector{} : Update(difference, gradient);
    result[offset] = ScaledSum(scale, update, accumulates ? displacement : Vector{});
    return inside ? Total{ difference * difference, Dot(update, update), 1 } : Total{};
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vector
  Update(TReal difference, Vector gradient) const
  {
    const auto denominatorOf = [&] { return Dot(gradient, gradient) + difference * inverseK * difference; };
    TReal      denominator = denominatorOf();
    if (denominator < leastDenominator)
    {
      return {};
    }
    if (denominator < TReal{ 0x1p-80 } || denominator > TReal{ 0x1p120 })
    {
      // The squares are near the ends of a float's range. A common factor does not change the update.
      const int   exponent = Max(CommonExponent(gradient), CommonExponent(Vec<TReal, 1>{ difference }));
      const TReal factor = PowerOfTwo<TReal>(-exponent);
      gradient = ScaledSum(factor, gradient);
      difference *= factor;
      denominator = Max(denominatorOf(), TReal{ 0x1p-120 });
    }
    return ScaledSum(difference / denominator, gradient);
  }

  /** Returns central differences, which are 0 at the edge. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vector
  FixedDifferences(const Index & index, const TReal * pixel) const
  {
    Vector differences{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      if (index[axis] > 0 && index[axis] < fixed.size[axis] - 1)
      {
        const int pitch = PitchOf(axis, fixed.size);
        differences[axis] = (pixel[pitch] - pixel[-pitch]) / 2;
      }
    }
    return differences;
  }

  /** Returns central differences, which become one-sided at the edge and beside a pixel that is outside the moving
   * image. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vector
  WarpedDifferences(const Index & index, const TReal * pixel) const
  {
    Vector differences{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      const int   pitch = PitchOf(axis, warped.size);
      const TReal previous = index[axis] > 0 ? pixel[-pitch] : outside;
      const TReal next = index[axis] < warped.size[axis] - 1 ? pixel[pitch] : outside;
      const TReal rise = (next != outside ? next : *pixel) - (previous != outside ? previous : *pixel);
      differences[axis] = next != outside && previous != outside ? rise / 2 : rise;
    }
    return differences;
  }

  /** Takes the gradient over one spacing along each physical axis. It is 0 where that leaves the image. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vector
  MovingGradient(const Position<TReal, VDimension> & position) const
  {
    Vector gradient{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      const auto before = position.Moved(halfSteps[axis], -1);
      const auto after = position.Moved(halfSteps[axis]);
      if (moving.Contains(before) && moving.Contains(after))
      {
        const Sample<TReal> low = moving.Interpolate(before);
        const Sample<TReal> high = moving.Interpolate(after);
        gradient[axis] = ((high.nearest - low.nearest) + (high.change - low.change)) * inverseMovingSpacing[axis];
      }
    }
    return gradient;
  }

  Sampler<TReal, VDimension> fixed;
  Sampler<TReal, VDimension> moving;
  Sampler<TReal, VDimension> warped;
  Index                      startInFixed;
  GridMap<TReal, VDimension> toMoving;
  const Vector *             field;
  Vector *                   result;
  TReal                      scale;
  TReal                      outside;
  TReal                      leastDifference;
  /** Unless this is null, it points to the unit of the least difference. */
  const TReal * contrast;
  TReal         leastDenominator;
  bool          usesFixed;
  bool          usesWarped;
  TReal         inverseK{};
  /** This takes the sum of the differences that are used to their mean gradient. */
  Matrix<TReal, VDimension> toPhysical{};
  /** Half a spacing along each physical axis, as a step in the moving image's index. */
  Matrix<TReal, VDimension> halfSteps{};
  Vector                    inverseMovingSpacing{};
};
} // namespace itk::CudaFeatures::detail

#endif
