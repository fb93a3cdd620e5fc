// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_masks_RawPixels_h
#define CudaImageFeatures_src_masks_RawPixels_h

#include "CudaImageFeatures/Error.h"
#include "CudaImageFeatures/PixelSet.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <sstream>

// Kernels that only move pixels see them as unsigned integers of their size, so four of them serve all types.
namespace itk::CudaFeatures::detail
{
/** Calls `visitor` with a zero of the unsigned integer that has the type's size. */
template <typename TVisitor>
void
VisitRawType(ScalarType type, const TVisitor & visitor)
{
  switch (SizeOf(type))
  {
    case 1:
      return visitor(std::uint8_t{});
    case 2:
      return visitor(std::uint16_t{});
    case 4:
      return visitor(std::uint32_t{});
    default:
      return visitor(std::uint64_t{});
  }
}

/** Whether two integers are equal does not depend on their sign. */
template <typename T>
using UnsignedUnlessReal = typename std::conditional_t<IsReal<T>, std::common_type<T>, std::make_unsigned<T>>::type;

template <typename TTo, typename TFrom>
ITK_CUDA_FEATURES_HOST_DEVICE TTo
BitCast(TFrom from)
{
  static_assert(sizeof(TTo) == sizeof(TFrom));
  TTo to;
  memcpy(&to, &from, sizeof(to));
  return to;
}

/** Throws if T is an integer that cannot hold the value. */
template <typename T>
T
CheckedAs(const PixelValue & value)
{
  using Limits = std::numeric_limits<T>;
  const auto real = value.As<double>();
  if (Limits::is_integer && !(real == std::trunc(real) && real >= static_cast<double>(Limits::lowest()) &&
                              real <= static_cast<double>(Limits::max())))
  {
    std::ostringstream message;
    message << "The value " << real << " is not one of the pixels' type, which holds the integers from "
            << +Limits::lowest() << " to " << +Limits::max() << '.';
    throw Error(message.str());
  }
  return value.As<T>();
}

/** The bits of a pixel of `type` that has this value. */
template <typename TRaw>
TRaw
RawPixel(const PixelValue & value, ScalarType type)
{
  TRaw raw = 0;
  VisitStoredType(type, [&](auto zero) {
    if constexpr (sizeof(zero) == sizeof(TRaw))
    {
      raw = BitCast<TRaw>(CheckedAs<decltype(zero)>(value));
    }
  });
  return raw;
}
} // namespace itk::CudaFeatures::detail

#endif
