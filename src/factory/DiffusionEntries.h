// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_DiffusionEntries_h
#define CudaImageFeatures_src_DiffusionEntries_h

#include "factory/Entries.h"
#include "itkCudaCurvatureAnisotropicDiffusionImageFilter.h"
#include "itkCudaCurvatureFlowImageFilter.h"
#include "itkCudaGradientAnisotropicDiffusionImageFilter.h"
#include "itkCudaGradientVectorFlowImageFilter.h"
#include "itkCudaVectorGradientAnisotropicDiffusionImageFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
struct DiffusionEntries
{
  using Input = Image<T, VDimension>;
  using Real = Image<UsualReal<T>, VDimension>;
  using Field = Image<Vector<T, VDimension>, VDimension>;
  using Gradients = Image<CovariantVector<T, VDimension>, VDimension>;
  using Colours = Image<Vector<T, 3>, VDimension>;

  using Type = Join<If<IsUsual<T>,
                       CudaGradientAnisotropicDiffusionImageFilter<Input, Real>,
                       CudaCurvatureAnisotropicDiffusionImageFilter<Input, Real>,
                       CudaCurvatureFlowImageFilter<Input, Real>>,
                    If<IsReal<T>,
                       CudaGradientVectorFlowImageFilter<Gradients, Gradients>,
                       CudaVectorGradientAnisotropicDiffusionImageFilter<Field, Field>,
                       CudaVectorGradientAnisotropicDiffusionImageFilter<Colours, Colours>>>;
};

template <typename TFilter>
IfListedIn<TFilter, DiffusionEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
