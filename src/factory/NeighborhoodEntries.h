// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_NeighborhoodEntries_h
#define CudaImageFeatures_src_NeighborhoodEntries_h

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
template <typename T, unsigned int VDimension>
struct NeighborhoodEntries
{
  using Input = Image<T, VDimension>;

  using Type = Join<If<IsUsual<T>,
                       CudaMedianImageFilter<Input, Input>,
                       CudaBilateralImageFilter<Input, Input>,
                       CudaUnsharpMaskImageFilter<Input>,
                       CudaLaplacianSharpeningImageFilter<Input, Input>,
                       CudaDifferenceOfGaussiansGradientImageFilter<Input, double>>,
                    If<IsReal<T>,
                       CudaDifferenceOfGaussiansGradientImageFilter<Input, T>,
                       CudaDiscreteGaussianDerivativeImageFilter<Input, Input>,
                       CudaZeroCrossingImageFilter<Input, Input>,
                       CudaZeroCrossingBasedEdgeDetectionImageFilter<Input, Input>>>;
};

template <typename TFilter>
IfListedIn<TFilter, NeighborhoodEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
