// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Executor.h"

#include "device/DeviceMemory.h"
#include "device/Lane.h"

#include <algorithm>
#include <mutex>

namespace itk::CudaFeatures::detail
{
namespace
{
/** Device bytes of a piece: large enough to hide each call's latency, small enough that the overlap starts early. */
constexpr std::size_t LeastPieceBytes = std::size_t{ 1 } << 20;
constexpr std::size_t MostPieceBytes = std::size_t{ 20 } << 20;
/** With nothing to transfer, pieces only bound the scratch. */
constexpr std::size_t MostResidentPieceBytes = std::size_t{ 512 } << 20;
constexpr std::size_t CopyPieceBytes = std::size_t{ 8 } << 20;

/** Whether a box of this size is one stretch of a buffer's memory. */
bool
IsContiguous(const Extent & size, const Extent & buffer)
{
  return size[0] == buffer[0] ? size[1] == buffer[1] || size[2] == 1 : size[1] == 1 && size[2] == 1;
}

/** Where a lane keeps the parts of a piece. Volumes that the kernels can use where they are take no room. */
class LaneLayout
{
public:
  LaneLayout(const Job & job, const Extent & pieceSize)
  {
    Extent inputSize = pieceSize;
    bool   wraps = false;
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const std::int64_t whole = job.inputs.front().box.size[axis];
      inputSize[axis] = std::min(pieceSize[axis] + 2 * job.radius[axis], whole);
      wraps = wraps || (job.periodic[axis] && inputSize[axis] < whole);
    }
    for (const Volume & input : job.inputs)
    {
      // A halo that is cut short at the edge could leave less than the whole of an inner axis.
      const Extent & whole = input.box.size;
      const bool     direct =
        input.IsOnDevice() && !wraps && pieceSize[0] == whole[0] && (pieceSize[1] == whole[1] || inputSize[2] == 1);
      inputs.push_back(direct ? InPlace : Add(PixelCount(inputSize) * input.pixelBytes));
    }
    for (const Volume & output : job.outputs)
    {
      const bool direct = output.IsOnDevice() && IsContiguous(pieceSize, output.box.size);
      outputs.push_back(direct ? InPlace : Add(PixelCount(pieceSize) * output.pixelBytes));
    }
    scratch = Add(job.scratchBytes ? job.scratchBytes(inputSize) : 0);
  }

