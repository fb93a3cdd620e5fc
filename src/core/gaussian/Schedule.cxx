// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/Schedule.h"

#include "CudaImageFeatures/detail/Validation.h"
#include "core/gaussian/Segment.h"

#include <algorithm>
#include <utility>

namespace itk::CudaFeatures::detail
{
namespace
{
using Combination = GaussianProgram::Combination;

void
Validate(const GaussianProgram & program)
{
  if (program.passes.empty())
  {
    throw Error("The Gaussian program has no passes.");
  }
  ValidateDimension(program.dimension);
  bool         isSound = program.passes.size() <= program.dimension;
  std::size_t  sources = 1;
  unsigned int axesSeen = 0;
  for (const auto & pass : program.passes)
  {
    ValidateAxis(pass.axis, program.dimension);
    isSound = isSound && pass.fields.size() <= MostFields && (axesSeen & 1U << pass.axis) == 0;
    for (const auto & field : pass.fields)
    {
      isSound = isSound && static_cast<std::size_t>(field.source) < sources;
    }
    sources = pass.fields.size();
    axesSeen |= 1U << pass.axis;
  }
  const std::size_t ofTensor = program.dimension * (program.dimension + 1) / 2;
  // The Laplacian on a sheared grid sums all the second derivatives.
  const bool hasTensor =
    program.combination == Combination::Tensor || (program.combination == Combination::Sum && sources == ofTensor);
  const std::size_t results = program.combination == Combination::None ? 1 : hasTensor ? ofTensor : program.dimension;
  if (!isSound || sources != results ||
      (results > 1 && (program.passes.size() == 1 || program.passes.back().axis != 0)))
  {
    throw Error("The passes of the Gaussian program do not fit each other, or its combination.");
  }
}

/** What leads to one result: a field of each pass, and perhaps a pass before them. */
struct Chain
{
  std::vector<ScheduledField>  fields;
  std::optional<ScheduledPass> leading;
};

Chain
ChainTo(const GaussianProgram & program, int result)
{
  std::vector<ScheduledField> fields(program.passes.size());
  for (std::size_t i = fields.size(); i-- > 0;)
  {
    const auto & field = program.passes[i].fields[result];
    const Waves  waves = WavesOf(field.recursion);
    fields[i] = { 0, TakesDifferences(waves) ? static_cast<int>(program.passes[i].axis) : NoAxis, waves };
    result = field.source;
  }
  // Of two derivatives the last moves, which is along the lower axis: the one that ITK takes first.
  const auto derivative =
    std::find_if(fields.rbegin(), fields.rend(), [](const auto & field) { return field.waves.order > 0; });
  if (derivative == fields.rend() || fields.front().waves.order > 0)
  {
    return { fields, {} };
  }
  // The kernels take differences across lines only in a pass along the last axis.
  if (derivative->waves.sigmaInPixels <= WidestDerivativeFromDifferences &&
      program.passes.front().axis == program.dimension - 1)
  {
    std::swap(fields.front().differenceAxis, derivative->differenceAxis);
    return { fields, {} };
  }
  const ScheduledField moved = std::exchange(*derivative, { 0, NoAxis, WavesOf(DericheRecursion(0, 0, 1)) });
  return { fields, ScheduledPass{ program.passes[fields.rend() - derivative - 1].axis, { moved } } };
}

bool
AreSame(const ScheduledField & a, const ScheduledField & b)
{
  return a.source == b.source && a.differenceAxis == b.differenceAxis && a.waves.order == b.waves.order &&
         a.waves.sigmaInPixels == b.waves.sigmaInPixels && a.waves.gain == b.waves.gain;
}
} // namespace

Schedule
MakeSchedule(const GaussianProgram & program)
{
  Validate(program);
  Schedule schedule;
  for (const auto & pass : program.passes)
  {
    schedule.passes.push_back({ pass.axis, {} });
  }
  const std::size_t last = program.passes.size() - 1;
  for (unsigned int result = 0; result < program.passes[last].fields.size(); ++result)
  {
    Chain chain = ChainTo(program, static_cast<int>(result));
    chain.fields[last].waves.gain *= program.combination == Combination::None ? 1 : program.weights[result];
    std::size_t shared = 0;
    for (std::size_t i = 0; i <= last; ++i)
    {
      std::vector<ScheduledField> & fields = schedule.passes[i].fields;
      chain.fields[i].source = static_cast<int>(shared);
      const auto canShare = [&](std::size_t other) {
        return i < last && AreSame(fields[other], chain.fields[i]) &&
               (i > 0 || !(chain.leading || schedule.leading[other]));
      };
      for (shared = 0; shared < fields.size() && !canShare(shared);)
      {
        ++shared;
      }
      if (shared == fields.size())
      {
        fields.push_back(chain.fields[i]);
      }
    }
    schedule.leading.resize(schedule.passes.front().fields.size(), chain.leading);
  }
  return schedule;
}
} // namespace itk::CudaFeatures::detail
