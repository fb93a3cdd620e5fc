// SPDX-License-Identifier: Apache-2.0
#include "factory/Entries.h"
#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaGradientRecursiveGaussianImageFilter.h"
#include "itkCudaLaplacianRecursiveGaussianImageFilter.h"

namespace itk::CudaFeatures::detail
{
void
AddGaussianEntries(CudaImageFeaturesFactory & factory)
{
  ForEachTypeAndDimension(ScalarTypes{}, [&factory](auto zero, auto dimension) {
    using T = decltype(zero);
    using Input = Image<T, dimension>;
    using Real = Image<UsualReal<T>, dimension>;
    factory.Override<CudaGradientRecursiveGaussianImageFilter<Input>>();
    factory.Override<CudaGradientMagnitudeRecursiveGaussianImageFilter<Input, Real>>();
    factory.Override<CudaLaplacianRecursiveGaussianImageFilter<Input, Real>>();
    if constexpr (IsReal<T>)
    {
      // For the advection of the level sets.
      factory.Override<CudaGradientRecursiveGaussianImageFilter<Input, Image<FixedArray<T, dimension>, dimension>>>();
    }
    if constexpr (std::is_same_v<T, float>)
    {
      factory.Override<
        CudaGradientRecursiveGaussianImageFilter<Input, Image<CovariantVector<float, dimension>, dimension>>>();
    }
  });
}
} // namespace itk::CudaFeatures::detail
