// SPDX-License-Identifier: Apache-2.0
#include "filters/Pipeline.h"

#include "filters/Adapter.h"

#include <algorithm>

namespace cli
{
namespace
{
Layout
Seen(Layout layout, const View & view)
{
  Geometry & geometry = layout.geometry;
  geometry.spacing *= view.magnification;
  geometry.direction = view.forDerivatives ? geometry.DualDirection() : geometry.direction;
  return layout;
}

/** Updates the image. */
Raster
RasterOf(const Pipeline::Stream & stream)
{
  if (!stream.image)
  {
    return stream.source;
  }
  stream.image->Update();
  Layout layout = stream.layout;
  layout.pixel.type = stream.kind->component;
  return { layout, { stream.kind->access(*stream.image)->ForReading().data, [image = stream.image](void *) {} } };
}
} // namespace

Pipeline::Pipeline(const Raster & input, Placement where)
  : placement(where)
  , layout(input.layout)
  , m_Stream{ input.layout, input }
{}

itk::DataObject *
Pipeline::FeedAs(Stream & stream, const ImageKind & kind, const View & view)
{
  const Layout seen = Seen(stream.layout, view);
  if (!stream.image)
  {
    stream.image = kind.make();
    stream.kind = &kind;
    stream.view = view;
    SetLayout(*stream.image, seen);
    if (kind.component != seen.pixel.type || view.factor != 1)
    {
      m_ConvertedBytes += Layout{ seen.geometry, { kind.component, seen.pixel.components } }.Bytes();
    }
    m_Lent.push_back(stream.source.pixels ? Convert(stream.source, kind.component, { view.factor }) : stream.source);
    kind.lend(m_Lent.back(), *stream.image);
    return stream.image;
  }
  if (!stream.staysOnHost)
  {
    stream.image->ReleaseDataFlagOn();
  }
  const Geometry own = Seen(stream.layout, stream.view).geometry;
  if (&kind == stream.kind && view.factor == 1 && own.spacing == seen.geometry.spacing &&
      own.direction == seen.geometry.direction)
  {
    return stream.image;
  }
  const auto adapter = Adapter::New();
  adapter->driver.gpuEnabled = !placement.onCPU;
  adapter->driver.device = placement.device;
  m_Steps.push_back({ adapter.GetPointer(), [own = adapter.GetPointer()] { return own->driver.ranOnGPU; } });
  itk::DataObject * output = adapter->Connect(*stream.image, *stream.kind, kind, seen, view.factor);
  output->ReleaseDataFlagOn();
  return output;
}

void
Pipeline::Inspect(const std::function<void(const Raster &)> & inspect)
{
  m_Stream.staysOnHost = true;
  m_Inspections.emplace_back([inspect, stream = m_Stream] { inspect(RasterOf(stream)); });
}

void
Pipeline::PreferFloat(const Layout & input)
{
  if (!input.pixel.IsAnyOf<double>())
  {
    layout.pixel.type = cuda::ScalarTypeOf<float>;
  }
}

void
Pipeline::Verify() const
{
  if (m_Stream.image)
  {
    m_Stream.image->UpdateOutputInformation();
  }
}

double
Pipeline::Bytes() const
{
  const Layout & computed = m_Stream.layout;
  return m_ConvertedBytes + (computed.pixel.type != layout.pixel.type ? computed.Bytes() : 0) + layout.Bytes();
}

Raster
Pipeline::Run(const std::function<void(double)> & progress)
{
  for (std::size_t i = 0; i < m_Steps.size(); ++i)
  {
    const itk::ProcessObject * filter = m_Steps[i].filter;
    filter->AddObserver(itk::ProgressEvent(), [=, count = m_Steps.size()](const itk::EventObject &) {
      progress((static_cast<double>(i) + filter->GetProgress()) / static_cast<double>(count));
    });
  }
  for (const auto & inspect : m_Inspections)
  {
    inspect();
  }
  const Raster computed = RasterOf(m_Stream);
  for (const auto & report : reports)
  {
    report();
  }
  return { layout, Convert(computed, layout.pixel.type, {}, &saturated).pixels };
}

std::pair<std::size_t, std::size_t>
Pipeline::RanOnGPU() const
{
  return { std::count_if(m_Steps.begin(), m_Steps.end(), [](const Step & step) { return step.ranOnGPU(); }),
           m_Steps.size() };
}
} // namespace cli
