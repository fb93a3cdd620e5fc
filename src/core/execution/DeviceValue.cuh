// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_DeviceValue_cuh
#define CudaImageFeatures_src_DeviceValue_cuh

#include "CudaImageFeatures/detail/Executor.h"
#include "CudaImageFeatures/detail/Launch.cuh"

namespace itk::CudaFeatures::detail
{
template <typename T, typename TMake>
__global__ void
FillKernel(T * values, int count, const TMake make)
{
  if (const int index = blockIdx.x * blockDim.x + threadIdx.x; index < count)
  {
    values[index] = make(index);
  }
}

/** Totals, parameters or tables that stay on the device from one kernel to the next. */
template <typename T>
class DeviceValues
{
public:
  explicit DeviceValues(const Executor & executor, std::int64_t count = 1)
    : m_Executor(executor)
    , m_Volume(executor.Allocate({ {}, { count, 1, 1 } }, PixelFormat{ ScalarTypeOf<std::uint8_t>, sizeof(T) }))
  {}

  [[nodiscard]] T *
  Get() const
  {
    return static_cast<T *>(m_Volume.data);
  }

  /** Sets each value to `make(index)`, on the device. Unlike an upload, that needs no wait and can be captured. */
  template <typename TMake>
  void
  Fill(const TMake & make) const
  {
    constexpr int Threads = 128;
    const auto    count = static_cast<int>(m_Volume.box.size[0]);
    m_Executor.Queue([&](Stream stream) {
      LaunchKernel(FillKernel<T, TMake>, DivideUp(count, Threads), Threads, 0, stream, Get(), count, make);
    });
  }

  /** Waits for a single value and returns it. The launchers cannot use this, since they never wait. */
  [[nodiscard]] T
  Download() const
  {
    T value{};
    m_Executor.Copy(m_Volume, { &value, m_Volume.box, m_Volume.pixel });
    return value;
  }

private:
  const Executor & m_Executor;
  Volume           m_Volume;
};
} // namespace itk::CudaFeatures::detail

#endif
