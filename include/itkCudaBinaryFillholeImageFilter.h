// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaBinaryFillholeImageFilter_h
#define itkCudaBinaryFillholeImageFilter_h

#include "CudaImageFeatures/Components.h"
#include "itkBinaryFillholeImageFilter.h"
#include "itkCudaFeaturesMaskImageFilter.h"

namespace itk
{
/** \class CudaBinaryFillholeImageFilter
 * \brief BinaryFillholeImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT CudaBinaryFillholeImageFilter
  : public CudaFeaturesMaskImageFilter<BinaryFillholeImageFilter<TInputImage>, CudaFeatures::FillHolesParameters>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryFillholeImageFilter);

  using Self = CudaBinaryFillholeImageFilter;
  using Superclass =
    CudaFeaturesMaskImageFilter<BinaryFillholeImageFilter<TInputImage>, CudaFeatures::FillHolesParameters>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryFillholeImageFilter);

protected:
  CudaBinaryFillholeImageFilter() = default;
  ~CudaBinaryFillholeImageFilter() override = default;

  [[nodiscard]] CudaFeatures::FillHolesParameters
  GetParameters() const override
  {
    // ITK's getter is not const.
    const auto foreground = const_cast<Self *>(this)->GetForegroundValue();
    return { Superclass::Dimension, CudaFeatures::MaskValues::OfLabel(foreground), this->GetFullyConnected() };
  }
};
} // namespace itk

#endif