  static constexpr std::size_t InPlace = std::numeric_limits<std::size_t>::max();
  std::vector<std::size_t>     inputs;
  std::vector<std::size_t>     outputs;
  std::size_t                  scratch = 0;
  std::size_t                  bytes = 0;

private:
  std::size_t
  Add(std::size_t count)
  {
    return std::exchange(bytes, bytes + RoundUp(count, DeviceAlignment));
  }
};

struct JobPlan
{
  std::vector<Box>      pieces;
  LaneLayout            layout;
  int                   lanes;
  std::shared_ptr<void> memory;
};

JobPlan
PlanWithin(const Job & job, int threads, std::size_t budget)
{
  std::size_t transferBytes = 0;
  for (const auto * volumes : { &job.inputs, &job.outputs })
  {
    for (const Volume & volume : *volumes)
    {
      transferBytes += volume.IsOnDevice() ? 0 : PixelCount(job.region.size) * volume.pixelBytes;
    }
  }
  const std::size_t lanes = transferBytes == 0 ? 1 : std::clamp(threads, 1, MostLanesOfAnUpdate);
  const std::size_t target =
    transferBytes == 0 ? MostResidentPieceBytes : std::clamp(transferBytes / lanes, LeastPieceBytes, MostPieceBytes);
  const PieceRules rules{ job.region.size, job.radius, job.canCut, [&job](const Extent & size) {
                           return LaneLayout(job, size).bytes;
                         } };
  const Extent size = ChoosePieceSize(rules, std::min(target, std::max(budget / lanes, LeastPieceBytes)), budget);

  JobPlan           plan{ CutIntoPieces(job.region, size), LaneLayout(job, size), 1, nullptr };
  const std::size_t laneBytes = plan.layout.bytes;
  plan.lanes = static_cast<int>(std::min({ lanes, plan.pieces.size(), laneBytes == 0 ? lanes : budget / laneBytes }));
  if (laneBytes > 0)
  {
    plan.memory = AllocateOnDevice(laneBytes * plan.lanes);
  }
  return plan;
}

/** Asking the device how much is free is slow, so that is left to a failed allocation. */
JobPlan
Plan(const Job & job, int threads)
{
  for (std::size_t budget = BytesLeftUnderLimit();;)
  {
    try
    {
      return PlanWithin(job, threads, budget);
    }
    catch (const OutOfMemoryError & error)
    {
      if (error.BytesNeeded() > budget)
      {
        throw;
      }
      budget = std::min(error.BytesAvailable(), error.BytesNeeded() / 4 * 3);
    }
  }
}

void
RunPiece(const Job & job, const Box & region, const LaneLayout & layout, char * memory, Lane & lane)
{
  const Box  inputBox = InputFor(region, job.radius, job.periodic, job.inputs.front().box);
  const auto place = [&](const Volume & volume, const Box & box, std::size_t offset, bool load) -> void * {
    if (offset == LaneLayout::InPlace)
    {
      const Extent start = box.RelativeTo(volume.box.start).start;
      return static_cast<char *>(volume.data) +
             (start[0] + volume.box.size[0] * (start[1] + volume.box.size[1] * start[2])) * volume.pixelBytes;
    }
    if (load)
    {
      lane.Load(volume, StripsOf(box, volume.box, volume.pixelBytes), memory + offset);
    }
    return memory + offset;
  };

  Piece piece{ region, inputBox, {}, {}, memory + layout.scratch, lane.GetStream() };
  for (std::size_t i = 0; i < job.inputs.size(); ++i)
  {
    piece.inputs.push_back(place(job.inputs[i], inputBox, layout.inputs[i], true));
  }
  for (std::size_t i = 0; i < job.outputs.size(); ++i)
  {
    piece.outputs.push_back(place(job.outputs[i], region, layout.outputs[i], job.updatesOutputs));
  }
  job.compute(piece);
  for (std::size_t i = 0; i < job.outputs.size(); ++i)
  {
    const Volume & output = job.outputs[i];
    if (layout.outputs[i] != LaneLayout::InPlace)
    {
      lane.Store(piece.outputs[i], output, StripsOf(region, output.box, output.pixelBytes));
    }
  }
}

/** Shares `count` tasks out among lanes. The first exception stops the rest, and is rethrown once all are idle. */
void
ShareOut(const Executor::Host &                                host,
         int                                                   device,
         int                                                   lanes,
         std::size_t                                           count,
         const std::function<void(std::size_t, int, Lane &)> & task)
{
  LaneLease                lease(device, lanes);
  std::atomic<std::size_t> next{ 0 };
  std::once_flag           failed;
  std::exception_ptr       failure;
  const auto               work = [&](int index) {
    try
    {
      const DeviceScope scope(device);
      for (std::size_t i = next++; i < count; i = next++)
      {
        task(i, index, lease[index]);
      }
    }
    catch (...)
    {
      next = count;
      std::call_once(failed, [&failure] { failure = std::current_exception(); });
    }
  };
  if (lease.Count() == 1)
  {
    work(0);
  }
  else
  {
    host.parallelFor(lease.Count(), work);
  }
  if (failure)
  {
    std::rethrow_exception(failure);
  }
  lease.Finish();
}
} // namespace

Volume
MakeDeviceVolume(const Box & box, std::size_t pixelBytes)
{
  Volume volume{ nullptr, box, pixelBytes, Residence::Device };
  volume.owner = AllocateOnDevice(volume.Bytes());
  volume.data = volume.owner.get();
  return volume;
}

