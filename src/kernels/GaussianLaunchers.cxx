// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/MultiScaleMeasure.h"
#include "CudaImageFeatures/detail/Memory.h"
#include "device/Check.h"
#include "kernels/GaussianStages.h"

#include <algorithm>

namespace itk::CudaFeatures
{
namespace detail
{
namespace
{
/** The scratch of a whole volume: the reference pixel, the fields of the first pass, and either stage's own. */
struct ScratchLayout
{
  ScratchLayout(const GaussianProgram & program, const Extent & size, int components)
    : referenceBytes(RoundUp(components * sizeof(double), DeviceAlignment))
    , fields(program.passes.size() > 1 ? program.passes.front().fields.size() : 0)
    , fieldBytes(FieldBytes(size, components))
    , slab(size)
  {
    // The second stage goes slab by slab where it would otherwise need more than 2 floats a voxel.
    const unsigned int outer = program.dimension - 1;
    while (slab[outer] > 1 && SecondStageBytes(program, slab, components) > 2 * fieldBytes)
    {
      slab[outer] = DivideUp<std::int64_t>(slab[outer], 2);
    }
    bytes = referenceBytes + fields * fieldBytes +
            std::max(FirstStageBytes(program, size, components), SecondStageBytes(program, slab, components));
  }

  std::size_t referenceBytes;
  std::size_t fields;
  std::size_t fieldBytes;
  Extent      slab;
  std::size_t bytes;
};

void *
Advance(void * buffer, std::int64_t elements, ScalarType type)
{
  return buffer == nullptr ? nullptr : static_cast<char *>(buffer) + elements * SizeOf(type);
}

void
Launch(const GaussianProgram &       program,
       const ImageView<const void> & input,
       ScalarType                    inputType,
       const Destination &           destination,
       const Scratch &               scratch,
       Stream                        stream)
{
  ValidatePointer(input.data, SizeOf(inputType), "input");
  ValidatePointer(destination.data, SizeOf(destination.type), "output");
  ValidateGaussian(program, input.size, input.components);
  const ScratchLayout layout(program, input.size, input.components);
  ValidateScratch(scratch, layout.bytes);

  void * reference = NeedsReference(program) ? scratch.data : nullptr;
  if (reference != nullptr)
  {
    ITK_CUDA_FEATURES_CALL(
      cudaMemcpyAsync, reference, input.data, input.components * SizeOf(inputType), cudaMemcpyDeviceToDevice, stream);
  }
  char *              next = static_cast<char *>(scratch.data) + layout.referenceBytes;
  std::vector<void *> fields;
  for (; fields.size() < layout.fields; next += layout.fieldBytes)
  {
    fields.push_back(next);
  }
  StageArguments arguments{ input.size, input.components, next, stream };
  if (fields.empty())
  {
    LaunchFirstStage(program, arguments, input.data, inputType, reference, { destination.data }, destination.type);
    return;
  }
  LaunchFirstStage(program, arguments, input.data, inputType, reference, fields, ScalarTypeOf<float>);

  const unsigned int outer = program.dimension - 1;
  ScaleStep          step = destination.step != nullptr ? *destination.step : ScaleStep{};
  Destination        slab{ destination.data, destination.type, destination.step != nullptr ? &step : nullptr };
  for (std::int64_t done = 0; done < input.size[outer]; done += layout.slab[outer])
  {
    arguments.size[outer] = std::min(layout.slab[outer], input.size[outer] - done);
    LaunchSecondStage(program, arguments, fields, slab);
    const std::int64_t elements = PixelCount(arguments.size) * input.components;
    for (void *& field : fields)
    {
      field = Advance(field, elements, ScalarTypeOf<float>);
    }
    slab.data = Advance(slab.data, elements * (slab.step != nullptr ? 1 : program.OutputsPerComponent()), slab.type);
    step.scales = static_cast<float *>(Advance(step.scales, elements, ScalarTypeOf<float>));
    step.hessians = Advance(step.hessians, elements * program.OutputsPerComponent(), step.hessianType);
  }
}
} // namespace

void
LaunchGaussianProgram(const GaussianProgram &       program,
                      const ImageView<const void> & input,
                      ScalarType                    inputType,
                      void *                        output,
                      ScalarType                    outputType,
                      const Scratch &               scratch,
                      Stream                        stream)
{
  Launch(program, input, inputType, { output, outputType, nullptr }, scratch, stream);
}

void
LaunchScales(const MultiScaleMeasure &     measure,
             const ImageView<const void> & input,
             ScalarType                    inputType,
             const MultiScaleOutputs &     outputs,
             const Scratch &               scratch,
             Stream                        stream)
{
  if (input.components != 1 || input.data == outputs.best)
  {
    throw Error("A multiscale measure needs scalar pixels, and cannot run in place.");
  }
  const std::vector<GaussianProgram> programs = ProgramsOf(measure);
  for (std::size_t i = 0; i < programs.size(); ++i)
  {
    const ScaleStep step = StepOf(measure, i, outputs);
    Launch(programs[i], input, inputType, { outputs.best, outputs.bestType, &step }, scratch, stream);
  }
}
} // namespace detail

std::size_t
ScratchBytes(const GaussianProgram & program, const Extent & size, int components)
{
  detail::ValidateGaussian(program, size, components);
  return detail::ScratchLayout(program, size, components).bytes;
}

std::size_t
ScratchBytes(const MultiScaleMeasure & measure, const Extent & size)
{
  std::size_t bytes = 0;
  for (const GaussianProgram & program : detail::ProgramsOf(measure))
  {
    bytes = std::max(bytes, ScratchBytes(program, size));
  }
  return bytes;
}
} // namespace itk::CudaFeatures
