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
/** The size, components and type of each of the Volumes. */
using Formats = std::vector<std::tuple<std::vector<std::int64_t>, int, int>>;
using Addresses = std::vector<std::uintptr_t>;

template <typename TPointer>
TPointer
AsPointer(std::uintptr_t address)
{
  return reinterpret_cast<TPointer>(address); // NOLINT(performance-no-int-to-ptr): as array libraries give it.
}

Volumes
VolumesOf(const Formats & formats)
{
  Volumes volumes;
  for (const auto & [size, components, type] : formats)
  {
    volumes.push_back(
      { nullptr, { {}, ForAxes<std::int64_t>(size, 1) }, { static_cast<ScalarType>(type), components } });
  }
  return volumes;
}

Volumes
Placed(Volumes volumes, const Addresses & addresses, Residence residence)
{
  for (std::size_t i = 0; i < volumes.size(); ++i)
  {
    volumes[i].data = AsPointer<void *>(addresses.at(i));
    volumes[i].residence = residence;
  }
  return volumes;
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

/** Cutting a small job would save scratch that no allocator misses, and its launches would outlast its kernels. */
void
RunInFewPieces(const Executor & executor, const Job & job)
{
  constexpr std::size_t LeastBytesOfAPiece = std::size_t{ 64 } << 20;
  if (job.residentBytes >= LeastBytesOfAPiece)
  {
    executor.Run(job);
    return;
  }
  Job whole = job;
  whole.residentBytes = LeastBytesOfAPiece;
  executor.Run(whole);
}

/** A filter over items that follow each other in memory. Each call gives the addresses of the first item's volumes. */
class BoundFilter
{
public:
  /** `shared` numbers the inputs that serve all items. */
  BoundFilter(Filter filter, const Formats & formats, std::int64_t count, const std::vector<std::size_t> & shared)
    : m_Filter(std::move(filter))
    , m_Volumes(VolumesOf(formats))
    , m_Count(count)
  {
    for (const Volume & volume : m_Volumes)
    {
      m_Strides.push_back(volume.Bytes());
    }
    for (const std::size_t input : shared)
    {
      m_Strides.at(input) = 0;
    }
  }

  /** Returns when the output is complete. Host memory moves in overlapped pieces.
   * A filter that measures gives the rows of each item. */
  [[nodiscard]] std::vector<Rows>
  RunAndWait(const Addresses & addresses, const std::vector<bool> & onDevice, int device, nb::handle progress) const
  {
    const DeviceScope scope(UsableDevice(device));
    Volumes           volumes = Placed(m_Volumes, addresses, Residence::Host);
    for (std::size_t i = 0; i < volumes.size(); ++i)
    {
      Volume &   volume = volumes[i];
      const bool isOutput = i + 1 == volumes.size() && !m_Filter.measure;
      volume.owner = isOutput ? PinIfWrittenBefore(volume.data) : LeaseIfPinned(volume.data);
      volume.residence = onDevice.at(i) ? Residence::Device : volume.owner ? Residence::PinnedHost : Residence::Host;
    }
    Interrupts interrupts(progress);
    const auto addProgress = [&](double share) { interrupts.Poll(share / static_cast<double>(m_Count)); };
    return RunItems(ThreadedExecutor({ ThreadCount(), ParallelFor, addProgress }), std::move(volumes));
  }

  /** The items share it. */
  [[nodiscard]] std::size_t
  ScratchBytes(const Addresses & addresses, int device) const
  {
    const DeviceScope scope(UsableDevice(device));
    return MeasureScratch([&](const Executor & executor) {
      m_Filter.run(Intercepting(executor, [&](const Job & job) { RunInFewPieces(executor, job); }),
                   Placed(m_Volumes, addresses, Residence::Device));
    });
  }

  /** Queues the work on the caller's stream. */
  void
  Launch(const Addresses & addresses, int device, std::uintptr_t stream, std::uintptr_t scratch, std::size_t bytes)
    const
  {
    const DeviceScope scope(UsableDevice(device));
    Interrupts        interrupts;
    RunMeasuredOnStream(
      { AsPointer<void *>(scratch), bytes }, AsPointer<Stream>(stream), [&](const Executor & executor) {
        // Queueing blocks once the stream is full, as it is after thousands of iterations.
        const Intercepting polling(executor, [&](const Job & job) {
          interrupts.Poll();
          RunInFewPieces(executor, job);
        });
        RunItems(polling, Placed(m_Volumes, addresses, Residence::Device));
      });
  }

private:
  std::vector<Rows>
  RunItems(const Executor & executor, Volumes volumes) const // NOLINT(modernize-use-nodiscard): a launch has no rows.
  {
    std::vector<Rows> rows;
    for (std::int64_t item = 0; item < m_Count; ++item)
    {
      m_Filter.measure ? rows.push_back(m_Filter.measure(executor, volumes)) : m_Filter.run(executor, volumes);
      for (std::size_t i = 0; i < volumes.size(); ++i)
      {
        volumes[i].data = static_cast<char *>(volumes[i].data) + m_Strides[i];
      }
    }
    return rows;
  }

  Filter                   m_Filter;
  Volumes                  m_Volumes;
  std::int64_t             m_Count;
  std::vector<std::size_t> m_Strides;
};

nb::list
RunUnlocked(const BoundFilter &       filter,
            const Addresses &         addresses,
            const std::vector<bool> & onDevice,
            int                       device,
            nb::handle                progress)
{
  const std::vector<Rows> tables = [&] {
    const nb::gil_scoped_release unlocked;
    return filter.RunAndWait(addresses, onDevice, device, progress);
  }();
  nb::list result;
  for (const Rows & rows : tables)
  {
    result.append(nb::bytes(rows.data(), rows.size()));
  }
  return result;
}

/** A CUDA graph that a stream was capturing. */
struct Capture
{
  std::weak_ptr<void> graph;
};

Capture
CaptureOn(int device, std::uintptr_t stream)
{
  const DeviceScope scope(UsableDevice(device));
  return { LifeOfCapture(AsPointer<Stream>(stream)) };
}

void
LoopWithThreads(Interrupts &                              interrupts,
                std::int64_t                              count,
                const std::function<void(std::int64_t)> & work,
                double                                    share)
{
  std::atomic<std::int64_t> next{ 0 };
  ParallelFor(static_cast<int>(Min<std::int64_t>(ThreadCount(), count)), [&](int) {
    try
    {
      for (std::int64_t index = next++; index < count; index = next++)
      {
        interrupts.Poll(share / static_cast<double>(count));
        work(index);
      }
    }
    catch (...)
    {
      next = count;
      throw;
    }
  });
}

void
ApplyWithThreads(const HostOperator & hostOperator,
                 const Formats &      formats,
                 const Addresses &    addresses,
                 nb::handle           progress)
{
  const Volumes volumes = Placed(VolumesOf(formats), addresses, Residence::Host);
  Interrupts    interrupts(progress);
  if (hostOperator.applyWhole)
  {
    hostOperator.applyWhole(volumes, [&](const auto &... arguments) { LoopWithThreads(interrupts, arguments...); });
    return;
  }
  constexpr std::int64_t PixelsOfAPart = 1 << 16;
  const Extent &         size = volumes.back().box.size;
  const std::int64_t     rows = DivideUp(PixelsOfAPart, size[0]);
  const std::int64_t     partsOfASlice = DivideUp(size[1], rows);
  const auto             applyToPart = [&](std::int64_t part) {
    const std::int64_t y = part % partsOfASlice * rows;
    hostOperator.apply(volumes, { { 0, y, part / partsOfASlice }, { size[0], Min(rows, size[1] - y), 1 } });
  };
  LoopWithThreads(interrupts, partsOfASlice * size[2], applyToPart, 1);
}
} // namespace

