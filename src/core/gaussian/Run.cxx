// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/HessianEigenvalues.h"
#include "CudaImageFeatures/MultiScaleMeasure.h"
#include "core/gaussian/Stages.h"

#include <algorithm>
#include <limits>

namespace itk::CudaFeatures
{
namespace detail
{
namespace
{
/** The Hessian of each scale. */
std::vector<GaussianProgram>
ProgramsOf(const MultiScaleMeasure & measure)
{
  if (measure.sigmas.empty())
  {
    throw Error("A multiscale measure needs at least one scale.");
  }
  std::vector<GaussianProgram> programs;
  for (const double sigma : measure.sigmas)
  {
    programs.push_back(HessianRecursiveGaussian(measure.grid, sigma, true));
    programs.back().approximate = measure.approximate;
    programs.back().rotation = measure.frame;
  }
  return programs;
}
} // namespace

void
Run(const Executor & executor, const GaussianProgram & program, const Volume & input, const Volume & output)
{
  const Stages stages(program, input, output);
  ValidateComponents(output, input.pixel.components * program.OutputsPerComponent(), "output");
  if (program.passes.size() == 1)
  {
    stages.RunFirst(executor, { { input } }, { { output } }, 1);
    return;
  }
  stages.RunBoth(executor, { input }, { output });
}

void
Run(const Executor &                     executor,
    const HessianEigenvaluesParameters & parameters,
    const Volume &                       input,
    const Volume &                       output)
{
  GaussianProgram hessian =
    HessianRecursiveGaussian(parameters.grid, parameters.sigma, parameters.normalizeAcrossScale);
  hessian.rotation = parameters.grid.direction;
  hessian.approximate = parameters.approximate;
  ValidateComponents(input, 1, "input");
  ValidateComponents(output, OutputComponents(parameters, 1), "output");
  const auto lastPass = [&](const ScheduledPass & pass, const PassArguments & arguments, const Piece &) {
    LaunchEigenvaluePass(hessian, pass, arguments, parameters.byMagnitude);
  };
  Stages(hessian, input, output).RunBoth(executor, { input }, { output }, lastPass);
}

void
Run(const Executor &          executor,
    const MultiScaleMeasure & measure,
    const Volume &            input,
    const Volume &            best,
    const Volume &            scales,
    const Volume &            hessians)
{
  if (input.pixel.components != 1 || input.data == best.data)
  {
    throw Error("A multiscale measure needs scalar pixels, and cannot run in place.");
  }
  const std::vector<GaussianProgram> programs = ProgramsOf(measure);
  std::vector<Stages>                stages;
  std::size_t                        fieldCount = 0;
  for (const GaussianProgram & program : programs)
  {
    fieldCount = std::max(fieldCount, stages.emplace_back(program, input, best).FieldCount());
  }
  std::vector<Volume> results{ best };
  for (const Volume & optional : { scales, hessians })
  {
    if (optional.data != nullptr)
    {
      results.push_back(optional);
    }
  }
  const double share = 1.0 / static_cast<double>(programs.size());

  WithWorkspace(executor, [&](const Workspace & workspace) {
    std::vector<Volume> outputs(results.size());
    std::transform(results.begin(), results.end(), outputs.begin(), [&](const Volume & result) {
      return workspace.StandIn(result);
    });
    const Operands fields = stages.front().MakeFields(workspace, fieldCount);
    const Volume   source = workspace.Load(input);
    for (std::size_t i = 0; i < programs.size(); ++i)
    {
      const auto lastPass = [&](const ScheduledPass & pass, const PassArguments & arguments, const Piece & piece) {
        const ScaleStep step{ measure.measure,
                              static_cast<float>(measure.sigmas[i]),
                              i == 0,
                              measure.nonNegative ? 0 : std::numeric_limits<double>::lowest(),
                              scales.data != nullptr ? static_cast<float *>(piece.outputs[1]) : nullptr,
                              hessians.data != nullptr ? piece.outputs.back() : nullptr,
                              hessians.pixel.type };
        LaunchMeasuringPass(programs[i], pass, arguments, step);
      };
      stages[i].RunFirst(executor, { { source } }, fields, 0.2 * share);
      Job job = stages[i].SecondJob(fields, outputs, 0.8 * share, lastPass);
      job.updatesOutputs = i > 0;
      executor.Run(job);
    }
    for (std::size_t i = 0; i < results.size(); ++i)
    {
      workspace.Store(outputs[i], results[i]);
    }
  });
}
} // namespace detail

std::size_t
ScratchBytes(const GaussianProgram & program, const Extent & size, int components)
{
  return ScratchBytes(program,
                      ImageView<double>{ nullptr, size, components },
                      ImageView<double>{ nullptr, size, components * program.OutputsPerComponent() });
}

std::size_t
ScratchBytes(const MultiScaleMeasure & measure, const Extent & size)
{
  const ImageView<double> image{ nullptr, size };
  return ScratchBytes(measure, image, image);
}
} // namespace itk::CudaFeatures
