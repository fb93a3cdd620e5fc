// SPDX-License-Identifier: Apache-2.0
#include "factory/Entries.h"
#include "itkCudaBinaryThresholdImageFilter.h"
#include "itkCudaCastImageFilter.h"
#include "itkCudaClampImageFilter.h"
#include "itkCudaIntensityWindowingImageFilter.h"
#include "itkCudaRescaleIntensityImageFilter.h"
#include "itkCudaShiftScaleImageFilter.h"
#include "itkCudaSigmoidImageFilter.h"
#include "itkCudaVectorMagnitudeImageFilter.h"

namespace itk::CudaFeatures::detail
{
void
AddIntensityEntries(CudaImageFeaturesFactory & factory)
{
  ForEachTypeAndDimension(UsualTypes{}, [&factory](auto zero, auto dimension) {
    using T = decltype(zero);
    using Input = Image<T, dimension>;
    using Bytes = Image<std::uint8_t, dimension>;
    using Floats = Image<float, dimension>;
    factory.Override<CudaCastImageFilter<Input, Floats>>();
    factory.Override<CudaCastImageFilter<Floats, Input>>();
    factory.Override<CudaSigmoidImageFilter<Input, Input>>();
    factory.Override<CudaRescaleIntensityImageFilter<Input, Input>>();
    factory.Override<CudaRescaleIntensityImageFilter<Input, Bytes>>();
    factory.Override<CudaRescaleIntensityImageFilter<Floats, Input>>();
    factory.Override<CudaIntensityWindowingImageFilter<Input, Input>>();
    factory.Override<CudaIntensityWindowingImageFilter<Input, Bytes>>();
    factory.Override<CudaShiftScaleImageFilter<Input, Input>>();
    factory.Override<CudaClampImageFilter<Floats, Input>>();
    factory.Override<CudaClampImageFilter<Input, Input>>();
    factory.Override<CudaBinaryThresholdImageFilter<Input, Input>>();
    factory.Override<CudaBinaryThresholdImageFilter<Input, Bytes>>();
    if constexpr (IsReal<T>)
    {
      factory.Override<CudaVectorMagnitudeImageFilter<Image<Vector<T, dimension>, dimension>, Input>>();
      factory.Override<CudaVectorMagnitudeImageFilter<Image<CovariantVector<T, dimension>, dimension>, Input>>();
    }
  });
}
} // namespace itk::CudaFeatures::detail
