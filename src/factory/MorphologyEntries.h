// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_MorphologyEntries_h
#define CudaImageFeatures_src_MorphologyEntries_h

#include "factory/Entries.h"
#include "itkBinaryBallStructuringElement.h"
#include "itkCudaBinaryContourImageFilter.h"
#include "itkCudaBinaryDilateImageFilter.h"
#include "itkCudaBinaryErodeImageFilter.h"
#include "itkCudaBinaryMorphologicalClosingImageFilter.h"
#include "itkCudaBinaryMorphologicalOpeningImageFilter.h"
#include "itkCudaGrayscaleDilateImageFilter.h"
#include "itkCudaGrayscaleErodeImageFilter.h"
#include "itkCudaLabelContourImageFilter.h"
#include "itkCudaMorphologicalGradientImageFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
struct MorphologyEntries
{
  using Input = Image<T, VDimension>;
  using Flat = FlatStructuringElement<VDimension>;
  using Ball = BinaryBallStructuringElement<T, VDimension>;

  // ITK's opening and closing make their parts with New(), so they gain from those entries where they have none.
  using Type = Join<If<IsUsual<T> && FitsFloat<T>,
                       CudaBinaryDilateImageFilter<Input, Input, Flat>,
                       CudaBinaryDilateImageFilter<Input, Input, Ball>,
                       CudaBinaryErodeImageFilter<Input, Input, Flat>,
                       CudaBinaryErodeImageFilter<Input, Input, Ball>,
                       CudaBinaryContourImageFilter<Input, Input>,
                       CudaGrayscaleDilateImageFilter<Input, Input, Flat>,
                       CudaGrayscaleErodeImageFilter<Input, Input, Flat>,
                       CudaMorphologicalGradientImageFilter<Input, Input, Flat>>,
                    If<IsUsual<T> && !IsReal<T>,
                       CudaBinaryMorphologicalOpeningImageFilter<Input, Input, Flat>,
                       CudaBinaryMorphologicalClosingImageFilter<Input, Input, Flat>,
                       CudaLabelContourImageFilter<Input, Input>>,
                    // ANTs keeps its masks in floats. The plug-in can weigh a whole closing only if that is an entry.
                    If<std::is_same_v<T, float>,
                       CudaBinaryMorphologicalOpeningImageFilter<Input, Input, Flat>,
                       CudaBinaryMorphologicalOpeningImageFilter<Input, Input, Ball>,
                       CudaBinaryMorphologicalClosingImageFilter<Input, Input, Flat>,
                       CudaBinaryMorphologicalClosingImageFilter<Input, Input, Ball>,
                       CudaGrayscaleDilateImageFilter<Input, Input, Ball>,
                       CudaGrayscaleErodeImageFilter<Input, Input, Ball>>,
                    If<std::is_same_v<T, std::uint32_t>, CudaBinaryContourImageFilter<Input, Input>>>;
};

template <typename TFilter>
IfListedIn<TFilter, MorphologyEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
