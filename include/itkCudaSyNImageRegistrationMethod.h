// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaSyNImageRegistrationMethod_h
#define itkCudaSyNImageRegistrationMethod_h

#include "CudaImageFeatures/SyN.h"
#include "itkCudaFeaturesRegistrationObject.h"
#include "itkSyNImageRegistrationMethod.h"

namespace itk
{
/** \class CudaSyNImageRegistrationMethod
 * \brief SyNImageRegistrationMethod on a GPU.
 *
 * It takes the neighbourhood correlation, Mattes' mutual information and mean squares, alone or several with weights.
 * The metrics only lend their settings, so they may be ITK's own classes.
 *
 * The fields stay on the device through all levels. An observer that asks for a half-way transform gets it as it is at
 * that moment, at the cost of a download. A pointer that it has kept from before is not brought up to date until the
 * end.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform = DisplacementFieldTransform<double, TFixedImage::ImageDimension>,
          typename TVirtualImage = TFixedImage,
          typename TPointSet = PointSet<unsigned int, TFixedImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT CudaSyNImageRegistrationMethod
  : public CudaFeaturesRegistrationObject<
      SyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaSyNImageRegistrationMethod);

  using Self = CudaSyNImageRegistrationMethod;
  using Superclass = CudaFeaturesRegistrationObject<
    SyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaSyNImageRegistrationMethod);

  const TOutputTransform *
  GetFixedToMiddleTransform() const override
  {
    const_cast<Self *>(this)->UpdateHalfWayTransforms();
    return this->m_FixedToMiddleTransform;
  }
  const TOutputTransform *
  GetMovingToMiddleTransform() const override
  {
    const_cast<Self *>(this)->UpdateHalfWayTransforms();
    return this->m_MovingToMiddleTransform;
  }

  /** What an observer changes through these two counts from the next iteration on, at the cost of an upload. */
  TOutputTransform *
  GetModifiableFixedToMiddleTransform() override
  {
    this->LendHalfWayTransforms();
    return this->m_FixedToMiddleTransform;
  }
  TOutputTransform *
  GetModifiableMovingToMiddleTransform() override
  {
    this->LendHalfWayTransforms();
    return this->m_MovingToMiddleTransform;
  }

#ifndef ITK_FUTURE_LEGACY_REMOVE
  TOutputTransform *
  GetFixedToMiddleTransform() override
  {
    return this->GetModifiableFixedToMiddleTransform();
  }
  TOutputTransform *
  GetMovingToMiddleTransform() override
  {
    return this->GetModifiableMovingToMiddleTransform();
  }
#endif

  void
  SetFixedToMiddleTransform(TOutputTransform * transform) override
  {
    this->LendHalfWayTransforms();
    Superclass::SetFixedToMiddleTransform(transform);
  }
  void
  SetMovingToMiddleTransform(TOutputTransform * transform) override
  {
    this->LendHalfWayTransforms();
    Superclass::SetMovingToMiddleTransform(transform);
  }

protected:
  CudaSyNImageRegistrationMethod() = default;
  ~CudaSyNImageRegistrationMethod() override = default;

  void
  GenerateData() override;

  void
  InitializeRegistrationAtEachLevel(SizeValueType level) override;

  void
  StartOptimization() override;

private:
  using Core = CudaFeatures::detail::SyN;
  using Processor = CudaFeatures::detail::Processor;
  using Field = typename Superclass::DisplacementFieldType;
  using Metric = typename Superclass::ImageMetricType;
  static constexpr unsigned int Dimension = TFixedImage::ImageDimension;

  /** Which of the two has the present half-way fields, while there is a core. */
  enum class Newest
  {
    Device,
    Both,
    Host
  };

  /** A metric that is not one of images is null. */
  [[nodiscard]] std::vector<const Metric *>
  GetMetrics() const;

  [[nodiscard]] std::string
  GetReasonToRunOnCPU();

  /** Whether the fields, once this level's adaptor has had its turn, lie on the virtual grid. */
  [[nodiscard]] bool
  AreFieldsOnVirtualGrid();

  [[nodiscard]] std::vector<Core::Term>
  GetTerms() const;

  [[nodiscard]] Core::Step
  GetStep() const;

  [[nodiscard]] Core::Fields
  GetFieldsOnHost() const;

  [[nodiscard]] typename Field::Pointer
  MakeField() const;

  void
  RunLevelOnGPU(const Processor & processor);

  void
  RunLevelOnCPU();

  void
  UpdateHalfWayTransforms();

  void
  LendHalfWayTransforms()
  {
    this->UpdateHalfWayTransforms();
    m_Newest = Newest::Host;
  }

  /** Brings the fields to the host, and frees the device. */
  void
  ReleaseCore();

  std::unique_ptr<Core> m_Core;
  /** This has the grid of the core's fields, and no pixels. */
  typename Field::Pointer m_Grid;
  Newest                  m_Newest = Newest::Host;
  /** Whether this level's adaptor has yet to be applied to the half-way fields. */
  bool m_AwaitsAdaptor = false;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaSyNImageRegistrationMethod.hxx"
#endif

#endif
