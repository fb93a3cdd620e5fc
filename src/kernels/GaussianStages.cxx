// SPDX-License-Identifier: Apache-2.0
#include "kernels/GaussianStages.h"

#include "CudaImageFeatures/detail/Memory.h"
#include "plan/Lines.h"

#include <algorithm>
#include <limits>

namespace itk::CudaFeatures::detail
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
} // namespace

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

bool
NeedsReference(const GaussianProgram & program)
{
  return program.differentiates && (program.passes.size() > 1 || program.approximate);
}

std::size_t
FirstStageBytes(const GaussianProgram & program, const Extent & size, int components)
{
  return CarryBytes(program.passes.front(), size, components);
}

void
LaunchFirstStage(const GaussianProgram &     program,
                 const StageArguments &      arguments,
                 const void *                input,
                 ScalarType                  inputType,
                 const void *                reference,
                 const std::vector<void *> & results,
                 ScalarType                  resultType)
{
  const auto & pass = program.passes.front();
  LaunchPass(pass,
             { arguments.size,
               arguments.components,
               { const_cast<void *>(input) },
               inputType,
               reference,
               arguments.scratch,
               IsExact(program, pass),
               arguments.stream },
             results,
             resultType,
             IsWide(inputType) || IsWide(resultType));
}

std::size_t
SecondStageBytes(const GaussianProgram & program, const Extent & size, int components)
{
  std::size_t carryBytes = 0;
  for (std::size_t i = 1; i < program.passes.size(); ++i)
  {
    carryBytes = std::max(carryBytes, CarryBytes(program.passes[i], size, components));
  }
  return MiddleFields(program) * FieldBytes(size, components) + carryBytes;
}

void
LaunchSecondStage(const GaussianProgram &     program,
                  const StageArguments &      arguments,
                  const std::vector<void *> & fields,
                  const Destination &         destination)
{
  auto *              scratch = static_cast<char *>(arguments.scratch);
  std::vector<void *> middle;
  for (; middle.size() < MiddleFields(program); scratch += FieldBytes(arguments.size, arguments.components))
  {
    middle.push_back(scratch);
  }
  const auto argumentsOf = [&](const GaussianProgram::Pass & pass, const std::vector<void *> & sources) {
    return PassArguments{ arguments.size, arguments.components,   sources,         ScalarTypeOf<float>, nullptr,
                          scratch,        IsExact(program, pass), arguments.stream };
  };

  if (!middle.empty())
  {
    LaunchPass(program.passes[1], argumentsOf(program.passes[1], fields), middle, ScalarTypeOf<float>, false);
  }
  const PassArguments last = argumentsOf(program.passes.back(), middle.empty() ? fields : middle);
  if (program.combination == GaussianProgram::Combination::None)
  {
    LaunchPass(program.passes.back(), last, { destination.data }, destination.type, false);
  }
  else
  {
    LaunchCombiningPass(program, last, destination);
  }
}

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

ScaleStep
StepOf(const MultiScaleMeasure & measure, std::size_t scale, const MultiScaleOutputs & outputs)
{
  return { measure.measure,    measure.sigmas[scale],
           scale == 0,         measure.nonNegative ? 0 : std::numeric_limits<double>::lowest(),
           outputs.scales,     outputs.hessians,
           outputs.hessianType };
}
} // namespace itk::CudaFeatures::detail
