// SPDX-License-Identifier: Apache-2.0
#include "core/masks/Steps.h"

#include "CudaImageFeatures/detail/Validation.h"
#include "core/execution/StreamExecutor.h"
#include "core/masks/Tuning.h"

#include <limits>

namespace itk::CudaFeatures::detail
{
namespace
{
void
RunFromOutputStart(const Processor & processor, std::vector<Volume> inputs, Volume output, const Steps & steps)
{
  for (Volume & input : inputs)
  {
    input.box = input.box.RelativeTo(output.box.start);
  }
  output.box.start = {};
  steps(processor, inputs, output);
}

/** On a GPU, the steps are the kernels of one job, and take their memory from its scratch. */
void
RunAsJob(const Processor & processor, Job job, const Steps & steps)
{
  const Volume output = job.outputs.front();
  for (const Volume & input : job.inputs)
  {
    ValidateScalars(input, output);
    ValidateInputHolds(input.data, input.box, output.box);
  }
  if (processor.executor == nullptr)
  {
    RunFromOutputStart(processor, job.inputs, output, steps);
    return;
  }
  if (output.data == nullptr)
  {
    job.outputs.clear();
  }
  const auto runOver = [&](const Executor & executor, const Piece & piece) {
    std::vector<Volume> inputs;
    inputs.reserve(job.inputs.size());
    for (std::size_t i = 0; i < job.inputs.size(); ++i)
    {
      inputs.push_back({ piece.inputs[i], piece.inputBox, job.inputs[i].pixel, Residence::Device });
    }
    void * written = piece.outputs.empty() ? nullptr : piece.outputs.front();
    RunFromOutputStart(executor, inputs, { written, piece.region, output.pixel, Residence::Device }, steps);
  };
  job.scratchBytes = [&](const Extent & size) {
    const Box   box{ {}, size };
    const Piece empty{ box, box, {}, std::vector<void *>(job.inputs.size()), {}, nullptr, nullptr };
    return MeasureScratch([&](const Executor & executor) { runOver(executor, empty); });
  };
  job.compute = [&](const Piece & piece) {
    // The plan has given the piece room for these very steps.
    const Scratch scratch{ piece.scratch, std::numeric_limits<std::size_t>::max() };
    RunMeasuredOnStream(scratch, piece.stream, [&](const Executor & executor) { runOver(executor, piece); });
  };
  processor.executor->Run(job);
}
} // namespace

void
RunInPieces(const Processor & processor,
            const Volume &    input,
            const Volume &    output,
            const Extent &    reach,
            const Steps &     steps)
{
  Job job({ input }, { output });
  job.radius = reach;
  job.wholeBytes = MaskTuning::WholeBytes;
  // In place, one piece would overwrite the halo of the next.
  job.canCut = Vec<bool, 3>::Filled(input.data != output.data);
  RunAsJob(processor, job, steps);
}

void
RunWhole(const Processor & processor, const std::vector<Volume> & inputs, const Volume & output, const Steps & steps)
{
  Job job(inputs, { output });
  job.canCut = {};
  RunAsJob(processor, job, steps);
}

Rows
RowsOf(const Box & box)
{
  const int rowWords = DivideUp(CheckedCount(box.size[0], "pixels in a row"), WordBits);
  CheckedCount(rowWords * box.size[1] * box.size[2], "words of 32 pixels");
  return { Cast<int>(box.size), rowWords };
}

Mask
AllocateMask(const Processor & processor, const Box & box)
{
  const Rows        rows = RowsOf(box);
  const Array<Word> words(processor, rows.Words());
  return { { rows, words.Get() }, box, words.AsVolume().owner };
}

Box
Grown(const Box & box, const Extent & radius)
{
  Box grown = box;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    grown.start[axis] -= radius[axis];
    grown.size[axis] += 2 * radius[axis];
  }
  return grown;
}
} // namespace itk::CudaFeatures::detail
