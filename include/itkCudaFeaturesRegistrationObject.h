// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesRegistrationObject_h
#define itkCudaFeaturesRegistrationObject_h

#include "itkCudaFeatures/detail/ImageAccess.h"
#include "itkCudaFeatures/detail/StepDriver.h"

namespace itk
{
/** \class CudaFeaturesRegistrationObject
 * \brief The base of this module's metrics and registration methods, with the settings that its filters have too.
 *
 * Images are scalars of float or double, and are compared in float. Making such an object does not start CUDA.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TParent>
class ITK_TEMPLATE_EXPORT CudaFeaturesRegistrationObject : public TParent
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFeaturesRegistrationObject);

  using Self = CudaFeaturesRegistrationObject;
  using Superclass = TParent;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  /** The class whose result this one gives. */
  using CPUFilterType = TParent;

  itkOverrideGetNameOfClassMacro(CudaFeaturesRegistrationObject);

  /** Set/Get whether a GPU may be used, which is the default. If not, the CPU code runs with no warning. */
  virtual void
  SetGPUEnabled(bool enabled)
  {
    if (std::exchange(m_Driver.gpuEnabled, enabled) != enabled)
    {
      this->Modified();
    }
  }
  [[nodiscard]] bool
  GetGPUEnabled() const
  {
    return m_Driver.gpuEnabled;
  }
  itkBooleanMacro(GPUEnabled);

  /** The CUDA device to run on. The default, -1, is the current device of the calling thread. */
  void
  SetDevice(int device)
  {
    if (std::exchange(m_Driver.device, device) != device)
    {
      this->Modified();
    }
  }
  [[nodiscard]] int
  GetDevice() const
  {
    return m_Driver.device;
  }

  /** Whether a metric's last evaluation, or a method's last level, really ran on a GPU. */
  [[nodiscard]] bool
  GetRanOnGPU() const
  {
    return m_Driver.ranOnGPU;
  }

protected:
  CudaFeaturesRegistrationObject() = default;
  ~CudaFeaturesRegistrationObject() override = default;

  /** ITK evaluates a metric through const functions. */
  [[nodiscard]] CudaFeatures::detail::StepDriver &
  GetDriver() const
  {
    return m_Driver;
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    TParent::PrintSelf(os, indent);
    os << indent << "GPUEnabled: " << (m_Driver.gpuEnabled ? "On" : "Off") << '\n';
    os << indent << "Device: " << m_Driver.device << '\n';
    os << indent << "RanOnGPU: " << (m_Driver.ranOnGPU ? "true" : "false") << '\n';
  }

private:
  using FixedImage = typename TParent::FixedImageType;
  using MovingImage = typename TParent::MovingImageType;
  static_assert(CudaFeatures::IsReal<typename FixedImage::PixelType> &&
                  CudaFeatures::IsReal<typename MovingImage::PixelType>,
                "CudaImageFeatures registers images of float and double.");
  static_assert(CudaFeatures::RequireSupported<float, FixedImage::ImageDimension>::Value);
  static_assert(FixedImage::ImageDimension == MovingImage::ImageDimension,
                "CudaImageFeatures registers images of one dimension.");

  mutable CudaFeatures::detail::StepDriver m_Driver{ *this };
};
} // namespace itk

#endif
