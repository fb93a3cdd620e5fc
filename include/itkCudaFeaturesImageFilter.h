// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesImageFilter_h
#define itkCudaFeaturesImageFilter_h

#include "CudaImageFeatures/detail/StencilJob.h"
#include "itkCudaFeatures/detail/Driver.h"

namespace itk
{
/** \class CudaFeaturesImageFilter
 * \brief The base of this module's filters: it runs its CPU parent's job on a GPU.
 *
 * Setters, regions and streaming are the parent's own. With no usable GPU, the parent's code runs and the module
 * warns once. Outputs are ordinary images, whole when Update() returns. Where one of these filters feeds another and
 * its output has the ReleaseDataFlag on, the image between them stays on the device.
 *
 * A subclass implements GenerateDataOnGPU(). Those of masks and labels set VTakesWideLabels, for 64-bit integers.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TParent, bool VTakesWideLabels = false>
class ITK_TEMPLATE_EXPORT CudaFeaturesImageFilter : public TParent
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFeaturesImageFilter);

  using Self = CudaFeaturesImageFilter;
  using Superclass = TParent;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  /** The filter whose result this one gives. */
  using CPUFilterType = TParent;

  itkOverrideGetNameOfClassMacro(CudaFeaturesImageFilter);

  /** Set/Get whether the filter may use a GPU, which is the default. If not, the CPU code runs with no warning. */
  virtual void
  SetGPUEnabled(bool enabled)
  {
    this->SetIfChanged(m_Driver.gpuEnabled, enabled);
  }
  [[nodiscard]] bool
  GetGPUEnabled() const
  {
    return m_Driver.gpuEnabled;
  }
  itkBooleanMacro(GPUEnabled);

  /** The CUDA device to run on. The default, -1, is the current device of the thread that calls Update(). */
  void
  SetDevice(int device)
  {
    this->SetIfChanged(m_Driver.device, device);
  }
  [[nodiscard]] int
  GetDevice() const
  {
    return m_Driver.device;
  }

  /** Whether the filter keeps to the CPU, silently, unless its input or its output is on the device anyway. Off by
   * default; the factory turns it on for filters that take less time than the transfers would. */
  void
  SetOnlyInChains(bool only)
  {
    this->SetIfChanged(m_Driver.onlyInChains, only);
  }
  [[nodiscard]] bool
  GetOnlyInChains() const
  {
    return m_Driver.onlyInChains;
  }
  itkBooleanMacro(OnlyInChains);

  /** On by default: observers of StartEvent, IterationEvent and EndEvent find the pixels of the input and the output,
   * and what they write counts, as in ITK. That keeps the filter out of chains, and costs an iteration a transfer each
   * way. Turn it off for observers that touch no pixels, such as a timer. */
  void
  SetObserversReadOutput(bool reads)
  {
    this->SetIfChanged(m_Driver.observersReadOutput, reads);
  }
  [[nodiscard]] bool
  GetObserversReadOutput() const
  {
    return m_Driver.observersReadOutput;
  }
  itkBooleanMacro(ObserversReadOutput);

  /** Whether the last update really ran on a GPU. */
  [[nodiscard]] bool
  GetRanOnGPU() const
  {
    return m_Driver.ranOnGPU;
  }

  void
  UpdateOutputData(DataObject * output) override
  {
    m_Driver.UpdateOutputData([this, output] { TParent::UpdateOutputData(output); });
  }

protected:
  using GPUUpdate = CudaFeatures::detail::GPUUpdate;
  using Images = CudaFeatures::detail::Images;
  using InputComponent = CudaFeatures::detail::ImageComponent<CudaFeatures::detail::FirstImageOf<TParent>>;
  using OutputComponent = CudaFeatures::detail::ImageComponent<CudaFeatures::detail::LastImageOf<TParent>>;
  static constexpr unsigned int Dimension = CudaFeatures::detail::FirstImageOf<TParent>::ImageDimension;
  static_assert(CudaFeatures::RequireSupported<InputComponent, Dimension, VTakesWideLabels>::Value);
  static_assert(CudaFeatures::RequireSupported<OutputComponent,
                                               CudaFeatures::detail::LastImageOf<TParent>::ImageDimension,
                                               VTakesWideLabels>::Value);

