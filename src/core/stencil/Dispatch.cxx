// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/StencilPlan.h"
#include "core/runtime/Textures.h"

namespace itk::CudaFeatures::detail
{
void
DispatchStencil(const StencilProblem & problem, Stream stream, const std::function<void(const StencilSlab &)> & launch)
{
  for (StencilSlab & slab : PlanStencil(problem, CurrentDeviceLimits()))
  {
    if (slab.textureEnd == slab.textureBegin || (slab.usesWindows && !problem.windowsUseTexture))
    {
      launch(slab);
      continue;
    }
    LaunchWithTexture(static_cast<const char *>(slab.input) + slab.textureBegin,
                      static_cast<std::size_t>(slab.textureEnd - slab.textureBegin),
                      stream,
                      [&](unsigned long long texture, std::int64_t bytesBefore) {
                        slab.textureBegin -= bytesBefore;
                        slab.texture = texture;
                        launch(slab);
                      });
  }
}
} // namespace itk::CudaFeatures::detail
