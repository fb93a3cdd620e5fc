// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/ThreadedExecutor.h"

#include "core/execution/JobPlan.h"
#include "core/execution/Lane.h"
#include "core/runtime/DeviceMemory.h"

#include <algorithm>
#include <utility>

namespace itk::CudaFeatures::detail
{
namespace
{
/** A copy is cut into enough pieces for all the lanes, within these sizes. */
constexpr std::size_t LeastCopyPieceBytes = std::size_t{ 1 } << 20;
constexpr std::size_t MostCopyPieceBytes = std::size_t{ 8 } << 20;

struct AllocatedPlan : JobPlan
{
  std::shared_ptr<void> memory;

  [[nodiscard]] char *
  MemoryOf(int lane) const
  {
    return static_cast<char *>(memory.get()) + lane * storage.bytes;
  }
};

/** The budget shrinks to what the device says that it has. */
AllocatedPlan
PlanAndAllocate(const Job & job, int threads)
{
  for (std::size_t budget = BytesLeftUnderLimit();;)
  {
    try
    {
      JobPlan           plan = PlanJob(job, threads, budget);
      const std::size_t bytes = plan.storage.bytes * plan.lanes;
      return { std::move(plan), bytes == 0 ? nullptr : AllocateOnDevice(bytes) };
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
} // namespace

ThreadedExecutor::ThreadedExecutor(Host host)
  : m_Host(std::move(host))
  , m_Device(ResolveDevice(CurrentDevice))
{}

void
ThreadedExecutor::Run(const Job & original) const
{
  AllocatedPlan plan = PlanAndAllocate(original, m_Host.threads);
  Job           job = original;
  // One lane would move all the bytes of a job that is a single piece, so its large volumes go by Copy.
  const auto stage = [&](Volume & volume, const Box & part, std::size_t & offset, bool load) {
    if (plan.pieces.size() == 1 && !volume.IsOnDevice() && volume.box.size == part.size &&
        volume.Bytes() > 2 * LeastCopyPieceBytes)
    {
      const Volume onHost = volume;
      volume = {
        plan.MemoryOf(0) + std::exchange(offset, PieceStorage::InPlace), onHost.box, onHost.pixel, Residence::Device
      };
      if (load)
      {
        Copy(onHost, volume);
      }
    }
  };
  for (std::size_t i = 0; i < job.inputs.size(); ++i)
  {
    stage(job.inputs[i], InputBoxOf(job, i, job.region), plan.storage.inputs[i], true);
  }
  for (std::size_t i = 0; i < job.outputs.size(); ++i)
  {
    stage(job.outputs[i], job.region, plan.storage.outputs[i], job.updatesOutputs);
  }

  // A step in the middle of each piece lets an observer abort a job that has one piece for each thread.
  const auto halfDone = [this, step = job.share / static_cast<double>(2 * plan.pieces.size())] {
    m_Host.addProgress(step);
  };
  ShareOut(plan.lanes, plan.pieces.size(), job.outputs, [&](std::size_t piece, int index, Lane & lane) {
    RunPiece(job, plan.pieces[piece], plan.storage, plan.MemoryOf(index), lane, halfDone);
    halfDone();
  });
  for (std::size_t i = 0; i < job.outputs.size(); ++i)
  {
    if (job.outputs[i].data != original.outputs[i].data)
    {
      Copy(job.outputs[i], original.outputs[i]);
    }
  }
}

void
ThreadedExecutor::Copy(const Volume & from, const Volume & to) const
{
  const std::size_t total = from.Bytes();
  const std::size_t lanes =
    from.IsOnDevice() && to.IsOnDevice() ? 1 : std::clamp(m_Host.threads, 1, MostLanesOfAnUpdate);
  const std::size_t pieceBytes =
    std::clamp(RoundUp(DivideUp(total, lanes), DeviceAlignment), LeastCopyPieceBytes, MostCopyPieceBytes);
  const std::size_t count = DivideUp(total, pieceBytes);
  ShareOut(static_cast<int>(std::min(count, lanes)), count, { to }, [&](std::size_t piece, int, Lane & lane) {
    const std::size_t        offset = piece * pieceBytes;
    const std::size_t        bytes = std::min(pieceBytes, total - offset);
    const std::vector<Strip> strips{ { offset, bytes, bytes, 1 } };
    if (to.IsOnDevice())
    {
      lane.Load(from, strips, static_cast<char *>(to.data) + offset);
    }
    else
    {
      lane.Store(static_cast<char *>(from.data) + offset, to, strips);
    }
    m_Host.addProgress(0);
  });
}

Volume
ThreadedExecutor::Allocate(const Box & box, const PixelFormat & pixel) const
{
  return MakeDeviceVolume(box, pixel);
}

void
ThreadedExecutor::ShareOut(int                                                   lanes,
                           std::size_t                                           count,
                           const std::vector<Volume> &                           written,
                           const std::function<void(std::size_t, int, Lane &)> & task) const
{
  LaneLease lease(m_Device, lanes);
  for (const Volume & volume : written)
  {
    m_Written.insert(volume.data);
  }
  // Each lane has a first task of its own: only the caller's thread can tell ITK's observers, so it needs one.
  std::atomic<std::size_t> next{ static_cast<std::size_t>(lease.Count()) };
  std::atomic<bool>        failed{ false };
  std::exception_ptr       failure;
  const auto               work = [&](int index) {
    try
    {
      const DeviceScope scope(m_Device);
      for (std::size_t i = index; i < count && !failed; i = next++)
      {
        task(i, index, lease[index]);
      }
    }
    catch (...)
    {
      if (!failed.exchange(true))
      {
        failure = std::current_exception();
      }
    }
  };
  if (lease.Count() == 1)
  {
    work(0);
  }
  else
  {
    m_Host.parallelFor(lease.Count(), work);
  }
  for (int index = 0; index < lease.Count(); ++index)
  {
    const Lane::Traffic traffic = lease[index].TakeTraffic();
    m_BytesUploaded += traffic.uploaded;
    m_BytesDownloaded += traffic.downloaded;
    GetCounters().bytesUploaded += traffic.uploaded;
    GetCounters().bytesDownloaded += traffic.downloaded;
  }
  if (failure)
  {
    std::rethrow_exception(failure);
  }
  lease.Finish();
}
} // namespace itk::CudaFeatures::detail
