// SPDX-License-Identifier: Apache-2.0
#include "filters/Adapter.h"

#include "CudaImageFeatures/Intensity.h"

#include <cstring>

namespace cli
{
namespace
{
template <unsigned int VDimension>
void
SetLayoutIfOf(itk::DataObject & data, const Layout & layout)
{
  auto * image = dynamic_cast<itk::ImageBase<VDimension> *>(&data);
  if (image == nullptr)
  {
    return;
  }
  const Geometry & geometry = layout.geometry;
  // One slice of a volume has a direction in 2D only if it lies in the plane of x and y.
  constexpr double Tolerance = 1e-6;
  const bool       hasDirection =
    VDimension == 3 || std::hypot(geometry.direction(2, 0), geometry.direction(2, 1)) < Tolerance;
  auto                  direction = itk::ImageBase<VDimension>::DirectionType::GetIdentity();
  itk::Size<VDimension> size{};
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    size[axis] = geometry.size[axis];
    for (unsigned int row = 0; hasDirection && row < VDimension; ++row)
    {
      direction(row, axis) = geometry.direction(row, axis);
    }
  }
  image->SetLargestPossibleRegion(itk::ImageRegion<VDimension>(size));
  image->SetSpacing(geometry.spacing.data_block());
  image->SetOrigin(geometry.origin.data_block());
  image->SetDirection(direction);
  image->SetNumberOfComponentsPerPixel(layout.pixel.components);
}
} // namespace

void
SetLayout(itk::DataObject & image, const Layout & layout)
{
  SetLayoutIfOf<2>(image, layout);
  SetLayoutIfOf<3>(image, layout);
}

itk::DataObject *
Adapter::Connect(itk::DataObject & input,
                 const ImageKind & from,
                 const ImageKind & to,
                 const Layout &    layout,
                 double            factor)
{
  m_From = &from;
  m_To = &to;
  m_Layout = layout;
  m_Factor = factor;
  SetNthInput(0, &input);
  SetNthOutput(0, to.make());
  return GetOutput(0);
}

void
Adapter::UpdateOutputData(itk::DataObject * output)
{
  driver.UpdateOutputData([this, output] { ProcessObject::UpdateOutputData(output); });
}

void
Adapter::GenerateOutputInformation()
{
  SetLayout(*GetOutput(0), m_Layout);
}

void
Adapter::GenerateData()
{
  GetOutput(0)->SetRequestedRegionToLargestPossibleRegion();
  driver.GenerateData();
}

cuda::detail::Images
Adapter::GetImages() const
{
  cuda::detail::Images images;
  images.AddInput(m_From->access(*GetInput(0)));
  images.AddOutput(m_To->access(*GetOutput(0)));
  return images;
}

std::string
Adapter::WhyOnCPU() const
{
  return {};
}

bool
Adapter::NeedsHostPixels() const
{
  return false;
}

void
Adapter::AllocateOutputs()
{
  m_To->access(*GetOutput(0))->Allocate();
}

void
Adapter::GenerateOnGPU(const cuda::detail::GPUUpdate & update)
{
  m_Factor == 1 ? Run(update.executor, cuda::CastParameters{}, update.input, update.output)
                : Run(update.executor, cuda::ShiftScaleParameters{ 0, m_Factor }, update.input, update.output);
}

void
Adapter::GenerateOnCPU()
{
  const auto images = GetImages();
  Raster     input{ m_Layout, { images.inputs[0]->ForReading().data, [](void *) {} } };
  input.layout.pixel.type = m_From->component;
  const Raster output = Convert(input, m_To->component, { m_Factor });
  std::memcpy(images.outputs[0]->AllocateForWriting().data, output.Data(), output.Bytes());
}
} // namespace cli
