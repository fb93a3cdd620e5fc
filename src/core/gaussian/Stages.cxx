// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/MultiScaleMeasure.h"
#include "core/gaussian/Lines.h"
#include "core/gaussian/Passes.h"

#include <algorithm>
#include <limits>

// A program runs in two stages. The first pass needs whole lines along its axis, which for the composites is the
// outermost; the later passes need whole slices across it. Each stage can therefore work on pieces of a volume.
namespace itk::CudaFeatures
{
namespace detail
{
namespace
{
bool
IsExact(const GaussianProgram & program, const GaussianProgram::Pass & pass)
{
  return !program.approximate || std::any_of(pass.fields.begin(), pass.fields.end(), [](const auto & field) {
    return field.recursion.sigmaInPixels < LeastApproximateSigma;
  });
}

bool
IsWide(ScalarType type)
{
  bool wide = false;
  VisitScalarType(type, [&wide](auto zero) { wide = !FitsFloat<decltype(zero)>; });
  return wide;
}

std::size_t
CarryBytes(const GaussianProgram::Pass & pass, const Extent & size, int components)
{
  return RoundUp(LinesAlong(pass.axis, size, components).CarryBytes(pass.fields.size()), DeviceAlignment);
}

std::size_t
MiddleFields(const GaussianProgram & program)
{
  return program.passes.size() == 3 ? program.passes[1].fields.size() : 0;
}

/** Of a float image between two passes, padded so that the next one is aligned. */
std::size_t
FieldBytes(const Extent & size, int components)
{
  return RoundUp(PixelCount(size) * components * sizeof(float), DeviceAlignment);
}

void
ValidateGaussian(const GaussianProgram & program, const Extent & size, int components)
{
  constexpr std::int64_t ShortestLine = 4;
  if (program.passes.empty())
  {
    throw Error("The Gaussian program has no passes.");
  }
  ValidateSize(size, program.dimension, components, sizeof(double) * program.OutputsPerComponent());
  for (const auto & pass : program.passes)
  {
    if (size[pass.axis] < ShortestLine)
    {
      throw Error("The number of pixels along direction " + std::to_string(pass.axis) +
                  " is less than 4, the least that a recursive Gaussian can filter.");
    }
  }
}

/** The first pixel, on the device, so that every piece subtracts the same value. */
Volume
ReferenceOf(const Executor & executor, const GaussianProgram & program, const Volume & input)
{
  if (!program.differentiates || (program.passes.size() == 1 && !program.approximate))
  {
    return {};
  }
  Volume first = input;
  first.box.size = { 1, 1, 1 };
  Volume reference = executor.Allocate(first.box, first.pixel);
  executor.Copy(first, reference);
  return reference;
}

/** Writes the float fields of the first pass, or the output where there is no other pass. */
void
RunFirstStage(const Executor &            executor,
              const GaussianProgram &     program,
              const Volume &              input,
              const std::vector<Volume> & results,
              double                      share)
{
  const auto &     pass = program.passes.front();
  const int        components = input.pixel.components;
  const ScalarType resultType = results.front().pixel.type;
  const Volume     reference = ReferenceOf(executor, program, input);
  Job              job({ input }, results);
  job.canCut[pass.axis] = false;
  job.share = share;
  job.scratchBytes = [&](const Extent & size) { return CarryBytes(pass, size, components); };
  job.residentBytes = NoMemoryLimit;
  job.compute = [&](const Piece & piece) {
    LaunchPass(pass,
               { piece.region.size,
                 components,
                 piece.inputs,
                 input.pixel.type,
                 reference.data,
                 piece.scratch,
                 IsExact(program, pass),
                 piece.stream },
               piece.outputs,
               resultType,
               IsWide(input.pixel.type) || IsWide(resultType));
  };
  executor.Run(job);
}

void
LaunchSecondStage(const GaussianProgram & program, int components, const Piece & piece, const Destination & destination)
{
  auto *              scratch = static_cast<char *>(piece.scratch);
  std::vector<void *> middle;
  for (; middle.size() < MiddleFields(program); scratch += FieldBytes(piece.region.size, components))
  {
    middle.push_back(scratch);
  }
  const auto argumentsOf = [&](const GaussianProgram::Pass & pass, const std::vector<void *> & sources) {
    return PassArguments{ piece.region.size,      components,  sources, ScalarTypeOf<float>, nullptr, scratch,
                          IsExact(program, pass), piece.stream };
  };

  if (!middle.empty())
  {
    LaunchPass(program.passes[1], argumentsOf(program.passes[1], piece.inputs), middle, ScalarTypeOf<float>, false);
  }
  const PassArguments last = argumentsOf(program.passes.back(), middle.empty() ? piece.inputs : middle);
  if (program.combination == GaussianProgram::Combination::None)
  {
    LaunchPass(program.passes.back(), last, { destination.data }, destination.type, false);
  }
  else
  {
    LaunchCombiningPass(program, last, destination);
  }
}

/** All of the job but its `compute`. */
Job
SecondStageJob(const GaussianProgram &     program,
               const std::vector<Volume> & fields,
               const std::vector<Volume> & outputs,
               double                      share)
{
  const int components = fields.front().pixel.components;
  Job       job(fields, outputs);
  job.canCut = {};
  job.canCut[program.passes.front().axis] = true;
  job.share = share;
  job.scratchBytes = [&program, components](const Extent & size) {
    std::size_t carryBytes = 0;
    for (std::size_t i = 1; i < program.passes.size(); ++i)
    {
      carryBytes = std::max(carryBytes, CarryBytes(program.passes[i], size, components));
    }
    return MiddleFields(program) * FieldBytes(size, components) + carryBytes;
  };
  job.residentBytes = 2 * FieldBytes(job.region.size, components);
  return job;
}

std::vector<Volume>
MakeFields(const Workspace & workspace, const GaussianProgram & program, const Box & box, int components)
{
  std::vector<Volume> fields(program.passes.front().fields.size());
  for (Volume & field : fields)
  {
    field = workspace.Temporary(box, { ScalarTypeOf<float>, components });
  }
  return fields;
}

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
  }
  return programs;
}
} // namespace

