// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_statistics_Keys_h
#define CudaImageFeatures_src_statistics_Keys_h

#include "CudaImageFeatures/detail/Arithmetic.h"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/masks/RawPixels.h"

// The kernels see every pixel as a 64-bit integer, its key. So one kernel serves all types, and needs no doubles.
namespace itk::CudaFeatures::detail
{
using Key = std::int64_t;

template <typename T>
ITK_CUDA_FEATURES_HOST_DEVICE Key
KeyOf(T value)
{
  if constexpr (IsReal<T>)
  {
    return SortKey(value);
  }
  else
  {
    return static_cast<Key>(value);
  }
}

/** Pixels of any type. With no data, every key is 0. */
struct KeyArray
{
  const void * data;
  ScalarType   type;

  /** Those past the first `count` are 0. */
  template <unsigned int VLength>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vec<Key, VLength>
                                              Load(std::int64_t first, std::int64_t stride, int count = VLength) const
  {
    Vec<Key, VLength> keys{};
    if (data != nullptr)
    {
      VisitStoredType(type, [&](auto zero) {
        const auto * pixels = static_cast<const decltype(zero) *>(data) + first;
        ITK_CUDA_FEATURES_UNROLL
        for (int i = 0; i < int{ VLength }; ++i)
        {
          keys[i] = KeyOf(i < count ? pixels[i * stride] : zero);
        }
      });
    }
    return keys;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE Key
  operator[](std::int64_t index) const
  {
    return Load<1>(index, 0)[0];
  }
};

/** A PixelSet among the keys of one type. The default holds all of them. */
struct KeySet
{
  Key           lower = 0;
  std::uint64_t span = ~std::uint64_t{};
  bool          isComplement = false;
  /** Keys of a greater magnitude count as in the range. This lets it hold NaN. */
  Key infinity = std::numeric_limits<Key>::max();

  [[nodiscard]] static ITK_CUDA_FEATURES_HOST_DEVICE KeySet
  Between(Key lower, Key upper, bool isComplement = false)
  {
    return { lower, static_cast<std::uint64_t>(upper) - static_cast<std::uint64_t>(lower), isComplement };
  }

  [[nodiscard]] static ITK_CUDA_FEATURES_HOST_DEVICE KeySet
  None(bool isComplement = false)
  {
    return { 0, ~std::uint64_t{}, !isComplement };
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  Contains(Key key) const
  {
    const bool isBetween = static_cast<std::uint64_t>(key) - static_cast<std::uint64_t>(lower) <= span;
    return (isBetween || key > infinity || ~key > infinity) != isComplement;
  }
};

inline KeySet
KeysOf(const PixelSet & values, ScalarType type)
{
  KeySet keys;
  VisitStoredType(type, [&](auto zero) {
    const auto lower = CheckedAs<decltype(zero)>(values.lower);
    const auto upper = CheckedAs<decltype(zero)>(values.upper);
    // The two zeros of a real type have different keys.
    const Key first = lower == 0 ? (IsReal<decltype(zero)> ? -1 : 0) : KeyOf(lower);
    keys = lower <= upper ? KeySet::Between(first, upper == 0 ? 0 : KeyOf(upper), values.isComplement)
                          : KeySet::None(values.isComplement);
    if (IsReal<decltype(zero)> && values.rangeHoldsNaN)
    {
      keys.infinity = KeyOf(std::numeric_limits<decltype(zero)>::infinity());
    }
  });
  return keys;
}

/** What the keys of one type mean. */
struct KeyCoding
{
  explicit KeyCoding(ScalarType type)
    : isSigned(type != StoredTypeOf<std::uint64_t>)
  {
    if (IsRealType(type))
    {
      VisitReal(NeedsDouble(type), [this](auto zero) {
        using Limits = std::numeric_limits<decltype(zero)>;
        fractionBits = Limits::digits - 1;
        infinity = KeyOf(Limits::infinity());
      });
    }
  }

  /** Turns a key into an unsigned integer that sorts as the values do, and such an integer back into a key. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::uint64_t
                                              Ordered(Key key) const
  {
    return static_cast<std::uint64_t>(key) ^ (std::uint64_t{ isSigned } << 63U);
  }
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Key
  KeyOfOrdered(std::uint64_t ordered) const
  {
    return static_cast<Key>(Ordered(static_cast<Key>(ordered)));
  }

  /** For a real number, its bits without the sign. */
  [[nodiscard]] static ITK_CUDA_FEATURES_HOST_DEVICE Key
  Magnitude(Key key)
  {
    return key < 0 ? ~key : key;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  ValueOf(Key key) const
  {
    if (fractionBits == 0)
    {
      return isSigned ? static_cast<double>(key) : static_cast<double>(static_cast<std::uint64_t>(key));
    }
    const double magnitude = infinity == KeyOf(HUGE_VALF) ? BitCast<float>(static_cast<std::int32_t>(Magnitude(key)))
                                                          : BitCast<double>(Magnitude(key));
    return key < 0 ? -magnitude : magnitude;
  }

  bool isSigned;
  /** This is 0 for integers. */
  int fractionBits = 0;
  /** Only NaN has a greater magnitude. */
  Key infinity = std::numeric_limits<Key>::max();
};
} // namespace itk::CudaFeatures::detail

#endif
