// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_RegistrationEntries_h
#define CudaImageFeatures_src_RegistrationEntries_h

#include "factory/Entries.h"
#include "itkCudaDemonsRegistrationFilter.h"
#include "itkCudaDiffeomorphicDemonsRegistrationFilter.h"
#include "itkCudaExponentialDisplacementFieldImageFilter.h"
#include "itkCudaFastSymmetricForcesDemonsRegistrationFilter.h"
#include "itkCudaWarpImageFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
struct RegistrationEntries
{
  using Input = Image<T, VDimension>;
  using Displacements = Image<Vector<float, VDimension>, VDimension>;

  using Type = Join<If<IsUsual<T> && FitsFloat<T>, CudaWarpImageFilter<Input, Input, Displacements>>,
                    // Programs cast to float before they register, as ITK's multiresolution registration does.
                    If<std::is_same_v<T, float>,
                       CudaDemonsRegistrationFilter<Input, Input, Displacements>,
                       CudaFastSymmetricForcesDemonsRegistrationFilter<Input, Input, Displacements>,
                       CudaDiffeomorphicDemonsRegistrationFilter<Input, Input, Displacements>,
                       CudaExponentialDisplacementFieldImageFilter<Displacements, Displacements>>>;
};

template <typename TFilter>
IfListedIn<TFilter, RegistrationEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
