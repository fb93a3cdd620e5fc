// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Intensity.h"
#include "CudaImageFeatures/detail/Iteration.h"
#include "CudaImageFeatures/detail/RealTypes.h"

namespace itk::CudaFeatures::detail
{
namespace
{
bool
AreAlike(const Volume & a, const Volume & b)
{
  return a.box.size == b.box.size && a.pixel.type == b.pixel.type;
}

void
Convert(const Executor & executor, const Volume & from, const Volume & to)
{
  if (AreAlike(from, to) && (from.IsOnDevice() || to.IsOnDevice()))
  {
    executor.Copy(from, to);
  }
  else
  {
    Run(executor, CastParameters{}, from, to);
  }
}
} // namespace

Iteration::~Iteration() = default;

Alternation::Alternation(const Executor & executor,
                         const Volume &   input,
                         const Volume &   output,
                         std::uint64_t    expectedSteps)
  : m_Executor(executor)
{
  if (!IsRealType(output.pixel.type))
  {
    throw Error("A filter that iterates needs an output of float or double.");
  }
  ValidateComponents(output, input.pixel.components, "output");
  WithWorkspace(executor, [&](const Workspace & workspace) {
    // The steps need a little room too, for the totals of a reduction and their parameters.
    const Volume reserve =
      workspace.Temporary({ {}, { static_cast<std::int64_t>(output.Bytes() / 256 + 8 * DeviceAlignment), 1, 1 } },
                          { ScalarTypeOf<std::uint8_t> });
    std::array<Volume, 2> buffers{ workspace.StandIn(output), workspace.Temporary(output.box, output.pixel) };
    m_Next = input.data == buffers[0].data || expectedSteps % 2 == 0 ? 1 : 0;
    // The first step reads the input where it is, if that costs no transfer more.
    const bool   readsInput = AreAlike(input, output) && (input.IsOnDevice() || !workspace.onDevice);
    const Volume first = readsInput ? input : buffers[1 - m_Next];
    if (!readsInput)
    {
      Convert(executor, input, first);
    }
    m_Current = first;
    m_Buffers = std::move(buffers);
  });
}

void
Alternation::Store(const Volume & output) const
{
  if (m_Current.data != output.data)
  {
    Convert(m_Executor, m_Current, output);
  }
}
} // namespace itk::CudaFeatures::detail