Volume
MakeHostVolume(const Box & box, std::size_t pixelBytes)
{
  Volume volume{ nullptr, box, pixelBytes, Residence::Host };
  volume.data = AllocateOnHost(volume.Bytes());
  if (volume.data == nullptr)
  {
    throw Error("Not enough host memory for an intermediate image of " + std::to_string(volume.Bytes()) + " bytes.");
  }
  volume.owner = { volume.data, [](void * data) { ::operator delete[](data); } };
  return volume;
}

Executor::Executor(Host host)
  : m_Host(std::move(host))
  , m_Device(ResolveDevice(CurrentDevice))
{}

void
Executor::Run(const Job & job) const
{
  const JobPlan plan = Plan(job, m_Host.threads);
  ShareOut(m_Host, m_Device, plan.lanes, plan.pieces.size(), [&](std::size_t piece, int laneIndex, Lane & lane) {
    RunPiece(job,
             plan.pieces[piece],
             plan.layout,
             static_cast<char *>(plan.memory.get()) + laneIndex * plan.layout.bytes,
             lane);
    m_Host.addProgress(job.share / static_cast<double>(plan.pieces.size()));
  });
}

void
Executor::RunWhole(const Job & job) const
{
  // One allocation, so that a failure names all the bytes that are needed.
  const LaneLayout            layout(job, job.region.size);
  const std::shared_ptr<void> memory = AllocateOnDevice(std::max<std::size_t>(layout.bytes, 1));
  Piece      piece{ job.region, job.region, {}, {}, static_cast<char *>(memory.get()) + layout.scratch, nullptr };
  const auto onDevice = [&](const Volume & volume, std::size_t offset) {
    if (!(volume.box.size == job.region.size))
    {
      throw Error("This filter needs an input buffer that holds the whole image and no more.");
    }
    return offset == LaneLayout::InPlace
             ? volume
             : Volume{ static_cast<char *>(memory.get()) + offset, volume.box, volume.pixelBytes, Residence::Device };
  };
  for (std::size_t i = 0; i < job.inputs.size(); ++i)
  {
    const Volume input = onDevice(job.inputs[i], layout.inputs[i]);
    piece.inputs.push_back(input.data);
    if (!job.inputs[i].IsOnDevice())
    {
      Copy(job.inputs[i], input);
    }
  }
  for (std::size_t i = 0; i < job.outputs.size(); ++i)
  {
    piece.outputs.push_back(onDevice(job.outputs[i], layout.outputs[i]).data);
  }
  ShareOut(m_Host, m_Device, 1, 1, [&](std::size_t, int, Lane & lane) {
    piece.stream = lane.GetStream();
    job.compute(piece);
    m_Host.addProgress(job.share / 2);
  });
  for (std::size_t i = 0; i < job.outputs.size(); ++i)
  {
    if (!job.outputs[i].IsOnDevice())
    {
      Copy(onDevice(job.outputs[i], layout.outputs[i]), job.outputs[i]);
    }
  }
}

void
Executor::Copy(const Volume & from, const Volume & to) const
{
  const std::size_t total = from.Bytes();
  const std::size_t count = DivideUp(total, CopyPieceBytes);
  ShareOut(m_Host,
           m_Device,
           static_cast<int>(std::min<std::size_t>(count, m_Host.threads)),
           count,
           [&](std::size_t piece, int, Lane & lane) {
             const std::size_t        offset = piece * CopyPieceBytes;
             const std::size_t        bytes = std::min(CopyPieceBytes, total - offset);
             const std::vector<Strip> strips{ { offset, bytes, bytes, 1 } };
             if (to.IsOnDevice())
             {
               lane.Load(from, strips, static_cast<char *>(to.data) + offset);
             }
             else
             {
               lane.Store(static_cast<const char *>(from.data) + offset, to, strips);
             }
             m_Host.addProgress(0);
           });
}
} // namespace itk::CudaFeatures::detail
