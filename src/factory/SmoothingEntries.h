// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_SmoothingEntries_h
#define CudaImageFeatures_src_SmoothingEntries_h

#include "factory/Entries.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
struct SmoothingEntries
{
  using Input = Image<T, VDimension>;
  using Real = Image<UsualReal<T>, VDimension>;
  using Floats = Image<float, VDimension>;
  using Field = Image<Vector<T, VDimension>, VDimension>;

  // The recursive Gaussian to float is the first pass of ITK's composites.
  using Type =
    Join<TypeList<CudaRecursiveGaussianImageFilter<Input, Floats>,
                  CudaSmoothingRecursiveGaussianImageFilter<Input>,
                  CudaSmoothingRecursiveGaussianImageFilter<Input, Real>,
                  CudaDiscreteGaussianImageFilter<Input>,
                  CudaDiscreteGaussianImageFilter<Input, Real>>,
         If<IsReal<T>, CudaRecursiveGaussianImageFilter<Input>, CudaSmoothingRecursiveGaussianImageFilter<Field>>>;
};

template <typename TFilter>
IfListedIn<TFilter, SmoothingEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
