// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Pipeline_h
#define CudaImageFeatures_cli_Pipeline_h

#include "files/Input.h"
#include "filters/ImageKind.h"
#include "preview/Preview.h"

#include "CudaImageFeatures/Runtime.h"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "itkProcessObject.h"

namespace cli
{
/** Where the filters run. */
struct Placement
{
  bool onCPU = false;
  int  device = cuda::CurrentDevice;
};

/** How a filter is to see its input, where ITK's conventions would give a wrong result or none. */
struct View
{
  /** Of the values. */
  double factor = 1;
  /** Of lengths. */
  double magnification = 1;
  /** With Geometry::DualDirection, since ITK turns derivatives by the direction itself. */
  bool forDerivatives = false;
};

/** The filters of a run for one volume. Built on rasters with no pixels, it tells what it will need and give. */
class Pipeline
{
public:
  /** An image on its way through the filters. */
  struct Stream
  {
    /** What the image would be as a file. Its own components may be wider. */
    Layout                   layout;
    Raster                   source{};
    itk::DataObject::Pointer image{};
    const ImageKind *        kind = nullptr;
    View                     view{};
    bool                     staysOnHost = true;
  };

  Pipeline(const Raster & input, Placement placement);

  /** Adds a filter behind the last one, and converts the image between them if need be. */
  template <typename TFilter>
  TFilter &
  Append(const itk::SmartPointer<TFilter> & filter, const View & view = {}, PixelKind kind = PixelKind::Scalar)
  {
    filter->SetInput(Feed<typename TFilter::InputImageType>(m_Stream, view));
    return Add(filter, view, kind);
  }

  /** The same for a filter that has been given its inputs with Feed. */
  template <typename TFilter>
  TFilter &
  Add(const itk::SmartPointer<TFilter> & filter, const View & view, PixelKind kind)
  {
    using Output = typename TFilter::OutputImageType;
    constexpr std::size_t PixelBytes = sizeof(typename Output::PixelType);
    constexpr std::size_t ComponentBytes = sizeof(cuda::detail::ImageComponent<Output>);
    filter->SetGPUEnabled(!placement.onCPU);
    filter->SetDevice(placement.device);
    m_Steps.push_back({ filter.GetPointer(), [own = filter.GetPointer()] { return own->GetRanOnGPU(); } });
    layout.pixel = { KindOf<Output>.component, PixelBytes / ComponentBytes, kind };
    m_Stream = { layout, {}, filter->GetOutput(), &KindOf<Output>, view, false };
    return *filter;
  }

  template <typename TImage>
  TImage *
  Feed(Stream & stream, const View & view = {})
  {
    return static_cast<TImage *>(FeedAs(stream, KindOf<TImage>, view));
  }

  /** What has come so far. */
  [[nodiscard]] Stream &
  Current()
  {
    return m_Stream;
  }

  /** Has `inspect` called with the image so far, before the later filters run. That brings it to the host. */
  void
  Inspect(const std::function<void(const Raster &)> & inspect);

  /** Makes the result float unless `input` was double, where the filters ran in double for the sake of integers. */
  void
  PreferFloat(const Layout & input);

  /** Has the filters check their parameters. */
  void
  Verify() const;

  /** Of the converted inputs and the result. */
  [[nodiscard]] double
  Bytes() const;

  /** `progress` gets the share that is done. */
  Raster
  Run(const std::function<void(double)> & progress = [](double) {});

  /** How many of the filters did, and how many there are. */
  [[nodiscard]] std::pair<std::size_t, std::size_t>
  RanOnGPU() const;

  const Placement placement;
  /** Of the result so far. It is converted in the end if the type is changed here. */
  Layout layout;
  /** How the last command's result is best shown, and how the one before's was. */
  Look look = Look::Slices;
  Look lookBefore = Look::Slices;
  /** That of --type. */
  std::optional<cuda::ScalarType> requestedType;
  /** The input's, for warnings. */
  std::string name;
  /** Gives the next of the further files of the run. */
  std::function<Raster(Takes)> openNext;

  /** Called after the run, to fill the three below. */
  std::vector<std::function<void()>> reports;
  std::string                        notes;
  /** Each is an index and a value. */
  std::vector<std::pair<Vector3, double>> points;
  std::size_t                             saturated = 0;

private:
  struct Step
  {
    itk::ProcessObject::Pointer filter;
    std::function<bool()>       ranOnGPU;
  };

  itk::DataObject *
  FeedAs(Stream & stream, const ImageKind & kind, const View & view);

  Stream                             m_Stream;
  std::vector<Step>                  m_Steps;
  std::vector<Raster>                m_Lent;
  std::vector<std::function<void()>> m_Inspections;
  double                             m_ConvertedBytes = 0;
};

/** The filters are compiled for float and double alone, which hold every value of the other types. */
template <typename TReal, unsigned int VDimension>
struct ImageTypes
{
  static constexpr unsigned int Dimension = VDimension;
  using Real = TReal;
  using Image = itk::Image<TReal, VDimension>;
  template <unsigned int VLength>
  using Vectors = itk::Image<itk::Vector<TReal, VLength>, VDimension>;
  using Field = Vectors<VDimension>;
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
  WithImageTypes(pipeline.layout.pixel.type, pipeline.layout.geometry.SpannedAxes(), build);
}

/** One of ITK's arrays with a value for each axis. */
template <typename TArray>
TArray
ArrayOf(const Vector3 & values)
{
  TArray array{};
  std::copy_n(values.begin(), TArray::Dimension, array.begin());
  return array;
}
} // namespace cli

#endif
