// SPDX-License-Identifier: Apache-2.0
#include "itkCudaFeatures/detail/Interpolators.h"

#include "itkCudaFeatures/detail/Reports.h"

namespace itk::CudaFeatures::detail
{
bool
IsLabelLinear(const LightObject * interpolator)
{
  return IsInstanceOf(interpolator, "LabelImageGenericInterpolateImageFunction") &&
         ReadableTypeName(typeid(*interpolator).name()).find("itk::LinearInterpolateImageFunction,") !=
           std::string::npos;
}

std::optional<Interpolation>
SincTrial::Identify(unsigned int radius, double value)
{
  if (radius == 0 || 2 * radius > Interpolation::MostTaps)
  {
    return std::nullopt;
  }
  using Window = Interpolation::Window;
  // A window may compute in float.
  constexpr double   Tolerance = 1e-6;
  double             result = 0;
  const Volume       input{ const_cast<int *>(Pixels), { {}, { std::size(Pixels), 1, 1 } }, { ScalarTypeOf<int> } };
  const Volume       output{ &result, { {}, { 1, 1, 1 } }, { ScalarTypeOf<double> } };
  ResampleParameters parameters{ { { 2 } }, { { 2 }, { Index, 0, 0 } } };
  for (const Window window : { Window::Cosine, Window::Hamming, Window::Welch, Window::Lanczos, Window::Blackman })
  {
    for (const bool repeatsEdge : { true, false })
    {
      parameters.interpolation = { Interpolation::Kind::WindowedSinc, 0, window, radius, repeatsEdge };
      RunOnHost([](std::int64_t, const auto & onlyTask) { onlyTask(0); }, parameters, input, output);
      if (std::abs(result - value) < Tolerance)
      {
        return parameters.interpolation;
      }
    }
  }
  return std::nullopt;
}
} // namespace itk::CudaFeatures::detail
