// SPDX-License-Identifier: Apache-2.0
#include "core/pointwise/Pointwise.cuh"
#include "core/shrink/ShrinkOperators.h"

namespace itk::CudaFeatures::detail
{
namespace
{
/** Each pixel of the output reads a box of `bin` pixels. Throws unless the input holds them all. */
Footprint
CheckedFootprint(const ShrinkParameters & parameters, const Extent & bin, const Box & input, const Box & output)
{
  Footprint footprint;
  Box       needed{};
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    const std::int64_t factor = parameters.factors[axis];
    if (factor < 1 || factor > std::numeric_limits<int>::max())
    {
      throw Error("The shrink factor of axis " + std::to_string(axis) + " is " + std::to_string(factor) +
                  ", but must be from 1 to 2^31 - 1.");
    }
    needed.start[axis] = factor * output.start[axis] + parameters.offset[axis];
    needed.size[axis] = factor * (output.size[axis] - 1) + bin[axis];
    footprint.perIndex[axis][axis] = static_cast<double>(factor);
    footprint.reach[axis] = static_cast<double>(bin[axis] - 1) / 2;
    footprint.first[axis] = static_cast<double>(parameters.offset[axis]) + footprint.reach[axis];
  }
  if (!input.Contains(needed))
  {
    throw Error("The output is too large for these shrink factors: it would read outside the input.");
  }
  return footprint;
}

/** Runs the operator that `make` returns for a zero of the real type and the Subsampling of a piece. */
template <typename TMake>
void
Subsample(const Executor &         executor,
          const ShrinkParameters & parameters,
          const Extent &           bin,
          const Volume &           input,
          const Volume &           output,
          const TMake &            make)
{
  const int components = input.pixel.components;
  ValidateComponents(output, components, "output");
  Job job({ input }, { output });
  job.footprints = { CheckedFootprint(parameters, bin, input.box, output.box) };
  job.compute = [&](const Piece & piece) {
    const TypedArray from{ piece.inputs[0], input.pixel.type };
    const TypedArray to{ piece.outputs[0], output.pixel.type };
    VisitReal(NeedsDouble(from.type, to.type), [&](auto zero) {
      LaunchPointwise(make(zero, Subsampling(parameters, piece.inputBox, piece.region, components)),
                      { { { from, from } }, to, PixelCount(piece.region.size) * components },
                      piece.stream);
    });
  };
  executor.Run(job);
}
} // namespace

void
Run(const Executor & executor, const ShrinkParameters & parameters, const Volume & input, const Volume & output)
{
  Subsample(executor, parameters, { 1, 1, 1 }, input, output, [](auto zero, const Subsampling & toInput) {
    return ShrinkOperator<decltype(zero)>{ {}, toInput };
  });
}

void
Run(const Executor & executor, const BinShrinkParameters & parameters, const Volume & input, const Volume & output)
{
  const Extent & bin = parameters.factors;
  const bool     rounds = parameters.rounds && !IsRealType(output.pixel.type);
  Subsample(executor, { bin }, bin, input, output, [&](auto zero, const Subsampling & toInput) {
    return BinShrinkOperator<decltype(zero)>{
      {}, toInput, Cast<int>(bin), 1 / static_cast<double>(PixelCount(bin)), rounds
    };
  });
}
} // namespace itk::CudaFeatures::detail
