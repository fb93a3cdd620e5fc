// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaHausdorffDistanceImageFilter_h
#define itkCudaHausdorffDistanceImageFilter_h

#include "CudaImageFeatures/Distance.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkHausdorffDistanceImageFilter.h"

namespace itk
{
/** \class CudaHausdorffDistanceImageFilter
 * \brief HausdorffDistanceImageFilter on a GPU.
 *
 * As in ITK, the output is the first input, and an image that is all 0 is an error.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage1, typename TInputImage2>
class ITK_TEMPLATE_EXPORT CudaHausdorffDistanceImageFilter
  : public CudaFeaturesImageFilter<HausdorffDistanceImageFilter<TInputImage1, TInputImage2>, true>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaHausdorffDistanceImageFilter);

  using Self = CudaHausdorffDistanceImageFilter;
  using Superclass = CudaFeaturesImageFilter<HausdorffDistanceImageFilter<TInputImage1, TInputImage2>, true>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using typename Superclass::RealType;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaHausdorffDistanceImageFilter);

  RealType
  GetHausdorffDistance() const override
  {
    return this->GetRanOnGPU() ? std::max(m_Found[0].greatest, m_Found[1].greatest)
                               : Superclass::GetHausdorffDistance();
  }

  RealType
  GetAverageHausdorffDistance() const override
  {
    const auto meanOf = [](const CudaFeatures::DirectedDistances & all) {
      return all.sum / static_cast<double>(all.count);
    };
    return this->GetRanOnGPU() ? (meanOf(m_Found[0]) + meanOf(m_Found[1])) / 2
                               : Superclass::GetAverageHausdorffDistance();
  }

protected:
  CudaHausdorffDistanceImageFilter() = default;
  ~CudaHausdorffDistanceImageFilter() override = default;

  [[nodiscard]] typename Superclass::Images
  GetImages() const override
  {
    auto images = Superclass::GetImages();
    images.AddInput(
      CudaFeatures::detail::AccessTo(static_cast<const TInputImage2 *>(this->ProcessObject::GetInput(1))));
    images.graftsInput = true;
    return images;
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    const CudaFeatures::HausdorffParameters parameters{
      CudaFeatures::detail::GridOf(*this->GetInput2(), this->GetUseImageSpacing()).spacing
    };
    Run(update.executor, parameters, update.input, update.inputs[1], &m_Found, CudaFeatures::detail::Residence::Host);
    if (m_Found[0].count == 0 || m_Found[1].count == 0)
    {
      throw CudaFeatures::Error(std::string("All pixels of the ") + (m_Found[0].count == 0 ? "first" : "second") +
                                " image are 0, so there is no distance.");
    }
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage1>::Value);
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage2>::Value);

  CudaFeatures::HausdorffResult m_Found{};
};
} // namespace itk

#endif
