// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_GaussianEntries_h
#define CudaImageFeatures_src_GaussianEntries_h

#include "factory/Entries.h"
#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaGradientRecursiveGaussianImageFilter.h"
#include "itkCudaLaplacianRecursiveGaussianImageFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
struct GaussianEntries
{
  using Input = Image<T, VDimension>;
  using Real = Image<UsualReal<T>, VDimension>;
  using Gradients = Image<CovariantVector<T, VDimension>, VDimension>;
  using Field = Image<Vector<T, VDimension>, VDimension>;
  using Arrays = Image<FixedArray<T, VDimension>, VDimension>;

  using Type = Join<TypeList<CudaGradientRecursiveGaussianImageFilter<Input>,
                             CudaGradientMagnitudeRecursiveGaussianImageFilter<Input, Real>,
                             CudaLaplacianRecursiveGaussianImageFilter<Input, Real>>,
                    // The level sets ask for this one, for their advection.
                    If<IsReal<T>, CudaGradientRecursiveGaussianImageFilter<Input, Arrays>>,
                    If<std::is_same_v<T, float>,
                       CudaGradientRecursiveGaussianImageFilter<Input, Gradients>,
                       // This one is for the cortical thickness in ANTs.
                       CudaGradientRecursiveGaussianImageFilter<Input, Field>>>;
};

template <typename TFilter>
IfListedIn<TFilter, GaussianEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