  CudaFeaturesImageFilter() = default;
  ~CudaFeaturesImageFilter() override = default;

  void
  GenerateData() override
  {
    m_Driver.GenerateData();
  }

  /** The images whose volumes GenerateDataOnGPU gets; by default the first input and the first output.
   * The input of a source is left out, and so is the output of a sink. */
  [[nodiscard]] virtual Images
  GetImages() const
  {
    Images images;
    if constexpr (CudaFeatures::detail::ReadsImage<TParent>)
    {
      images.AddInput(CudaFeatures::detail::AccessTo(this->GetInput()));
    }
    else
    {
      images.AddInput(nullptr);
    }
    if constexpr (CudaFeatures::detail::WritesImage<TParent>)
    {
      images.AddOutput(CudaFeatures::detail::AccessTo(this->GetOutput()));
    }
    else
    {
      images.AddOutput(nullptr);
    }
    return images;
  }

  /** Fills the outputs of `update`. It is called again, with more on the host, if it runs out of device memory. */
  virtual void
  GenerateDataOnGPU(const GPUUpdate & update) = 0;

  virtual void
  GenerateDataOnCPU()
  {
    TParent::GenerateData();
  }

  /** Why the present parameters need the CPU, to follow the word "because"; empty when they do not. */
  [[nodiscard]] virtual std::string
  GetReasonToRunOnCPU() const
  {
    return {};
  }

  /** Return true if the filter touches its input's or output's pixels on the host. That keeps it out of chains. */
  [[nodiscard]] virtual bool
  GetNeedsHostPixels() const
  {
    return false;
  }

  // Most subclasses implement GenerateDataOnGPU with one of these: for a struct of parameters, or for a stencil.

  template <typename TParameters>
  static void
  RunFilter(const GPUUpdate & update, const TParameters & parameters)
  {
    Run(update.executor, parameters, update.input, update.output);
  }

  /** Pixels of other types than the operator's are cast on the device. */
  template <typename TOperator>
  static void
  RunStencil(const GPUUpdate &                                             update,
             const TOperator &                                             stencil,
             const CudaFeatures::Boundary<typename TOperator::InputType> & boundary = {})
  {
    Run(update.executor, stencil, update.input, update.output, boundary);
  }

  [[nodiscard]] CudaFeatures::detail::FilterDriver &
  GetDriver()
  {
    return m_Driver;
  }

  template <typename T>
  void
  SetIfChanged(T & member, const T & value)
  {
    if (member != value)
    {
      member = value;
      this->Modified();
    }
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    TParent::PrintSelf(os, indent);
    os << indent << "GPUEnabled: " << (m_Driver.gpuEnabled ? "On" : "Off") << '\n';
    os << indent << "Device: " << m_Driver.device << '\n';
    os << indent << "OnlyInChains: " << (m_Driver.onlyInChains ? "On" : "Off") << '\n';
    os << indent << "ObserversReadOutput: " << (m_Driver.observersReadOutput ? "On" : "Off") << '\n';
    os << indent << "RanOnGPU: " << (m_Driver.ranOnGPU ? "true" : "false") << '\n';
  }

private:
  class Hooks final : public CudaFeatures::detail::FilterHooks
  {
  public:
    explicit Hooks(Self & filter)
      : m_Filter(filter)
    {}
    [[nodiscard]] Images
    GetImages() const override
    {
      return m_Filter.GetImages();
    }
    [[nodiscard]] std::string
    WhyOnCPU() const override
    {
      return m_Filter.GetReasonToRunOnCPU();
    }
    [[nodiscard]] bool
    NeedsHostPixels() const override
    {
      return m_Filter.GetNeedsHostPixels();
    }
    void
    AllocateOutputs() override
    {
      m_Filter.AllocateOutputs();
    }
    void
    GenerateOnGPU(const GPUUpdate & update) override
    {
      m_Filter.GenerateDataOnGPU(update);
    }
    void
    GenerateOnCPU() override
    {
      m_Filter.GenerateDataOnCPU();
    }

  private:
    Self & m_Filter;
  };

  Hooks                              m_Hooks{ *this };
  CudaFeatures::detail::FilterDriver m_Driver{ *this, m_Hooks };
};
} // namespace itk

#endif
