// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_HostStencil_h
#define CudaImageFeatures_detail_HostStencil_h

#include "CudaImageFeatures/Stencil.h"

namespace itk::CudaFeatures::detail
{
/** What an operator sees on the CPU. See StencilOperator for the interface. VIsInside is for a pixel whose neighbours
 * all lie in the image, which spares each read the boundary. */
template <typename TComponent, bool VIsInside = false>
struct HostNeighborhood
{
  const ImageView<const TComponent> & image;
  const Boundary<TComponent> &        boundary;
  Extent                              center;
  int                                 firstComponent;

  [[nodiscard]] int
  Components() const
  {
    return image.components;
  }

  [[nodiscard]] TComponent
  Component(int component, int dx, int dy, int dz = 0) const
  {
    const Extent       index{ center[0] + dx, center[1] + dy, center[2] + dz };
    const std::int64_t pixel = VIsInside ? index[0] + image.size[0] * (index[1] + image.size[1] * index[2])
                                         : ResolveOffset(index, image.size, boundary.kind);
    return !VIsInside && pixel < 0 ? boundary.constant
                                   : image.data[pixel * image.components + firstComponent + component];
  }

  TComponent
  operator()(int dx, int dy, int dz = 0) const
  {
    return Component(0, dx, dy, dz);
  }

  [[nodiscard]] TComponent
  Along(unsigned int axis, int step, int component = 0) const
  {
    return Component(component, axis == 0 ? step : 0, axis == 1 ? step : 0, axis == 2 ? step : 0);
  }
};

/** Computes `part` of an output that holds `outputBox`, on the CPU. Both boxes are in the input's coordinates. */
template <typename TOperator>
void
ApplyOnHost(const TOperator &                                      stencil,
            const ImageView<const typename TOperator::InputType> & input,
            const Boundary<typename TOperator::InputType> &        boundary,
            typename TOperator::OutputType *                       output,
            const Box &                                            outputBox,
            const Box &                                            part)
{
  using Input = typename TOperator::InputType;
  const auto isInside = [&input, radius = stencil.Radius()](unsigned int axis, std::int64_t index) {
    return index >= radius[axis] && index < input.size[axis] - radius[axis];
  };
  const int outputsPerPixel = TOperator::PerComponent ? input.components : 1;
  const Box inOutput = part.RelativeTo(outputBox.start);
  for (std::int64_t z = 0; z < part.size[2]; ++z)
  {
    for (std::int64_t y = 0; y < part.size[1]; ++y)
    {
      auto * next = output + (inOutput.start[0] + outputBox.size[0] * (inOutput.start[1] + y +
                                                                       outputBox.size[1] * (inOutput.start[2] + z))) *
                               outputsPerPixel;
      for (std::int64_t x = part.start[0]; x < part.End(0); ++x)
      {
        const Extent index{ x, part.start[1] + y, part.start[2] + z };
        const bool   inside = isInside(0, index[0]) && isInside(1, index[1]) && isInside(2, index[2]);
        for (int c = 0; c < outputsPerPixel; ++c)
        {
          *next++ = inside ? stencil(HostNeighborhood<Input, true>{ input, boundary, index, c })
                           : stencil(HostNeighborhood<Input>{ input, boundary, index, c });
        }
      }
    }
  }
}
} // namespace itk::CudaFeatures::detail

#endif
