// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaDemonsRegistrationFilter_h
#define itkCudaDemonsRegistrationFilter_h

#include "itkCudaFeaturesDemonsFilter.h"
#include "itkDemonsRegistrationFilter.h"

namespace itk
{
/** \class CudaDemonsRegistrationFilter
 * \brief DemonsRegistrationFilter on a GPU.
 *
 * \sa CudaFeaturesDemonsFilter
 * \ingroup CudaImageFeatures
 */
template <typename TFixedImage, typename TMovingImage, typename TDisplacementField>
class ITK_TEMPLATE_EXPORT CudaDemonsRegistrationFilter
  : public CudaFeaturesDemonsFilter<DemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>,
                                    CudaFeatures::DemonsParameters::Kind::Classic>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaDemonsRegistrationFilter);

  using Self = CudaDemonsRegistrationFilter;
  using Superclass = CudaFeaturesDemonsFilter<DemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>,
                                              CudaFeatures::DemonsParameters::Kind::Classic>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaDemonsRegistrationFilter);

protected:
  CudaDemonsRegistrationFilter() = default;
  ~CudaDemonsRegistrationFilter() override = default;
};
} // namespace itk

#endif
