// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Pipeline_h
#define CudaImageFeatures_cli_Pipeline_h

#include "Messages.h"
#include "Raster.h"
#include "Settings.h"

#include "CudaImageFeatures/detail/RealTypes.h"
#include "itkCudaFeatures/detail/ImageAccess.h"
#include "itkImageIOBase.h"
#include "itkProcessObject.h"

namespace cli
{
template <typename TImage>
PixelFormat
PixelFormatOf(itk::IOPixelEnum kind = itk::IOPixelEnum::SCALAR)
{
  using Component = cuda::detail::ImageComponent<TImage>;
  constexpr std::size_t PixelBytes = sizeof(typename TImage::PixelType);
  constexpr std::size_t ComponentBytes = sizeof(Component);
  return { cuda::ScalarTypeOf<Component>, PixelBytes / ComponentBytes, kind };
}

/** A chain of filters for an input of which only the header is known yet. */
class Pipeline
{
public:
  Pipeline(const Layout & input, const Settings & parameters);

  /** Adds a filter, behind the last one if there is one. The input is converted if the first takes another type. */
  template <typename TFilter>
  TFilter &
  Append(const itk::SmartPointer<TFilter> & filter, itk::IOPixelEnum kind = itk::IOPixelEnum::SCALAR)
  {
    using InputImage = typename TFilter::InputImageType;
    if (m_Steps.empty())
    {
      Begin<InputImage>();
    }
    else
    {
      m_Last->ReleaseDataFlagOn();
    }
    filter->SetInput(static_cast<InputImage *>(m_Last.GetPointer()));
    filter->SetGPUEnabled(!settings.onCPU);
    filter->SetDevice(settings.device);
    m_Steps.push_back({ filter.GetPointer(), RanOnGPUAs<TFilter> });
    m_Last = filter->GetOutput();
    m_Export = Export<typename TFilter::OutputImageType>;
    m_Computed = output.pixel = PixelFormatOf<typename TFilter::OutputImageType>(kind);
    return *filter;
  }

  /** Makes the output float unless the input is double, where the filters ran in double for the sake of integers. */
  void
  PreferFloat();

  /** Has the filters check their parameters. */
  void
  Verify() const;

  /** Of the input as it is read and converted, and of the output. */
  [[nodiscard]] double
  Bytes() const;

  /** `progress` gets the share that is done. */
  [[nodiscard]] Raster
  Run(const Raster & raster, const std::function<void(double)> & progress) const;

  [[nodiscard]] bool
  RanOnGPU() const;

  const Layout     input;
  const Settings & settings;
  /** That of the last filter. The result is converted if its type is changed afterwards. */
  Layout output;

private:
  struct Step
  {
    itk::ProcessObject::Pointer filter;
    bool (*ranOnGPU)(const itk::ProcessObject &);
  };

  template <typename TFilter>
  static bool
  RanOnGPUAs(const itk::ProcessObject & filter)
  {
    return static_cast<const TFilter &>(filter).GetRanOnGPU();
  }

  template <typename TImage>
  void
  Begin()
  {
    const auto image = TImage::New();
    SetGeometry(*image);
    m_Last = m_First = image;
    m_Taken = PixelFormatOf<TImage>();
    m_Import = [](itk::DataObject & data, const Raster & raster) {
      static_cast<TImage &>(data).GetPixelContainer()->SetImportPointer(
        static_cast<typename TImage::PixelType *>(raster.pixels.get()), raster.layout.geometry.PixelCount(), false);
    };
  }

  template <typename TImage>
  static void *
  Export(itk::DataObject & data)
  {
    return static_cast<TImage &>(data).GetBufferPointer();
  }

  template <unsigned int VDimension>
  void
  SetGeometry(itk::ImageBase<VDimension> & image) const;

  std::vector<Step>        m_Steps;
  itk::DataObject::Pointer m_First;
  itk::DataObject::Pointer m_Last;
  PixelFormat              m_Taken;
  PixelFormat              m_Computed;
  void (*m_Import)(itk::DataObject &, const Raster &) = nullptr;
  void * (*m_Export)(itk::DataObject &) = nullptr;
};

/** The filters are compiled for float and double alone, which hold every value of the other types. */
template <typename TReal, unsigned int VDimension>
struct ImageTypes
{
  static constexpr unsigned int Dimension = VDimension;
  using Real = TReal;
  using Image = itk::Image<TReal, VDimension>;
};

/** Calls `build` with the ImageTypes that hold components of `type`. */
template <typename TBuild>
void
WithImageTypes(cuda::ScalarType type, unsigned int dimension, const TBuild & build)
{
  cuda::detail::VisitRealAndDimension(cuda::detail::NeedsDouble(type), dimension, [&](auto zero, auto axes) {
    build(ImageTypes<decltype(zero), decltype(axes)::value>{});
  });
}

template <typename TBuild>
void
WithImageTypes(const Pipeline & pipeline, const TBuild & build)
{
  WithImageTypes(pipeline.input.pixel.type, pipeline.input.geometry.SpannedAxes(), build);
}

/** Throws unless the setting `axis` is one of the input's. */
void
RequireAxis(const Pipeline & pipeline);

/** Throws if an axis is too short for recursive Gaussians: any, or only `axis`. */
void
RequireLongAxes(const Pipeline & pipeline, std::optional<unsigned int> axis = {});

template <typename TFilter>
void
SetGaussian(TFilter & filter, const Settings & settings)
{
  filter.SetSigma(settings.sigma);
  filter.SetNormalizeAcrossScale(settings.normalize);
  filter.SetApproximate(settings.approximate);
}
} // namespace cli

#endif
