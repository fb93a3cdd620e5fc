// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_IntensityEntries_h
#define CudaImageFeatures_src_IntensityEntries_h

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
template <typename T, unsigned int VDimension>
struct IntensityEntries
{
  using Input = Image<T, VDimension>;
  using Floats = Image<float, VDimension>;
  using Bytes = Image<std::uint8_t, VDimension>;
  using Field = Image<Vector<T, VDimension>, VDimension>;
  using Gradients = Image<CovariantVector<T, VDimension>, VDimension>;

  using Type =
    Join<If<IsUsual<T>,
            CudaCastImageFilter<Input, Floats>,
            CudaCastImageFilter<Floats, Input>,
            CudaSigmoidImageFilter<Input, Input>,
            CudaRescaleIntensityImageFilter<Input, Input>,
            CudaRescaleIntensityImageFilter<Input, Bytes>,
            CudaRescaleIntensityImageFilter<Floats, Input>,
            CudaIntensityWindowingImageFilter<Input, Input>,
            CudaIntensityWindowingImageFilter<Input, Bytes>,
            CudaShiftScaleImageFilter<Input, Input>,
            CudaClampImageFilter<Floats, Input>,
            CudaClampImageFilter<Input, Input>,
            CudaBinaryThresholdImageFilter<Input, Input>,
            CudaBinaryThresholdImageFilter<Input, Bytes>>,
         If<IsReal<T>, CudaVectorMagnitudeImageFilter<Field, Input>, CudaVectorMagnitudeImageFilter<Gradients, Input>>>;
};

template <typename TFilter>
IfListedIn<TFilter, IntensityEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
