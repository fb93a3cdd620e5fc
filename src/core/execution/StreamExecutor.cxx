// SPDX-License-Identifier: Apache-2.0
#include "core/execution/StreamExecutor.h"

#include "CudaImageFeatures/detail/Validation.h"
#include "core/execution/JobPlan.h"
#include "core/execution/Lane.h"

#include <optional>
#include <set>

namespace itk::CudaFeatures::detail
{
namespace
{
/** Stands in for a Lane where every volume is on the device. */
struct CallersStream
{
  Stream stream;

  [[nodiscard]] Stream
  GetStream() const
  {
    return stream;
  }
  void
  Load(const Volume & volume, const std::vector<Strip> & strips, void * compact) const
  {
    CopyDirectly(volume.data, strips, compact, true, stream);
  }
  void
  Store(void * compact, const Volume & volume, const std::vector<Strip> & strips) const
  {
    CopyDirectly(volume.data, strips, compact, false, stream);
  }
};

/** Runs jobs on the caller's stream. Given no scratch, it only measures how much they need. */
class StreamExecutor final : public Executor
{
public:
  StreamExecutor(std::optional<Scratch> scratch, Stream stream)
    : m_Scratch(scratch)
    , m_Stream{ stream }
  {}

  void
  Run(const Job & job) const override
  {
    const JobPlan               plan = PlanJob(job, 1, NoMemoryLimit);
    const std::shared_ptr<void> memory = Take(plan.storage.bytes);
    for (std::size_t i = 0; m_Scratch && i < plan.pieces.size(); ++i)
    {
      RunPiece(job, plan.pieces[i], plan.storage, memory.get(), m_Stream, [] {});
    }
  }

  void
  Copy(const Volume & from, const Volume & to) const override
  {
    if (m_Scratch)
    {
      m_Stream.Load(from, StripsOf(from.box, from.box, from.pixel.Bytes()), to.data);
    }
  }

  [[nodiscard]] Volume
  Allocate(const Box & box, const PixelFormat & pixel) const override
  {
    Volume volume{ nullptr, box, pixel, Residence::Device };
    volume.owner = Take(volume.Bytes());
    volume.data = volume.owner.get();
    return volume;
  }

  [[nodiscard]] std::size_t
  MostBytes() const
  {
    return m_MostBytes;
  }

private:
  /** Memory past all that is in use. The stream's order makes it safe to reuse as soon as it is given back. */
  std::shared_ptr<void>
  Take(std::size_t bytes) const
  {
    const std::size_t begin = *m_Ends.rbegin();
    if (m_Scratch)
    {
      ValidateScratch(*m_Scratch, begin + RoundUp(bytes, DeviceAlignment));
    }
    const auto end = m_Ends.insert(begin + RoundUp(bytes, DeviceAlignment));
    m_MostBytes = std::max(m_MostBytes, *end);
    // A measurement needs only an address that no other volume has.
    void * memory =
      m_Scratch ? static_cast<void *>(static_cast<char *>(m_Scratch->data) + begin) : const_cast<std::size_t *>(&*end);
    return { memory, [this, end](void *) { m_Ends.erase(end); } };
  }

  std::optional<Scratch>             m_Scratch;
  CallersStream                      m_Stream;
  mutable std::multiset<std::size_t> m_Ends{ 0 };
  mutable std::size_t                m_MostBytes = 0;
};
} // namespace

Volume
DeviceArgument(const void * data, const Extent & size, const PixelFormat & pixel, const char * name)
{
  ValidatePointer(data, SizeOf(pixel.type), name);
  ValidateSize(size, 3, pixel.components, SizeOf(pixel.type));
  return { const_cast<void *>(data), { {}, size }, pixel, Residence::Device };
}

Volume
MeasuredArgument(const Extent & size, const PixelFormat & pixel)
{
  const auto placeholder = std::make_shared<double>();
  Volume     volume = DeviceArgument(placeholder.get(), size, pixel, "placeholder");
  volume.owner = placeholder;
  return volume;
}

std::size_t
MeasureScratch(const std::function<void(const Executor &)> & algorithm)
{
  const StreamExecutor executor(std::nullopt, nullptr);
  algorithm(executor);
  return executor.MostBytes();
}

void
RunMeasuredOnStream(const Scratch & scratch, Stream stream, const std::function<void(const Executor &)> & algorithm)
{
  algorithm(StreamExecutor(scratch, stream));
}

void
RunOnStream(const Scratch & scratch, Stream stream, const std::function<void(const Executor &)> & algorithm)
{
  ValidateScratch(scratch, MeasureScratch(algorithm));
  RunMeasuredOnStream(scratch, stream, algorithm);
}
} // namespace itk::CudaFeatures::detail
