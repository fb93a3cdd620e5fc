// SPDX-License-Identifier: Apache-2.0
#include "factory/Entries.h"
#include "itkCudaHessianRecursiveGaussianImageFilter.h"
#include "itkCudaMultiScaleHessianBasedMeasureImageFilter.h"
#include "itkCudaSymmetricEigenAnalysisImageFilter.h"

namespace itk::CudaFeatures::detail
{
void
AddMeasureEntries(CudaImageFeaturesFactory & factory)
{
  ForEachTypeAndDimension(ScalarTypes{}, [&factory](auto zero, auto dimension) {
    using T = decltype(zero);
    using Input = Image<T, dimension>;
    using Hessians = Image<SymmetricSecondRankTensor<double, dimension>, dimension>;
    factory.Override<CudaHessianRecursiveGaussianImageFilter<Input>>();
    factory.Override<CudaMultiScaleHessianBasedMeasureImageFilter<Input, Hessians, Image<UsualReal<T>, dimension>>>();
    if constexpr (IsReal<T>)
    {
      using Tensors = Image<SymmetricSecondRankTensor<T, dimension>, dimension>;
      factory.Override<CudaSymmetricEigenAnalysisImageFilter<Tensors, Image<FixedArray<T, dimension>, dimension>>>();
      factory.Override<CudaHessianToObjectnessMeasureImageFilter<Hessians, Input>>();
      if constexpr (dimension == 3)
      {
        factory.Override<CudaHessian3DToVesselnessMeasureImageFilter<T>>();
      }
    }
  });
}
} // namespace itk::CudaFeatures::detail
