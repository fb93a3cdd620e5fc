// SPDX-License-Identifier: Apache-2.0
#include "itkCudaFeatures/detail/DiscreteKernels.h"

#include "itkGaussianDerivativeOperator.h"
#include "itkGaussianOperator.h"

#include <algorithm>

namespace itk::CudaFeatures::detail
{
namespace
{
/** ITK divides by exp(variance). */
bool
OverflowsInITK(double variance)
{
  return std::isfinite(variance) && std::isinf(std::exp(variance));
}

template <typename TOperator>
std::vector<double>
TapsOf(TOperator & kernel, double variance, double maximumError, unsigned int maximumKernelWidth)
{
  kernel.SetMaximumError(maximumError);
  kernel.SetMaximumKernelWidth(maximumKernelWidth);
  kernel.SetVariance(variance);
  kernel.CreateDirectional();
  return { kernel.Begin(), kernel.End() };
}
} // namespace

void
DiscreteKernels::AddGaussian(double variance, double maximumError, unsigned int maximumKernelWidth)
{
  GaussianOperator<double, 1> kernel;
  // ITK's taps are made first, so that a bad maximum error throws ITK's exception.
  taps.push_back(TapsOf(kernel, variance, maximumError, maximumKernelWidth));
  if (OverflowsInITK(variance))
  {
    taps.back() = DiscreteGaussianTaps(variance, maximumError, maximumKernelWidth);
    areITKs = false;
  }
}

void
DiscreteKernels::AddDerivative(double       variance,
                               double       maximumError,
                               unsigned int maximumKernelWidth,
                               unsigned int order,
                               bool         normalize)
{
  GaussianDerivativeOperator<double, 1> kernel;
  kernel.SetOrder(order);
  kernel.SetNormalizeAcrossScale(normalize);
  taps.push_back(TapsOf(kernel, variance, maximumError, maximumKernelWidth));
  if (OverflowsInITK(variance))
  {
    taps.back() = DerivativeTaps(DiscreteGaussianTaps(variance, kernel.GetMaximumError(), maximumKernelWidth), order);
    for (double & tap : taps.back())
    {
      tap *= normalize ? std::pow(variance, order / 2.0) : 1;
    }
    areITKs = false;
  }
}
} // namespace itk::CudaFeatures::detail