void
BindExecution(nb::module_ & module)
{
  const nb::call_guard<nb::gil_scoped_release> unlocked;
  nb::class_<HostOperator>(module, "HostOperator")
    .def("apply", ApplyWithThreads, nb::arg(), nb::arg(), nb::arg().none(), unlocked);
  nb::class_<Filter>(module, "Filter")
    .def_ro("on_host", &Filter::onHost)
    .def(
      "over",
      [](const Filter & filter, const Formats & formats, std::int64_t count, const std::vector<std::size_t> & shared) {
        return BoundFilter(filter, formats, count, shared);
      });
  nb::class_<BoundFilter>(module, "BoundFilter")
    .def("run", RunUnlocked, nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
    .def("scratch_bytes", &BoundFilter::ScratchBytes, unlocked)
    .def("launch", &BoundFilter::Launch, unlocked);
  module.def(
    "chain",
    [](const Filter & first, std::optional<int> components, const Filter & second) {
      return Chain(first, components, second);
    },
    nb::arg(),
    nb::arg().none(),
    nb::arg());
  nb::class_<Capture>(module, "Capture").def_prop_ro("is_gone", [](const Capture & self) {
    return self.graph.expired();
  });
  module.def("capture_on", CaptureOn);
  module.def(
    "finish_stream",
    [](int device, std::uintptr_t stream) {
      const DeviceScope scope(UsableDevice(device));
      CheckStatus(cudaStreamSynchronize(AsPointer<Stream>(stream)), "cudaStreamSynchronize");
    },
    unlocked);
}
} // namespace package
