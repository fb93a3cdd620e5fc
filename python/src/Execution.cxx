// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Device.h"
#include "CudaImageFeatures/detail/ThreadedExecutor.h"
#include "Filter.h"
#include "Threads.h"
#include "core/execution/StreamExecutor.h"

#include <cuda_runtime_api.h>
#include <nanobind/stl/tuple.h>

#include <atomic>

namespace package
{
namespace
{
/** The address, size, components and type of the first item of a batch. The other items follow it. */
using Arguments = std::vector<std::tuple<std::uintptr_t, std::vector<std::int64_t>, int, int>>;

template <typename TPointer>
TPointer
AsPointer(std::uintptr_t address)
{
  return reinterpret_cast<TPointer>(address); // NOLINT(performance-no-int-to-ptr): as array libraries give it.
}

Volumes
VolumesOf(const Arguments & arguments, Residence residence)
{
  Volumes volumes;
  for (const auto & [address, size, components, type] : arguments)
  {
    const Box box{ {}, ForAxes<std::int64_t>(size, 1) };
    volumes.push_back({ AsPointer<void *>(address), box, { static_cast<ScalarType>(type), components }, residence });
  }
  return volumes;
}

void
RunBatch(const Filter & filter, const Executor & executor, Volumes volumes, std::int64_t count)
{
  for (std::int64_t item = 0; item < count; ++item)
  {
    filter.run(executor, volumes);
    for (Volume & volume : volumes)
    {
      volume.data = static_cast<char *>(volume.data) + volume.Bytes();
    }
  }
}

int
UsableDevice(int device)
{
  if (const std::string reason = WhyNoGPU(device); !reason.empty())
  {
    throw UnavailableError(reason);
  }
  return device;
}

/** Returns when the output is complete. Host memory moves in overlapped pieces. */
void
RunAndWait(const Filter & filter, const Arguments & arguments, std::int64_t count, int device, bool onDevice)
{
  const DeviceScope scope(UsableDevice(device));
  Volumes           volumes = VolumesOf(arguments, onDevice ? Residence::Device : Residence::Host);
  for (Volume & volume : volumes)
  {
    volume.owner = &volume == &volumes.back() ? PinIfWrittenBefore(volume.data) : LeaseIfPinned(volume.data);
    volume.residence = volume.owner ? Residence::PinnedHost : volume.residence;
  }
  Interrupts interrupts;
  RunBatch(
    filter, ThreadedExecutor({ ThreadCount(), ParallelFor, [&](double) { interrupts.Poll(); } }), volumes, count);
}

/** The items of a batch share it. */
std::size_t
MeasureScratchOf(const Filter & filter, const Arguments & arguments, int device)
{
  const DeviceScope scope(UsableDevice(device));
  return MeasureScratch(
    [&](const Executor & executor) { filter.run(executor, VolumesOf(arguments, Residence::Device)); });
}

/** Queues the work on the caller's stream. */
void
Launch(const Filter &    filter,
       const Arguments & arguments,
       std::int64_t      count,
       int               device,
       std::uintptr_t    stream,
       std::uintptr_t    scratch,
       std::size_t       scratchBytes)
{
  const DeviceScope scope(UsableDevice(device));
  Interrupts        interrupts;
  RunMeasuredOnStream(
    { AsPointer<void *>(scratch), scratchBytes }, AsPointer<Stream>(stream), [&](const Executor & executor) {
      // Queueing blocks once the stream is full, as it is after thousands of iterations.
      const Intercepting polling(executor, [&](const Job & job) {
        interrupts.Poll();
        executor.Run(job);
      });
      RunBatch(filter, polling, VolumesOf(arguments, Residence::Device), count);
    });
}

void
ApplyWithThreads(const HostOperator & hostOperator, const Arguments & arguments)
{
  constexpr std::int64_t PixelsOfAPart = 1 << 16;
  const Volumes          volumes = VolumesOf(arguments, Residence::Host);
  const Extent &         size = volumes.back().box.size;
  const std::int64_t     rows = DivideUp(PixelsOfAPart, size[0]);
  const std::int64_t     partsOfASlice = DivideUp(size[1], rows);
  const std::int64_t     parts = partsOfASlice * size[2];

  Interrupts                interrupts;
  std::atomic<std::int64_t> next{ 0 };
  ParallelFor(static_cast<int>(Min<std::int64_t>(ThreadCount(), parts)), [&](int) {
    try
    {
      for (std::int64_t part = next++; part < parts; part = next++)
      {
        interrupts.Poll();
        const std::int64_t y = part % partsOfASlice * rows;
        hostOperator.apply(volumes, { { 0, y, part / partsOfASlice }, { size[0], Min(rows, size[1] - y), 1 } });
      }
    }
    catch (...)
    {
      next = parts;
      throw;
    }
  });
}
} // namespace

void
BindExecution(nb::module_ & module)
{
  const nb::call_guard<nb::gil_scoped_release> unlocked;
  nb::class_<Filter>(module, "Filter")
    .def("run", RunAndWait, unlocked)
    .def("scratch_bytes", MeasureScratchOf, unlocked)
    .def("launch", Launch, unlocked);
  nb::class_<HostOperator>(module, "HostOperator").def("apply", ApplyWithThreads, unlocked);
  module.def("chain", Chain);
  module.def(
    "finish_stream",
    [](int device, std::uintptr_t stream) {
      const DeviceScope scope(UsableDevice(device));
      CheckStatus(cudaStreamSynchronize(AsPointer<Stream>(stream)), "cudaStreamSynchronize");
    },
    unlocked);
}
} // namespace package
