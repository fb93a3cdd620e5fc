// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaCorrelationImageToImageMetricv4_h
#define itkCudaCorrelationImageToImageMetricv4_h

#include "itkCudaFeaturesImageMetric.h"

namespace itk
{
/** \class CudaCorrelationImageToImageMetricv4
 * \brief CorrelationImageToImageMetricv4 on a GPU, for linear transforms.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TFixedImage,
          typename TMovingImage,
          typename TVirtualImage = TFixedImage,
          typename TInternalComputationValueType = double,
          typename TMetricTraits =
            DefaultImageToImageMetricTraitsv4<TFixedImage, TMovingImage, TVirtualImage, TInternalComputationValueType>>
class ITK_TEMPLATE_EXPORT CudaCorrelationImageToImageMetricv4
  : public CudaFeaturesImageMetric<CorrelationImageToImageMetricv4<TFixedImage,
                                                                   TMovingImage,
                                                                   TVirtualImage,
                                                                   TInternalComputationValueType,
                                                                   TMetricTraits>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaCorrelationImageToImageMetricv4);

  using Self = CudaCorrelationImageToImageMetricv4;
  using Superclass = CudaFeaturesImageMetric<CorrelationImageToImageMetricv4<TFixedImage,
                                                                             TMovingImage,
                                                                             TVirtualImage,
                                                                             TInternalComputationValueType,
                                                                             TMetricTraits>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaCorrelationImageToImageMetricv4);

protected:
  CudaCorrelationImageToImageMetricv4() = default;
  ~CudaCorrelationImageToImageMetricv4() override = default;
};
} // namespace itk

#endif
