// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_ResamplingEntries_h
#define CudaImageFeatures_src_ResamplingEntries_h

#include "factory/Entries.h"
#include "itkCudaExpandImageFilter.h"
#include "itkCudaResampleImageFilter.h"
#include "itkCudaTransformToDisplacementFieldFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
struct ResamplingEntries
{
  using Input = Image<T, VDimension>;
  using Chars = Image<char, VDimension>;
  using Field = Image<Vector<T, VDimension>, VDimension>;

  // Labels come in every integer type.
  using Type = Join<TypeList<CudaResampleImageFilter<Input, Input>>,
                    If<IsUsual<T> && !IsReal<T>, CudaResampleImageFilter<Input, Image<float, VDimension>>>,
                    // ANTs spells signed bytes in this way.
                    If<std::is_same_v<T, std::int8_t>, CudaResampleImageFilter<Chars, Chars>>,
                    If<IsUsual<T>, CudaExpandImageFilter<Input, Input>>,
                    If<IsReal<T>, CudaResampleImageFilter<Field, Field>, CudaTransformToDisplacementFieldFilter<Field>>,
                    // ANTs has these with its option for floats.
                    If<std::is_same_v<T, float>,
                       CudaResampleImageFilter<Input, Input, float>,
                       CudaResampleImageFilter<Field, Field, float>,
                       CudaTransformToDisplacementFieldFilter<Field, float>>>;
};

template <typename TFilter>
IfListedIn<TFilter, ResamplingEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
