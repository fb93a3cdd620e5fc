// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaMeanSquaresImageToImageMetricv4_h
#define itkCudaMeanSquaresImageToImageMetricv4_h

#include "itkCudaFeaturesImageMetric.h"

namespace itk
{
/** \class CudaMeanSquaresImageToImageMetricv4
 * \brief MeanSquaresImageToImageMetricv4 on a GPU, for linear transforms.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TFixedImage,
          typename TMovingImage,
          typename TVirtualImage = TFixedImage,
          typename TInternalComputationValueType = double,
          typename TMetricTraits =
            DefaultImageToImageMetricTraitsv4<TFixedImage, TMovingImage, TVirtualImage, TInternalComputationValueType>>
class ITK_TEMPLATE_EXPORT CudaMeanSquaresImageToImageMetricv4
  : public CudaFeaturesImageMetric<MeanSquaresImageToImageMetricv4<TFixedImage,
                                                                   TMovingImage,
                                                                   TVirtualImage,
                                                                   TInternalComputationValueType,
                                                                   TMetricTraits>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaMeanSquaresImageToImageMetricv4);

  using Self = CudaMeanSquaresImageToImageMetricv4;
  using Superclass = CudaFeaturesImageMetric<MeanSquaresImageToImageMetricv4<TFixedImage,
                                                                             TMovingImage,
                                                                             TVirtualImage,
                                                                             TInternalComputationValueType,
                                                                             TMetricTraits>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaMeanSquaresImageToImageMetricv4);

protected:
  CudaMeanSquaresImageToImageMetricv4() = default;
  ~CudaMeanSquaresImageToImageMetricv4() override = default;
};
} // namespace itk

#endif
