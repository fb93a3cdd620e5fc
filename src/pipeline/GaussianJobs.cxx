// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/GaussianJobs.h"

#include "device/Check.h"
#include "kernels/GaussianStages.h"

namespace itk::CudaFeatures::detail
{
namespace
{
int
ComponentsOf(const TypedVolume & image)
{
  return static_cast<int>(image.volume.pixelBytes / SizeOf(image.type));
}

/** The first pixel, on the device, so that every piece subtracts the same value. */
Volume
ReferenceOf(const Executor & executor, const GaussianProgram & program, const Volume & input)
{
  if (!NeedsReference(program))
  {
    return {};
  }
  Job job;
  job.region = { input.box.start, { 1, 1, 1 } };
  job.inputs = { input };
  job.outputs = { MakeDeviceVolume(job.region, input.pixelBytes) };
  job.share = 0;
  job.compute = [&input](const Piece & piece) {
    ITK_CUDA_FEATURES_CALL(
      cudaMemcpyAsync, piece.outputs[0], piece.inputs[0], input.pixelBytes, cudaMemcpyDeviceToDevice, piece.stream);
  };
  executor.Run(job);
  return job.outputs[0];
}

void
RunFirstStage(const Executor &            executor,
              const GaussianProgram &     program,
              const TypedVolume &         input,
              const std::vector<Volume> & results,
              ScalarType                  resultType,
              double                      share)
{
  const int    components = ComponentsOf(input);
  const Volume reference = ReferenceOf(executor, program, input.volume);
  Job          job;
  job.region = results.front().box;
  job.inputs = { input.volume };
  job.outputs = results;
  job.canCut[program.passes.front().axis] = false;
  job.share = share;
  job.scratchBytes = [&](const Extent & size) { return FirstStageBytes(program, size, components); };
  job.compute = [&](const Piece & piece) {
    LaunchFirstStage(program,
                     { piece.region.size, components, piece.scratch, piece.stream },
                     piece.inputs[0],
                     input.type,
                     reference.data,
                     piece.outputs,
                     resultType);
  };
  executor.Run(job);
}

/** All of the job but its `compute`. */
Job
SecondStageJob(const GaussianProgram &     program,
               int                         components,
               const std::vector<Volume> & fields,
               const std::vector<Volume> & outputs,
               double                      share)
{
  Job job;
  job.region = fields.front().box;
  job.inputs = fields;
  job.outputs = outputs;
  job.canCut = {};
  job.canCut[program.passes.front().axis] = true;
  job.share = share;
  job.scratchBytes = [&program, components](const Extent & size) {
    return SecondStageBytes(program, size, components);
  };
  return job;
}

std::vector<Volume>
MakeFields(const GaussianProgram & program, const Box & box, int components, bool onDevice)
{
  std::vector<Volume> fields(program.passes.front().fields.size());
  for (Volume & field : fields)
  {
    field = (onDevice ? MakeDeviceVolume : MakeHostVolume)(box, components * sizeof(float));
  }
  return fields;
}

/** Calls `run(true)`, which keeps whole volumes on the device, and if they do not fit, `run(false)`. */
template <typename TRun>
void
OnDeviceIfItFits(const TRun & run)
{
  try
  {
    run(true);
  }
  catch (const OutOfMemoryError &)
  {
    run(false);
  }
}
} // namespace

void
RunGaussian(const Executor &        executor,
            const GaussianProgram & program,
            const TypedVolume &     input,
            const TypedVolume &     output)
{
  const int components = ComponentsOf(input);
  ValidateGaussian(program, output.volume.box.size, components);
  if (ComponentsOf(output) != components * program.OutputsPerComponent())
  {
    throw Error("The output's pixels have " + std::to_string(ComponentsOf(output)) + " components, but " +
                std::to_string(components * program.OutputsPerComponent()) + " are needed.");
  }
  if (program.passes.size() == 1)
  {
    RunFirstStage(executor, program, input, { output.volume }, output.type, 1);
    return;
  }
  OnDeviceIfItFits([&](bool onDevice) {
    const std::vector<Volume> fields = MakeFields(program, output.volume.box, components, onDevice);
    RunFirstStage(executor, program, input, fields, ScalarTypeOf<float>, 0.3);
    Job job = SecondStageJob(program, components, fields, { output.volume }, 0.7);
    job.compute = [&](const Piece & piece) {
      LaunchSecondStage(program,
                        { piece.region.size, components, piece.scratch, piece.stream },
                        piece.inputs,
                        { piece.outputs[0], output.type, nullptr });
    };
    executor.Run(job);
  });
}

void
RunMultiScale(const Executor &          executor,
              const MultiScaleMeasure & measure,
              const TypedVolume &       input,
              const TypedVolume &       best,
              const Volume &            scales,
              const TypedVolume &       hessians)
{
  const std::vector<GaussianProgram> programs = ProgramsOf(measure);
  const Box &                        box = best.volume.box;
  ValidateGaussian(programs.front(), box.size, 1);
  std::vector<Volume> results{ best.volume };
  for (const Volume & optional : { scales, hessians.volume })
  {
    if (optional.data != nullptr)
    {
      results.push_back(optional);
    }
  }
  const double share = 1.0 / static_cast<double>(programs.size());

  OnDeviceIfItFits([&](bool onDevice) {
    const auto working = [onDevice](const Volume & volume) {
      return onDevice && !volume.IsOnDevice() ? MakeDeviceVolume(volume.box, volume.pixelBytes) : volume;
    };
    const TypedVolume   source{ working(input.volume), input.type };
    std::vector<Volume> outputs(results.size());
    std::transform(results.begin(), results.end(), outputs.begin(), working);
    const std::vector<Volume> fields = MakeFields(programs.front(), box, 1, onDevice);
    if (source.volume.data != input.volume.data)
    {
      executor.Copy(input.volume, source.volume);
    }

    for (std::size_t i = 0; i < programs.size(); ++i)
    {
      RunFirstStage(executor, programs[i], source, fields, ScalarTypeOf<float>, 0.2 * share);
      Job job = SecondStageJob(programs[i], 1, fields, outputs, 0.8 * share);
      job.updatesOutputs = i > 0;
      job.compute = [&](const Piece & piece) {
        const ScaleStep step = StepOf(measure,
                                      i,
                                      { piece.outputs[0],
                                        best.type,
                                        scales.data != nullptr ? static_cast<float *>(piece.outputs[1]) : nullptr,
                                        hessians.volume.data != nullptr ? piece.outputs.back() : nullptr,
                                        hessians.type });
        LaunchSecondStage(programs[i],
                          { piece.region.size, 1, piece.scratch, piece.stream },
                          piece.inputs,
                          { piece.outputs[0], best.type, &step });
      };
      executor.Run(job);
    }
    for (std::size_t i = 0; i < results.size(); ++i)
    {
      if (outputs[i].data != results[i].data)
      {
        executor.Copy(outputs[i], results[i]);
      }
    }
  });
}
} // namespace itk::CudaFeatures::detail
