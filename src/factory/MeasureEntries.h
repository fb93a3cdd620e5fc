// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_MeasureEntries_h
#define CudaImageFeatures_src_MeasureEntries_h

#include "factory/Entries.h"
#include "itkCudaHessianRecursiveGaussianImageFilter.h"
#include "itkCudaMultiScaleHessianBasedMeasureImageFilter.h"
#include "itkCudaSymmetricEigenAnalysisImageFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
struct MeasureEntries
{
  using Input = Image<T, VDimension>;
  using Real = Image<UsualReal<T>, VDimension>;
  using Arrays = Image<FixedArray<T, VDimension>, VDimension>;
  using Hessians = Image<SymmetricSecondRankTensor<double, VDimension>, VDimension>;
  using Tensors = Image<SymmetricSecondRankTensor<T, VDimension>, VDimension>;

  using Type = Join<TypeList<CudaHessianRecursiveGaussianImageFilter<Input>,
                             CudaMultiScaleHessianBasedMeasureImageFilter<Input, Hessians, Real>>,
                    If<IsReal<T>,
                       CudaSymmetricEigenAnalysisImageFilter<Tensors, Arrays>,
                       CudaHessianToObjectnessMeasureImageFilter<Hessians, Input>>,
                    If<IsReal<T> && VDimension == 3, CudaHessian3DToVesselnessMeasureImageFilter<T>>>;
};

template <typename TFilter>
IfListedIn<TFilter, MeasureEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
