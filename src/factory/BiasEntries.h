// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_BiasEntries_h
#define CudaImageFeatures_src_BiasEntries_h

#include "factory/Entries.h"
#include "itkCudaBSplineControlPointImageFilter.h"
#include "itkCudaN4BiasFieldCorrectionImageFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
struct BiasEntries
{
  using Input = Image<T, VDimension>;

  using Type = Join<If<IsReal<T>, CudaN4BiasFieldCorrectionImageFilter<Input>>,
                    // ANTs has a mask of floats. N4's lattice holds floats for every type of image.
                    If<std::is_same_v<T, float>,
                       CudaN4BiasFieldCorrectionImageFilter<Input, Input>,
                       CudaBSplineControlPointImageFilter<Image<Vector<float, 1>, VDimension>>>>;
};

template <typename TFilter>
IfListedIn<TFilter, BiasEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
