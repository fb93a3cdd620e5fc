// SPDX-License-Identifier: Apache-2.0
#include "filters/Pipeline.h"

#include <algorithm>

namespace cli
{
Pipeline::Pipeline(const Layout & inputLayout, const Settings & parameters)
  : input(inputLayout)
  , settings(parameters)
  , output(inputLayout)
{}

template <unsigned int VDimension>
void
Pipeline::SetGeometry(itk::ImageBase<VDimension> & image) const
{
  const Geometry & geometry = input.geometry;
  // One slice of a volume has a direction in 2D only if it lies in the plane of x and y.
  constexpr double      Tolerance = 1e-6;
  const bool            hasDirection = VDimension == 3 || std::abs(geometry.direction(2, 2)) > 1 - Tolerance;
  auto                  direction = image.GetDirection();
  itk::Size<VDimension> size{};
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    size[axis] = geometry.size[axis];
    if (!(geometry.spacing[axis] > 0) || !std::isfinite(geometry.spacing[axis]))
    {
      throw Failure("The input's spacing along axis " + std::to_string(axis) +
                    " is not a positive number. Give one with --spacing.");
    }
    for (unsigned int row = 0; hasDirection && row < VDimension; ++row)
    {
      direction(row, axis) = geometry.direction(row, axis);
    }
  }
  image.SetRegions(size);
  image.SetSpacing(geometry.spacing.data());
  image.SetOrigin(geometry.origin.data());
  image.SetDirection(direction);
}
template void
Pipeline::SetGeometry(itk::ImageBase<2> &) const;
template void
Pipeline::SetGeometry(itk::ImageBase<3> &) const;

void
Pipeline::PreferFloat()
{
  if (input.pixel.type != cuda::ScalarTypeOf<double>)
  {
    output.pixel.type = cuda::ScalarTypeOf<float>;
  }
}

void
Pipeline::Verify() const
{
  m_Last->UpdateOutputInformation();
}

double
Pipeline::Bytes() const
{
  const auto bytesIf = [this](bool needed, const PixelFormat & pixel) {
    return needed ? Layout{ input.geometry, pixel }.Bytes() : 0;
  };
  return input.Bytes() + bytesIf(m_Taken.type != input.pixel.type, m_Taken) +
         bytesIf(m_Computed.type != output.pixel.type, m_Computed) + output.Bytes();
}

Raster
Pipeline::Run(const Raster & raster, const std::function<void(double)> & progress) const
{
  const Raster taken = Convert(raster, m_Taken.type);
  m_Import(*m_First, taken);
  for (std::size_t i = 0; i < m_Steps.size(); ++i)
  {
    const itk::ProcessObject * filter = m_Steps[i].filter;
    filter->AddObserver(itk::ProgressEvent(), [=, count = m_Steps.size()](const itk::EventObject &) {
      progress((static_cast<double>(i) + filter->GetProgress()) / static_cast<double>(count));
    });
  }
  m_Last->Update();
  const Raster computed{ { output.geometry, m_Computed }, { m_Export(*m_Last), [image = m_Last](void *) {} } };
  return Convert(computed, output.pixel.type);
}

bool
Pipeline::RanOnGPU() const
{
  return std::all_of(m_Steps.begin(), m_Steps.end(), [](const Step & step) { return step.ranOnGPU(*step.filter); });
}

void
RequireAxis(const Pipeline & pipeline)
{
  if (const unsigned int axes = pipeline.input.geometry.SpannedAxes(); pipeline.settings.axis >= axes)
  {
    throw Failure("--axis " + std::to_string(pipeline.settings.axis) + " is not an axis of a " + std::to_string(axes) +
                  "D image; they count from 0.");
  }
}

void
RequireLongAxes(const Pipeline & pipeline, std::optional<unsigned int> axis)
{
  constexpr std::size_t Shortest = 4;
  const Geometry &      geometry = pipeline.input.geometry;
  for (unsigned int i = 0; i < geometry.SpannedAxes(); ++i)
  {
    if (axis.value_or(i) == i && geometry.size[i] < Shortest)
    {
      throw Failure("Recursive Gaussians need " + std::to_string(Shortest) +
                    " pixels along each axis, and the input is " + Describe(geometry) + '.');
    }
  }
}
} // namespace cli
