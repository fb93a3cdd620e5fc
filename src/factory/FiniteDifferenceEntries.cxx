// SPDX-License-Identifier: Apache-2.0
#include "factory/Entries.h"
#include "itkCudaDerivativeImageFilter.h"
#include "itkCudaDisplacementFieldJacobianDeterminantFilter.h"
#include "itkCudaGradientImageFilter.h"
#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaLaplacianImageFilter.h"
#include "itkCudaSobelEdgeDetectionImageFilter.h"
#include "itkCudaVectorGradientMagnitudeImageFilter.h"

namespace itk::CudaFeatures::detail
{
void
AddFiniteDifferenceEntries(CudaImageFeaturesFactory & factory)
{
  ForEachTypeAndDimension(ScalarTypes{}, [&factory](auto zero, auto dimension) {
    using T = decltype(zero);
    using Input = Image<T, dimension>;
    using Real = Image<UsualReal<T>, dimension>;
    factory.Override<CudaGradientImageFilter<Input>>();
    factory.Override<CudaGradientMagnitudeImageFilter<Input, Real>>();
    factory.Override<CudaDerivativeImageFilter<Input, Real>>();
    factory.Override<CudaSobelEdgeDetectionImageFilter<Input, Real>>();
    if constexpr (IsReal<T>)
    {
      using Field = Image<Vector<T, dimension>, dimension>;
      factory.Override<CudaGradientImageFilter<Input, T, T>>();
      factory.Override<CudaLaplacianImageFilter<Input, Input>>();
      factory.Override<CudaDisplacementFieldJacobianDeterminantFilter<Field>>();
      factory.Override<CudaDisplacementFieldJacobianDeterminantFilter<Field, T>>();
      // In 3D the result is deliberately not ITK's.
      if constexpr (dimension == 2)
      {
        factory.Override<CudaVectorGradientMagnitudeImageFilter<Field, T>>();
      }
    }
  });
}
} // namespace itk::CudaFeatures::detail
