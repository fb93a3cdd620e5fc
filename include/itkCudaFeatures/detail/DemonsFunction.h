// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_DemonsFunction_h
#define itkCudaFeatures_detail_DemonsFunction_h

#include "itkLightObject.h"

#include <optional>
#include <utility>

namespace itk::CudaFeatures::detail
{
/** One of ITK's Demons functions, whose getters also report the iterations that ran on a GPU. */
template <typename TFunction>
class ITK_TEMPLATE_EXPORT ReportingDemonsFunction final : public TFunction
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ReportingDemonsFunction);
  using Self = ReportingDemonsFunction;
  using Pointer = SmartPointer<Self>;
  itkFactorylessNewMacro(Self);

  struct Measures
  {
    double metric;
    double rmsChange;
  };

  /** Without measures, the getters give those of the last iteration on the CPU. */
  void
  SetMeasures(const std::optional<Measures> & measures)
  {
    m_Measures = measures;
  }

  [[nodiscard]] double
  GetMetric() const override
  {
    return m_Measures ? m_Measures->metric : TFunction::GetMetric();
  }

  /** One of ITK's functions returns a value, and the other a reference. */
  [[nodiscard]] decltype(std::declval<const TFunction &>().GetRMSChange())
  GetRMSChange() const override
  {
    return m_Measures ? m_Measures->rmsChange : TFunction::GetRMSChange();
  }

protected:
  ReportingDemonsFunction() = default;
  ~ReportingDemonsFunction() override = default;

private:
  std::optional<Measures> m_Measures;
};
} // namespace itk::CudaFeatures::detail

#endif
