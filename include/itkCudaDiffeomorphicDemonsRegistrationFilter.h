// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaDiffeomorphicDemonsRegistrationFilter_h
#define itkCudaDiffeomorphicDemonsRegistrationFilter_h

#include "itkCudaFeaturesDemonsFilter.h"
#include "itkDiffeomorphicDemonsRegistrationFilter.h"

namespace itk
{
/** \class CudaDiffeomorphicDemonsRegistrationFilter
 * \brief DiffeomorphicDemonsRegistrationFilter on a GPU.
 *
 * \sa CudaFeaturesDemonsFilter
 * \ingroup CudaImageFeatures
 */
template <typename TFixedImage, typename TMovingImage, typename TDisplacementField>
class ITK_TEMPLATE_EXPORT CudaDiffeomorphicDemonsRegistrationFilter
  : public CudaFeaturesDemonsFilter<
      DiffeomorphicDemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>,
      CudaFeatures::DemonsParameters::Kind::Diffeomorphic>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaDiffeomorphicDemonsRegistrationFilter);

  using Self = CudaDiffeomorphicDemonsRegistrationFilter;
  using Superclass =
    CudaFeaturesDemonsFilter<DiffeomorphicDemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>,
                             CudaFeatures::DemonsParameters::Kind::Diffeomorphic>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaDiffeomorphicDemonsRegistrationFilter);

protected:
  CudaDiffeomorphicDemonsRegistrationFilter() = default;
  ~CudaDiffeomorphicDemonsRegistrationFilter() override = default;
};
} // namespace itk

#endif
