// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaANTSNeighborhoodCorrelationImageToImageMetricv4_h
#define itkCudaANTSNeighborhoodCorrelationImageToImageMetricv4_h

#include "itkCudaFeaturesImageMetric.h"

namespace itk
{
/** \class CudaANTSNeighborhoodCorrelationImageToImageMetricv4
 * \brief ANTSNeighborhoodCorrelationImageToImageMetricv4 on a GPU, for linear transforms.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TFixedImage,
          typename TMovingImage,
          typename TVirtualImage = TFixedImage,
          typename TInternalComputationValueType = double,
          typename TMetricTraits =
            DefaultImageToImageMetricTraitsv4<TFixedImage, TMovingImage, TVirtualImage, TInternalComputationValueType>>
class ITK_TEMPLATE_EXPORT CudaANTSNeighborhoodCorrelationImageToImageMetricv4
  : public CudaFeaturesImageMetric<ANTSNeighborhoodCorrelationImageToImageMetricv4<TFixedImage,
                                                                                   TMovingImage,
                                                                                   TVirtualImage,
                                                                                   TInternalComputationValueType,
                                                                                   TMetricTraits>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaANTSNeighborhoodCorrelationImageToImageMetricv4);

  using Self = CudaANTSNeighborhoodCorrelationImageToImageMetricv4;
  using Superclass =
    CudaFeaturesImageMetric<ANTSNeighborhoodCorrelationImageToImageMetricv4<TFixedImage,
                                                                            TMovingImage,
                                                                            TVirtualImage,
                                                                            TInternalComputationValueType,
                                                                            TMetricTraits>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaANTSNeighborhoodCorrelationImageToImageMetricv4);

protected:
  CudaANTSNeighborhoodCorrelationImageToImageMetricv4() = default;
  ~CudaANTSNeighborhoodCorrelationImageToImageMetricv4() override = default;
};
} // namespace itk

#endif
