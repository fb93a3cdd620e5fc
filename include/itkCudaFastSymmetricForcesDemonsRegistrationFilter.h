// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFastSymmetricForcesDemonsRegistrationFilter_h
#define itkCudaFastSymmetricForcesDemonsRegistrationFilter_h

#include "itkCudaFeaturesDemonsFilter.h"
#include "itkFastSymmetricForcesDemonsRegistrationFilter.h"

namespace itk
{
/** \class CudaFastSymmetricForcesDemonsRegistrationFilter
 * \brief FastSymmetricForcesDemonsRegistrationFilter on a GPU.
 *
 * \sa CudaFeaturesDemonsFilter
 * \ingroup CudaImageFeatures
 */
template <typename TFixedImage, typename TMovingImage, typename TDisplacementField>
class ITK_TEMPLATE_EXPORT CudaFastSymmetricForcesDemonsRegistrationFilter
  : public CudaFeaturesDemonsFilter<
      FastSymmetricForcesDemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>,
      CudaFeatures::DemonsParameters::Kind::FastSymmetricForces>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFastSymmetricForcesDemonsRegistrationFilter);

  using Self = CudaFastSymmetricForcesDemonsRegistrationFilter;
  using Superclass =
    CudaFeaturesDemonsFilter<FastSymmetricForcesDemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>,
                             CudaFeatures::DemonsParameters::Kind::FastSymmetricForces>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaFastSymmetricForcesDemonsRegistrationFilter);

protected:
  CudaFastSymmetricForcesDemonsRegistrationFilter() = default;
  ~CudaFastSymmetricForcesDemonsRegistrationFilter() override = default;
};
} // namespace itk

#endif
