// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/Stages.h"

#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/gaussian/Lines.h"
#include "core/gaussian/Tuning.h"

#include <algorithm>
#include <utility>

namespace itk::CudaFeatures::detail
{
namespace
{
using Combination = GaussianProgram::Combination;

/** Rows of whole segments are written in whole sectors, and a pass along x reads them with no detour. */
Extent
Padded(Extent size)
{
  const std::int64_t width = RoundUp<std::int64_t>(size[0], SegmentLength);
  if (static_cast<double>(width - size[0]) <= GaussianTuning::MostPadding * static_cast<double>(size[0]))
  {
    size[0] = width;
  }
  return size;
}

/** What a job hands out in pieces. */
std::vector<Volume>
InPieces(const Operands & operands)
{
  return operands.areResident ? std::vector<Volume>{} : operands.volumes;
}

/** The operands from the start of `region`, given what a piece holds of them, if anything, and its box. */
Buffers
BuffersOf(const Operands & operands, const Box & region, const std::vector<void *> & ofPiece, const Box & pieceBox)
{
  const Volume &     front = operands.volumes.front();
  const Box &        box = operands.areResident ? front.box : pieceBox;
  const Extent       start = region.RelativeTo(box.start).start;
  const std::int64_t pixels = start[0] + box.size[0] * (start[1] + box.size[1] * start[2]);
  Buffers            buffers{ {}, front.pixel.type, box.size };
  for (std::size_t i = 0; i < operands.volumes.size(); ++i)
  {
    void * const data = operands.areResident ? operands.volumes[i].data : ofPiece[i];
    buffers.data.push_back(static_cast<char *>(data) + pixels * front.pixel.Bytes());
  }
  return buffers;
}
} // namespace

Stages::Stages(const GaussianProgram & program, const Volume & input, const Volume & output)
  : Stages(program, MakeSchedule(program), input, output)
{}

Stages::Stages(const GaussianProgram & program, Schedule schedule, const Volume & input, const Volume & output)
  : m_Program(program)
  , m_Schedule(std::move(schedule))
  , m_Box(output.box)
  , m_Components(input.pixel.components)
  , m_InputType(input.pixel.type)
  , m_OutputType(output.pixel.type)
{
  ValidateSize(m_Box.size, program.dimension, m_Components, sizeof(double) * program.OutputsPerComponent());
  if (program.OutputsPerComponent() > 1 && !IsRealType(m_OutputType))
  {
    throw Error("Gaussian gradients, Hessians and their measures need an output of float or double.");
  }
}

Operands
Stages::MakeFields(const Workspace & workspace, std::size_t count) const
{
  // Only slabs along the last axis keep their rows evenly spaced.
  const bool areResident = workspace.onDevice && m_Schedule.passes.front().axis == m_Program.dimension - 1;
  const Box  box{ m_Box.start, areResident ? Padded(m_Box.size) : m_Box.size };
  Operands   fields{ std::vector<Volume>(count), areResident };
  for (Volume & field : fields.volumes)
  {
    field = workspace.Temporary(box, { ScalarTypeOf<float>, m_Components });
  }
  return fields;
}

bool
Stages::ReadsInputSeveralTimes() const
{
  return std::any_of(
    m_Schedule.leading.begin(), m_Schedule.leading.end(), [](const auto & pass) { return pass.has_value(); });
}

void
Stages::RunFirst(const Executor & executor, const Operands & inputs, const Operands & results, double share) const
{
  const ScheduledPass & first = m_Schedule.passes.front();
  const double          shareOfField = share / static_cast<double>(FieldCount());
  ScheduledPass         together{ first.axis, {} };
  Operands              theirResults{ {}, results.areResident };
  for (std::size_t i = 0; i < FieldCount(); ++i)
  {
    if (const auto & leading = m_Schedule.leading[i])
    {
      const Operands field{ { results.volumes[i] }, results.areResident };
      executor.Run(PassJob(*leading, inputs, field, shareOfField / 2));
      executor.Run(PassJob({ first.axis, { first.fields[i] } }, field, field, shareOfField / 2));
    }
    else
    {
      together.fields.push_back(first.fields[i]);
      theirResults.volumes.push_back(results.volumes[i]);
    }
  }
  if (!together.fields.empty())
  {
    executor.Run(PassJob(together, inputs, theirResults, shareOfField * static_cast<double>(together.fields.size())));
  }
}

Job
Stages::PassJob(const ScheduledPass & pass, const Operands & source, const Operands & results, double share) const
{
  Job job;
  job.region = m_Box;
  job.inputs = InPieces(source);
  job.outputs = InPieces(results);
  for (const ScheduledField & field : pass.fields)
  {
    if (field.differenceAxis != NoAxis && field.differenceAxis != static_cast<int>(pass.axis))
    {
      job.radius[field.differenceAxis] = 1;
    }
  }
  job.canCut[pass.axis] = false;
  if (pass.axis == 0 && results.areResident && m_Program.dimension == 3)
  {
    job.canCut[1] = false; // The rows of a pass along x must be evenly spaced.
  }
  job.share = share;
  job.scratchBytes = [this, pass](const Extent & size) { return CarryBytesOf(pass, size); };
  job.residentBytes = NoMemoryLimit;
  job.compute = [this, pass, source, results](const Piece & piece) {
    const Box & region = piece.region;
    LaunchPass(pass,
               { BuffersOf(source, region, piece.inputs, piece.inputBox),
                 BuffersOf(results, region, piece.outputs, region),
                 region.size,
                 m_Components,
                 { region.End(0) < m_Box.End(0), region.End(1) < m_Box.End(1), region.End(2) < m_Box.End(2) },
                 piece.scratch,
                 piece.stream });
  };
  return job;
}

Job
Stages::SecondJob(const Operands &            fields,
                  const std::vector<Volume> & outputs,
                  double                      share,
                  const LastPass &            lastPass) const
{
  const std::vector<ScheduledPass> & passes = m_Schedule.passes;
  Operands                           sources = fields;
  sources.volumes.resize(FieldCount());

  Job job(InPieces(sources), outputs);
  job.canCut = {};
  job.canCut[passes.front().axis] = true;
  job.share = share;
  job.scratchBytes = [this, &passes](const Extent & size) {
    return MiddleFields() * FieldBytes(size) +
           std::max(CarryBytesOf(passes[1], size), CarryBytesOf(passes.back(), size));
  };
  const std::size_t imageBytes = PixelCount(m_Box.size) * m_Components * sizeof(float);
  const std::size_t mostBytes = GaussianTuning::MostScratchFloats * imageBytes;
  job.residentBytes = std::min(GaussianTuning::MostSlabFloats * FieldBytes(m_Box.size),
                               mostBytes - std::min(fields.volumes.size() * FieldBytes(m_Box.size), mostBytes));
  job.compute = [this, &passes, sources, lastPass](const Piece & piece) {
    const Extent & size = piece.region.size;
    auto *         scratch = static_cast<char *>(piece.scratch);
    Buffers        middle{ {}, ScalarTypeOf<float>, Padded(size) };
    for (; middle.data.size() < MiddleFields(); scratch += FieldBytes(size))
    {
      middle.data.push_back(scratch);
    }
    PassArguments arguments{
      BuffersOf(sources, piece.region, piece.inputs, piece.inputBox), {}, size, m_Components, {}, scratch, piece.stream
    };
    if (passes.size() == 3)
    {
      arguments.destinations = middle.data.empty() ? arguments.sources : middle;
      LaunchPass(passes[1], arguments);
      arguments.sources = arguments.destinations;
    }
    arguments.destinations = { { piece.outputs.front() }, m_OutputType, size };
    if (lastPass)
    {
      lastPass(passes.back(), arguments, piece);
    }
    else if (m_Program.combination != Combination::None)
    {
      LaunchCombiningPass(m_Program, passes.back(), arguments);
    }
    else
    {
      LaunchPass(passes.back(), arguments);
    }
  };
  return job;
}

void
Stages::RunBoth(const Executor &            executor,
                const std::vector<Volume> & inputs,
                const std::vector<Volume> & outputs,
                const LastPass &            lastPass) const
{
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const Operands fields = MakeFields(workspace, FieldCount());
    RunFirst(
      executor, { ReadsInputSeveralTimes() ? std::vector{ workspace.Load(inputs.front()) } : inputs }, fields, 0.3);
    executor.Run(SecondJob(fields, outputs, 0.7, lastPass));
  });
}

