// SPDX-License-Identifier: Apache-2.0
#include "factory/Entries.h"
#include "itkCudaCurvatureAnisotropicDiffusionImageFilter.h"
#include "itkCudaCurvatureFlowImageFilter.h"
#include "itkCudaGradientAnisotropicDiffusionImageFilter.h"
#include "itkCudaGradientVectorFlowImageFilter.h"
#include "itkCudaVectorGradientAnisotropicDiffusionImageFilter.h"

namespace itk::CudaFeatures::detail
{
void
AddDiffusionEntries(CudaImageFeaturesFactory & factory)
{
  ForEachTypeAndDimension(UsualTypes{}, [&factory](auto zero, auto dimension) {
    using T = decltype(zero);
    using Input = Image<T, dimension>;
    using Real = Image<UsualReal<T>, dimension>;
    factory.Override<CudaGradientAnisotropicDiffusionImageFilter<Input, Real>>();
    factory.Override<CudaCurvatureAnisotropicDiffusionImageFilter<Input, Real>>();
    factory.Override<CudaCurvatureFlowImageFilter<Input, Real>>();
    if constexpr (IsReal<T>)
    {
      using Gradients = Image<CovariantVector<T, dimension>, dimension>;
      using Field = Image<Vector<T, dimension>, dimension>;
      using Colours = Image<Vector<T, 3>, dimension>;
      factory.Override<CudaGradientVectorFlowImageFilter<Gradients, Gradients>>();
      factory.Override<CudaVectorGradientAnisotropicDiffusionImageFilter<Field, Field>>();
      factory.Override<CudaVectorGradientAnisotropicDiffusionImageFilter<Colours, Colours>>();
    }
  });
}
} // namespace itk::CudaFeatures::detail
