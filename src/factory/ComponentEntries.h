// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_ComponentEntries_h
#define CudaImageFeatures_src_ComponentEntries_h

#include "factory/Entries.h"
#include "itkCudaBinaryFillholeImageFilter.h"
#include "itkCudaConnectedComponentImageFilter.h"
#include "itkCudaConnectedThresholdImageFilter.h"
#include "itkCudaRegionalMaximaImageFilter.h"
#include "itkCudaRegionalMinimaImageFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
struct ComponentEntries
{
  using Input = Image<T, VDimension>;
  using Bytes = Image<std::uint8_t, VDimension>;
  using Longs = Image<SizeValueType, VDimension>;

  using Type = Join<If<IsUsual<T> && FitsFloat<T>,
                       CudaConnectedThresholdImageFilter<Input, Bytes>,
                       CudaConnectedThresholdImageFilter<Input, Input>,
                       CudaRegionalMaximaImageFilter<Input, Input>,
                       CudaRegionalMinimaImageFilter<Input, Input>>,
                    If<IsUsual<T> && !IsReal<T>,
                       CudaBinaryFillholeImageFilter<Input>,
                       CudaConnectedComponentImageFilter<Input, Image<std::uint16_t, VDimension>>,
                       CudaConnectedComponentImageFilter<Input, Image<std::uint32_t, VDimension>>,
                       CudaConnectedComponentImageFilter<Input, Longs>>,
                    // ANTs labels images of these types.
                    If<std::is_same_v<T, std::int32_t>, CudaConnectedComponentImageFilter<Input, Input>>,
                    If<std::is_same_v<T, std::uint32_t>,
                       CudaConnectedComponentImageFilter<Input, Input>,
                       CudaConnectedComponentImageFilter<Longs, Longs>>>;
};

template <typename TFilter>
IfListedIn<TFilter, ComponentEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
