// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/Segment.h"

namespace itk::CudaFeatures::detail
{
namespace
{
using Pair = Waves::Pair;

Pair
Product(const Pair & a, const Pair & b)
{
  return { a[0] * b[0], a[1] * b[1] };
}

/** The sum of all the powers of each pole. */
Pair
Series(const Pair & poles)
{
  return { 1.0L / (1.0L - poles[0]), 1.0L / (1.0L - poles[1]) };
}

template <typename TReal>
State<TReal>
Rounded(const Pair & pair)
{
  State<TReal> state{};
  for (unsigned int pole = 0; pole < 2; ++pole)
  {
    state[pole] = { static_cast<TReal>(pair[pole].real()), static_cast<TReal>(pair[pole].imag()) };
  }
  return state;
}
} // namespace

template <typename TReal>
Poles<TReal>
MakePoles(const Waves & waves, int segmentsOfSpan)
{
  Poles<TReal> poles{};
  Pair         power{ 1, 1 };
  for (State<TReal> & each : poles.powers.values)
  {
    each = Rounded<TReal>(power);
    power = Product(power, waves.poles);
  }
  poles.halfJump = Rounded<TReal>(power);
  power = Product(power, power);
  poles.segmentJump = Rounded<TReal>(power);
  // In double, since a long double is very slow once it underflows.
  poles.spanJump = Rounded<TReal>({ std::pow(std::complex<double>(power[0]), segmentsOfSpan),
                                    std::pow(std::complex<double>(power[1]), segmentsOfSpan) });
  poles.steady = Rounded<TReal>(Series(waves.poles));
  // A state is at most the largest sample over 1 - |pole|. The rest is room for the level, and for sums of states.
  constexpr int Headroom = 5;
  const auto    slowest = std::max(std::abs(waves.poles[0]), std::abs(waves.poles[1]));
  poles.shrink = std::ldexp(TReal{ 1 }, std::ilogb(1 - slowest) - Headroom);
  return poles;
}

template <typename TReal>
Response<TReal>
MakeResponse(const Waves & waves)
{
  // The weights one place back, and one place ahead.
  Pair              back = Product(waves.weights, waves.poles);
  const long double sign = waves.order == 1 ? -1 : 1;
  Pair              ahead{ sign * back[0], sign * back[1] };
  long double       center = waves.center;
  if (TakesDifferences(waves))
  {
    // The weight of the difference between two samples is the sum of the weights of all the samples beyond it.
    const Pair tail = Product(back, Series(waves.poles));
    back = { -tail[0], -tail[1] };
    ahead = Product({ sign * tail[0], sign * tail[1] }, waves.poles);
    center = sign * (tail[0] + tail[1]).real();
  }

  Response<TReal> response{ {}, { Rounded<TReal>(back), Rounded<TReal>(ahead) } };
  response.taps[HalfLength - 1] = static_cast<TReal>(center);
  for (int distance = 1; distance < HalfLength; ++distance)
  {
    response.taps[HalfLength - 1 - distance] = static_cast<TReal>((back[0] + back[1]).real());
    response.taps[HalfLength - 1 + distance] = static_cast<TReal>((ahead[0] + ahead[1]).real());
    back = Product(back, waves.poles);
    ahead = Product(ahead, waves.poles);
  }
  return response;
}

#define INSTANTIATE(T)                                                         \
  template CudaImageFeatures_EXPORT Poles<T> MakePoles<T>(const Waves &, int); \
  template CudaImageFeatures_EXPORT Response<T> MakeResponse<T>(const Waves &);
ITK_CUDA_FEATURES_FOR_EACH_REAL(INSTANTIATE)
} // namespace itk::CudaFeatures::detail
