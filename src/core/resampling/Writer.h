// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Writer_h
#define CudaImageFeatures_src_Writer_h

#include "CudaImageFeatures/Resample.h"
#include "CudaImageFeatures/detail/RealTypes.h"

#include <cstring>

namespace itk::CudaFeatures::detail
{
/** Calls `visit` with a zero of the unsigned type that has that many bytes. */
template <typename TVisit>
ITK_CUDA_FEATURES_HOST_DEVICE void
VisitWidth(int bytes, const TVisit & visit)
{
  bytes == 4   ? visit(std::uint32_t{})
  : bytes == 1 ? visit(std::uint8_t{})
  : bytes == 2 ? visit(std::uint16_t{})
               : visit(std::uint64_t{});
}

/** Stores values in an output whose type is known only at run time, so that one kernel serves all types. */
template <typename TReal>
struct Writer
{
  void * pixels;
  int    bytes;
  bool   isReal;
  bool   rounds;
  bool   propagatesNaN;
  TReal  lowest;
  TReal  highest;
  /** These are the bits of the padding in the output's type. Further components take the last. */
  Vec<std::uint64_t, ResampleParameters::MostPaddings> padding;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  StoreBits(std::int64_t offset, std::uint64_t bits) const
  {
    VisitWidth(bytes, [&](auto zero) {
      using Bits = decltype(zero);
      static_cast<Bits *>(pixels)[offset] = static_cast<Bits>(bits);
    });
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Store(std::int64_t offset, TReal value) const
  {
    value = std::isnan(value) ? value : std::fmin(std::fmax(value, lowest), highest);
    if (isReal && (sizeof(TReal) == 4 || bytes == 4))
    {
      static_cast<float *>(pixels)[offset] = static_cast<float>(value);
    }
    else if (isReal)
    {
      static_cast<TReal *>(pixels)[offset] = value;
    }
    else
    {
      using Whole = std::conditional_t<sizeof(TReal) == 4, std::int32_t, std::int64_t>;
      StoreBits(offset, std::isnan(value) ? 0 : static_cast<Whole>(rounds ? std::rint(value) : value));
    }
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Pad(std::int64_t offset, int component, bool isUnknown) const
  {
    const std::uint64_t notANumber = bytes == 4 ? 0x7FC00000U : 0x7FF8000000000000U;
    constexpr int       Last = ResampleParameters::MostPaddings - 1;
    StoreBits(offset + component, isUnknown && propagatesNaN ? notANumber : padding[Min(component, Last)]);
  }
};

template <typename TReal>
Writer<TReal>
WriterOf(const ResampleParameters & parameters, const Volume & output)
{
  const ScalarType type = output.pixel.type;
  const bool       isReal = IsRealType(type);
  const bool       isUnbounded = type == ScalarTypeOf<double> || (isReal && parameters.propagatesNaN);
  const auto       range = isUnbounded ? Vec<double, 2>{ -HUGE_VAL, HUGE_VAL } : RangeOf(type);
  Writer<TReal>    writer{ output.data,
                        static_cast<int>(SizeOf(type)),
                        isReal,
                        parameters.rounds,
                        isReal && parameters.propagatesNaN,
                        static_cast<TReal>(range[0]),
                        static_cast<TReal>(range[1]),
                        {} };
  for (std::size_t i = 0; i < ResampleParameters::MostPaddings; ++i)
  {
    const double value = parameters.padding[Min(i, parameters.padding.size() - 1)];
    const double inRange = isReal ? value : std::isnan(value) ? 0 : Clamp(value, range[0], range[1]);
    VisitScalarType(type, [&](auto zero) {
      const auto stored = static_cast<decltype(zero)>(inRange);
      std::memcpy(&writer.padding[i], &stored, sizeof(stored));
    });
  }
  return writer;
}
} // namespace itk::CudaFeatures::detail

#endif
