// SPDX-License-Identifier: Apache-2.0
#include "factory/Entries.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"

namespace itk::CudaFeatures::detail
{
void
AddSmoothingEntries(CudaImageFeaturesFactory & factory)
{
  ForEachTypeAndDimension(ScalarTypes{}, [&factory](auto zero, auto dimension) {
    using T = decltype(zero);
    using Input = Image<T, dimension>;
    using Real = Image<UsualReal<T>, dimension>;
    // To float: the first pass of ITK's composites.
    factory.Override<CudaRecursiveGaussianImageFilter<Input, Image<float, dimension>>>();
    factory.Override<CudaSmoothingRecursiveGaussianImageFilter<Input>>();
    factory.Override<CudaSmoothingRecursiveGaussianImageFilter<Input, Real>>();
    factory.Override<CudaDiscreteGaussianImageFilter<Input>>();
    factory.Override<CudaDiscreteGaussianImageFilter<Input, Real>>();
    if constexpr (IsReal<T>)
    {
      using Field = Image<Vector<T, dimension>, dimension>;
      factory.Override<CudaRecursiveGaussianImageFilter<Input>>();
      factory.Override<CudaSmoothingRecursiveGaussianImageFilter<Field>>();
    }
  });
}
} // namespace itk::CudaFeatures::detail
