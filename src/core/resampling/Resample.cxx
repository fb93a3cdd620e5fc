// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Resample.h"

#include "CudaImageFeatures/detail/Conversion.h"
#include "core/resampling/Kernels.h"
#include "core/resampling/Prefilter.h"
#include "core/sampling/Loading.h"

namespace itk::CudaFeatures::detail
{
namespace
{
/** A bound on the components of a field. Only one on the host needs it, since only that goes in parts. */
double
LargestComponent(const Volume & field)
{
  double largest = field.IsOnDevice() ? HUGE_VAL : 0;
  VisitReal(NeedsDouble(field.pixel.type), [&](auto zero) {
    const auto *       values = static_cast<const decltype(zero) *>(field.data);
    const std::int64_t count = PixelCount(field.box.size) * field.pixel.components;
    for (std::int64_t i = 0; i < count && largest < HUGE_VAL; ++i)
    {
      largest = std::isnan(values[i]) ? HUGE_VAL : Max<double>(largest, std::abs(values[i]));
    }
  });
  return largest;
}

/** A job whose inputs are the route's fields. It has a footprint to spare, which is that of the image. */
Job
JobThrough(const Workspace & workspace, const Route & route, const Vec<double, 3> & reach, const Volume & output)
{
  Job                 job({}, { output });
  std::vector<double> largest;
  for (const Volume & field : route.Fields())
  {
    job.inputs.push_back(workspace.Load(field));
    largest.push_back(LargestComponent(job.inputs.back()));
  }
  job.footprints = route.Footprints(largest, reach);
  return job;
}

/** What a piece has of the first `count` inputs. */
std::vector<Volume>
PartsOf(const Job & job, const Piece & piece, std::size_t count)
{
  std::vector<Volume> parts;
  parts.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
  {
    parts.push_back({ piece.inputs[i], piece.inputBoxes[i], job.inputs[i].pixel, Residence::Device });
  }
  return parts;
}

Volume
OutputOf(const Job & job, const Piece & piece)
{
  return { piece.outputs[0], piece.region, job.outputs[0].pixel, Residence::Device };
}

/** Returns the volume that the operator reads. One that stays on the host keeps its type. */
Volume
Prepare(const Workspace &     workspace,
        const Interpolation & interpolation,
        const Volume &        input,
        const Box &           needed,
        ScalarType            type)
{
  if (NeedsCoefficients(interpolation, input))
  {
    return SplineCoefficients(workspace, interpolation.splineOrder, input, type);
  }
  if (!workspace.onDevice || (input.IsOnDevice() && input.pixel.type == type))
  {
    return input;
  }
  // A whole volume is quicker to move than most of it.
  const bool crops = 2 * PixelCount(needed.size) < PixelCount(input.box.size);
  Volume     loaded = workspace.Temporary(crops ? needed : input.box, { type, input.pixel.components });
  LoadInto(workspace.executor, input, loaded);
  return loaded;
}

/** Gives the locator its tables, and returns their memory. */
Volume
MakeTables(const Executor &           executor,
           const ResampleParameters & parameters,
           const Route &              route,
           LinearLocator &            locator)
{
  CoordinateTables & tables = locator.tables;
  Volume             memory = executor.Allocate({ {}, { tables.Values(), 1, 1 } }, { ScalarTypeOf<double> });
  if (parameters.locate)
  {
    const Volume onHost = MakeHostVolume(memory.box, memory.pixel);
    tables.values = static_cast<double *>(onHost.data);
    FillOnHost(tables, parameters, route);
    executor.Copy(onHost, memory);
  }
  tables.values = static_cast<double *>(memory.data);
  if (!parameters.locate)
  {
    executor.Queue([&](Stream stream) { LaunchTables(tables, route.Exact(), stream); });
  }
  return memory;
}

void
RunIn(const Workspace & workspace, const ResampleParameters & parameters, const Volume & input, const Volume & output)
{
  const Route       route(parameters, input.box, output.box);
  const std::size_t fields = route.Fields().size();
  const PixelFormat sampled{ SampledType(parameters, input.pixel.type, output.pixel.type), input.pixel.components };
  LinearLocator     linear = route.Linear();
  const Volume      tables = fields == 0 ? MakeTables(workspace.executor, parameters, route, linear) : Volume{};

  Job             job = JobThrough(workspace, route, ReachOf(parameters), output);
  const Footprint footprint = job.footprints.back();
  const Volume &  source = job.inputs.emplace_back(
    Prepare(workspace, parameters.interpolation, input, footprint.Of(output.box, input.box), sampled.type));
  const bool casts = source.pixel.type != sampled.type;
  if (casts)
  {
    job.scratchBytes = [&](const Extent & size) {
      return PixelCount(source.IsOnDevice() ? source.box.size : footprint.MostFor(size, source.box.size)) *
             sampled.Bytes();
    };
  }
  job.compute = [&](const Piece & piece) {
    std::vector<Volume> parts = PartsOf(job, piece, fields + 1);
    GatherVolumes       volumes{ input.box, parts.back(), OutputOf(job, piece) };
    if (casts)
    {
      volumes.sampled = { piece.scratch, parts.back().box, sampled, Residence::Device };
      QueueCast(parts.back(), volumes.sampled, piece.stream);
    }
    parts.pop_back();
    const Patch patch{ piece.region.RelativeTo(output.box.start), piece.stream };
    fields == 0 ? LaunchGather(parameters, linear, volumes, patch)
                : LaunchGather(parameters, route.Chain(parts), volumes, patch);
  };
  workspace.executor.Run(job);
}
} // namespace

void
Run(const Executor & executor, const ResampleParameters & parameters, const Volume & input, const Volume & output)
{
  Validate(parameters, input, output);
  WithWorkspace(executor, [&](const Workspace & workspace) { RunIn(workspace, parameters, input, output); });
}

void
Run(const Executor & executor, const TransformFieldParameters & parameters, const Volume & output)
{
  Validate(parameters, output);
  const Route route(parameters, output.box);
  WithWorkspace(executor, [&](const Workspace & workspace) {
    Job job = JobThrough(workspace, route, {}, output);
    job.footprints.pop_back();
    job.compute = [&](const Piece & piece) {
      LaunchDisplacements(TransformFieldOf(route, PartsOf(job, piece, job.inputs.size()), OutputOf(job, piece)),
                          { piece.region.RelativeTo(output.box.start), piece.stream });
    };
    executor.Run(job);
  });
}
} // namespace itk::CudaFeatures::detail
