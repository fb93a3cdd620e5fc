// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_PixelSet_h
#define CudaImageFeatures_PixelSet_h

#include "CudaImageFeatures/Types.h"

#include <variant>

namespace itk::CudaFeatures
{
/** A number of any pixel type. A double would not do, since it does not hold every 64-bit label. */
class PixelValue
{
public:
  template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T>>>
  constexpr PixelValue(T value)
    : m_Value(static_cast<Widest<T>>(value))
  {}

  template <typename T>
  [[nodiscard]] T
  As() const
  {
    return std::visit([](auto value) { return static_cast<T>(value); }, m_Value);
  }

private:
  template <typename T>
  using Widest = std::conditional_t<std::is_floating_point_v<T>,
                                    double,
                                    std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

  std::variant<std::int64_t, std::uint64_t, double> m_Value;
};

/** The values from `lower` to `upper`, both included, or all the others. NaN is among the others.
 * An image of integers must be able to hold both ends. */
struct PixelSet
{
  PixelValue lower;
  PixelValue upper;
  bool       isComplement = false;
  /** If set, NaN counts as one of the values from `lower` to `upper`. */
  bool rangeHoldsNaN = false;

  static constexpr PixelSet
  Only(PixelValue value)
  {
    return { value, value };
  }

  static constexpr PixelSet
  AllBut(PixelValue value)
  {
    return { value, value, true };
  }
};

/** How a filter finds a mask in its input, and writes one. By default all but 0 is inside, and it writes 1 and 0. */
struct MaskValues
{
  PixelSet   inside = PixelSet::AllBut(0);
  PixelValue foreground = 1;
  PixelValue background = 0;
  /** Whether a pixel that was outside the mask, and stays so, keeps its value. The output then has the input's type. */
  bool keepsOtherValues = false;

  /** As ITK's binary filters do it: one label is the mask, and the others are kept. */
  static constexpr MaskValues
  OfLabel(PixelValue label, PixelValue background = 0)
  {
    return { PixelSet::Only(label), label, background, true };
  }
};
} // namespace itk::CudaFeatures

#endif
