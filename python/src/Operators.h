// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_python_Operators_h
#define CudaImageFeatures_python_Operators_h

#include "CudaImageFeatures/HessianMeasure.h"
#include "CudaImageFeatures/LocalExtrema.h"
#include "CudaImageFeatures/VectorGradientMagnitude.h"
#include "Filter.h"

// The stencils that run on the CPU too. Each function returns what makes the operator for a type and a dimension.
namespace package
{
inline auto
VectorGradientMagnitude(const PlacedGrid & placed, bool principal)
{
  return [=](auto zero, auto axes) {
    using T = decltype(zero);
    return VectorGradientMagnitudeOperator<T, RealFor<T>, axes>(principal, Leading<axes>(placed.grid.spacing));
  };
}

inline auto
EigenvaluesOfTensors(bool byMagnitude)
{
  return [=](auto zero, auto axes) {
    using Real = RealFor<decltype(zero)>;
    return EigenvaluesOperator<Real, Real, axes>(byMagnitude ? EigenvalueOrder::ByMagnitude : EigenvalueOrder::ByValue);
  };
}

inline auto
MeasureOfTensors(const HessianMeasure & measure)
{
  return [=](auto zero, auto axes) {
    using Real = RealFor<decltype(zero)>;
    return HessianMeasureOperator<Real, Real, axes>(measure);
  };
}

/** The value of T that lets the same pixels pass as `threshold`. */
template <typename T>
T
ThresholdAs(double threshold, bool minima)
{
  if constexpr (IsReal<T>)
  {
    return minima ? RoundedUp<T>(threshold) : RoundedDown<T>(threshold);
  }
  else
  {
    const Vec<double, 2> range = RangeOf(ScalarTypeOf<T>);
    return static_cast<T>(Clamp(minima ? std::ceil(threshold) : std::floor(threshold), range[0], range[1]));
  }
}

/** Calls `use` with the operator for pixels of type T. */
template <typename T, unsigned int VDimension, typename TUse>
void
WithExtrema(bool minima, bool fullyConnected, double threshold, const TUse & use)
{
  const T limit = ThresholdAs<T>(threshold, minima);
  minima ? use(LocalExtremaOperator<Minima, T, VDimension>(fullyConnected, limit))
         : use(LocalExtremaOperator<Maxima, T, VDimension>(fullyConnected, limit));
}
} // namespace package

#endif
