// SPDX-License-Identifier: Apache-2.0
#include "factory/Entries.h"
#include "itkCudaBilateralImageFilter.h"
#include "itkCudaDifferenceOfGaussiansGradientImageFilter.h"
#include "itkCudaDiscreteGaussianDerivativeImageFilter.h"
#include "itkCudaLaplacianSharpeningImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaUnsharpMaskImageFilter.h"
#include "itkCudaZeroCrossingImageFilter.h"
#include "itkCudaZeroCrossingBasedEdgeDetectionImageFilter.h"

namespace itk::CudaFeatures::detail
{
void
AddNeighborhoodEntries(CudaImageFeaturesFactory & factory)
{
  ForEachTypeAndDimension(UsualTypes{}, [&factory](auto zero, auto dimension) {
    using T = decltype(zero);
    using Input = Image<T, dimension>;
    factory.Override<CudaMedianImageFilter<Input, Input>>();
    factory.Override<CudaBilateralImageFilter<Input, Input>>();
    factory.Override<CudaUnsharpMaskImageFilter<Input>>();
    factory.Override<CudaLaplacianSharpeningImageFilter<Input, Input>>();
    factory.Override<CudaDifferenceOfGaussiansGradientImageFilter<Input, double>>();
    if constexpr (IsReal<T>)
    {
      factory.Override<CudaDifferenceOfGaussiansGradientImageFilter<Input, T>>();
      factory.Override<CudaDiscreteGaussianDerivativeImageFilter<Input, Input>>();
      factory.Override<CudaZeroCrossingImageFilter<Input, Input>>();
      factory.Override<CudaZeroCrossingBasedEdgeDetectionImageFilter<Input, Input>>();
    }
  });
}
} // namespace itk::CudaFeatures::detail
