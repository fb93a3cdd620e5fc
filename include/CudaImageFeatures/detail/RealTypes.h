// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_RealTypes_h
#define CudaImageFeatures_detail_RealTypes_h

#include "CudaImageFeatures/detail/Validation.h"

#include <cmath>
#include <limits>

// From run-time types to the few that most kernels are compiled for.
namespace itk::CudaFeatures::detail
{
/** Whether any of the types has values that a float does not hold. */
template <typename... TTypes>
bool
NeedsDouble(TTypes... types)
{
  bool wide = false;
  (VisitScalarType(types, [&wide](auto zero) { wide = wide || !FitsFloat<decltype(zero)>; }), ...);
  return wide;
}

inline bool
IsRealType(ScalarType type)
{
  return type == ScalarTypeOf<float> || type == ScalarTypeOf<double>;
}

/** The lowest and the highest finite value. */
inline Vec<double, 2>
RangeOf(ScalarType type)
{
  Vec<double, 2> range{};
  VisitScalarType(type, [&range](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    range = { static_cast<double>(Limits::lowest()), static_cast<double>(Limits::max()) };
  });
  return range;
}

/** The least TReal that is not below `value`. */
template <typename TReal>
TReal
RoundedUp(double value)
{
  const auto nearest = static_cast<TReal>(value);
  return nearest < value ? std::nextafter(nearest, std::numeric_limits<TReal>::infinity()) : nearest;
}

template <typename TReal>
TReal
RoundedDown(double value)
{
  return -RoundedUp<TReal>(-value);
}

/** Calls `visitor` with a zero of double or of float. */
template <typename TVisitor>
void
VisitReal(bool needsDouble, const TVisitor & visitor)
{
  needsDouble ? visitor(0.0) : visitor(0.0F);
}

/** Calls `visitor` with the flag as a std::bool_constant. */
template <typename TVisitor>
void
VisitFlag(bool flag, const TVisitor & visitor)
{
  flag ? visitor(std::true_type{}) : visitor(std::false_type{});
}

/** Calls `visitor` with 2 or 3 as a std::integral_constant. */
template <typename TVisitor>
void
VisitDimension(unsigned int dimension, const TVisitor & visitor)
{
  ValidateDimension(dimension);
  dimension == 2 ? visitor(std::integral_constant<unsigned int, 2>{})
                 : visitor(std::integral_constant<unsigned int, 3>{});
}

template <typename TVisitor>
void
VisitRealAndDimension(bool needsDouble, unsigned int dimension, const TVisitor & visitor)
{
  VisitReal(needsDouble, [&](auto zero) { VisitDimension(dimension, [&](auto axes) { visitor(zero, axes); }); });
}
} // namespace itk::CudaFeatures::detail

#endif