void
Run(const Executor & executor, const GaussianProgram & program, const Volume & input, const Volume & output)
{
  const int components = input.pixel.components;
  ValidateGaussian(program, output.box.size, components);
  ValidateComponents(output, components * program.OutputsPerComponent(), "output");
  if (program.passes.size() == 1)
  {
    RunFirstStage(executor, program, input, { output }, 1);
    return;
  }
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const std::vector<Volume> fields = MakeFields(workspace, program, output.box, components);
    RunFirstStage(executor, program, input, fields, 0.3);
    Job job = SecondStageJob(program, fields, { output }, 0.7);
    job.compute = [&](const Piece & piece) {
      LaunchSecondStage(program, components, piece, { piece.outputs[0], output.pixel.type, nullptr });
    };
    executor.Run(job);
  });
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
  ValidateGaussian(programs.front(), best.box.size, 1);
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
    const std::vector<Volume> fields = MakeFields(workspace, programs.front(), best.box, 1);
    const Volume              source = workspace.Load(input);
    for (std::size_t i = 0; i < programs.size(); ++i)
    {
      RunFirstStage(executor, programs[i], source, fields, 0.2 * share);
      Job job = SecondStageJob(programs[i], fields, outputs, 0.8 * share);
      job.updatesOutputs = i > 0;
      job.compute = [&](const Piece & piece) {
        const ScaleStep step{ measure.measure,
                              measure.sigmas[i],
                              i == 0,
                              measure.nonNegative ? 0 : std::numeric_limits<double>::lowest(),
                              scales.data != nullptr ? static_cast<float *>(piece.outputs[1]) : nullptr,
                              hessians.data != nullptr ? piece.outputs.back() : nullptr,
                              hessians.pixel.type };
        LaunchSecondStage(programs[i], 1, piece, { piece.outputs[0], best.pixel.type, &step });
      };
      executor.Run(job);
    }
    for (std::size_t i = 0; i < results.size(); ++i)
    {
      workspace.Store(outputs[i], results[i]);
    }
  });
}
} // namespace detail

// The scratch does not depend on the types, but for the reference pixel, which is largest as a double.

std::size_t
ScratchBytes(const GaussianProgram & program, const Extent & size, int components)
{
  const auto input = detail::MeasuredArgument(size, { ScalarTypeOf<double>, components });
  const auto output =
    detail::MeasuredArgument(size, { ScalarTypeOf<double>, components * program.OutputsPerComponent() });
  return detail::MeasureScratch([&](const auto & executor) { detail::Run(executor, program, input, output); });
}

std::size_t
ScratchBytes(const MultiScaleMeasure & measure, const Extent & size)
{
  const auto input = detail::MeasuredArgument(size, { ScalarTypeOf<double> });
  const auto best = detail::MeasuredArgument(size, { ScalarTypeOf<double> });
  return detail::MeasureScratch([&](const auto & executor) { detail::Run(executor, measure, input, best); });
}
} // namespace itk::CudaFeatures