std::size_t
Stages::MiddleFields() const
{
  if (m_Schedule.passes.size() < 3)
  {
    return 0;
  }
  // Fields are in the order in which results first need them, so with as many as before, each has its own source.
  const std::size_t count = m_Schedule.passes[1].fields.size();
  return count == FieldCount() ? 0 : count;
}

std::size_t
Stages::FieldBytes(const Extent & size) const
{
  return RoundUp(PixelCount(Padded(size)) * m_Components * sizeof(float), DeviceAlignment);
}

std::size_t
Stages::CarryBytesOf(const ScheduledPass & pass, const Extent & size) const
{
  return RoundUp(CarryBytes(LinesAlong(pass.axis, size, m_Components, true), pass.fields.size()), DeviceAlignment);
}

// Doubles are for reading pixels that a float cannot hold, and for smoothing 32-bit integers into their own kind, where
// the last bit of a float decides how they truncate.
Precision
Stages::PrecisionFor(ScalarType sourceType) const
{
  if (m_Program.approximate)
  {
    return Precision::Float;
  }
  if (NeedsDouble(sourceType))
  {
    return Precision::Double;
  }
  const bool keepsWideIntegers = m_Program.combination == Combination::None && NeedsDouble(m_InputType) &&
                                 NeedsDouble(m_OutputType) && !IsRealType(m_OutputType);
  return keepsWideIntegers ? Precision::DoubleThroughFloat : Precision::Float;
}

void
Stages::LaunchPass(const ScheduledPass & pass, const PassArguments & arguments) const
{
  const bool goesAlong = pass.axis == 0 && m_Components < GaussianTuning::LeastLinesAcross;
  (goesAlong ? LaunchRowPass : LaunchColumnPass)(pass, arguments, PrecisionFor(arguments.sources.type));
}
} // namespace itk::CudaFeatures::detail
