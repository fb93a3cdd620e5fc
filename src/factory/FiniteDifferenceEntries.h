// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_FiniteDifferenceEntries_h
#define CudaImageFeatures_src_FiniteDifferenceEntries_h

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
template <typename T, unsigned int VDimension>
struct FiniteDifferenceEntries
{
  using Input = Image<T, VDimension>;
  using Real = Image<UsualReal<T>, VDimension>;
  using Field = Image<Vector<T, VDimension>, VDimension>;

  using Type = Join<TypeList<CudaGradientImageFilter<Input>,
                             CudaGradientMagnitudeImageFilter<Input, Real>,
                             CudaDerivativeImageFilter<Input, Real>,
                             CudaSobelEdgeDetectionImageFilter<Input, Real>>,
                    If<IsReal<T>,
                       CudaGradientImageFilter<Input, T, T>,
                       CudaLaplacianImageFilter<Input, Input>,
                       CudaDisplacementFieldJacobianDeterminantFilter<Field>,
                       CudaDisplacementFieldJacobianDeterminantFilter<Field, T>>,
                    // In 3D the result is deliberately not ITK's.
                    If<IsReal<T> && VDimension == 2, CudaVectorGradientMagnitudeImageFilter<Field, T>>>;
};

template <typename TFilter>
IfListedIn<TFilter, FiniteDifferenceEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
