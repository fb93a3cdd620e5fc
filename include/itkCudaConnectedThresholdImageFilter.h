// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaConnectedThresholdImageFilter_h
#define itkCudaConnectedThresholdImageFilter_h

#include "CudaImageFeatures/Components.h"
#include "itkConnectedThresholdImageFilter.h"
#include "itkCudaFeaturesMaskImageFilter.h"

namespace itk
{
/** \class CudaConnectedThresholdImageFilter
 * \brief ConnectedThresholdImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaConnectedThresholdImageFilter
  : public CudaFeaturesMaskImageFilter<ConnectedThresholdImageFilter<TInputImage, TOutputImage>,
                                       CudaFeatures::ConnectedThresholdParameters>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaConnectedThresholdImageFilter);

  using Self = CudaConnectedThresholdImageFilter;
  using Superclass = CudaFeaturesMaskImageFilter<ConnectedThresholdImageFilter<TInputImage, TOutputImage>,
                                                 CudaFeatures::ConnectedThresholdParameters>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaConnectedThresholdImageFilter);

protected:
  CudaConnectedThresholdImageFilter() = default;
  ~CudaConnectedThresholdImageFilter() override = default;

  [[nodiscard]] CudaFeatures::ConnectedThresholdParameters
  GetParameters() const override
  {
    CudaFeatures::ConnectedThresholdParameters parameters{
      { { this->GetLower(), this->GetUpper() }, this->GetReplaceValue() },
      {},
      this->GetConnectivity() == Superclass::ConnectivityEnum::FullConnectivity
    };
    for (const auto & seed : this->GetSeeds())
    {
      parameters.seeds.push_back(CudaFeatures::detail::PerAxis<std::int64_t>(seed));
    }
    return parameters;
  }
};
} // namespace itk

#endif
