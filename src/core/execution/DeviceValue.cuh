// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_DeviceValue_cuh
#define CudaImageFeatures_src_DeviceValue_cuh

#include "CudaImageFeatures/detail/Launch.cuh"
#include "core/execution/Processing.h"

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

/** Sets each value to `make(index)`, on the device. Unlike an upload, that needs no wait and can be captured. */
template <typename T, typename TMake>
void
FillTable(const Executor & executor, T * table, int count, const TMake & make)
{
  constexpr int Threads = 256;
  executor.Queue([&](Stream stream) {
    LaunchKernel(FillKernel<T, TMake>, DivideUp(count, Threads), Threads, 0, stream, table, count, make);
  });
}

/** Totals, parameters or tables that stay on the device from one kernel to the next. */
template <typename T>
class DeviceValues : public Array<T>
{
public:
  explicit DeviceValues(const Executor & executor, std::int64_t count = 1)
    : Array<T>(executor, count)
    , m_Executor(executor)
  {}

  template <typename TMake>
  void
  Fill(const TMake & make) const
  {
    FillTable(m_Executor, this->Get(), static_cast<int>(this->AsVolume().box.size[0]), make);
  }

  /** Waits for a single value and returns it. The launchers cannot use this, since they never wait. */
  [[nodiscard]] T
  Download() const
  {
    T value{};
    CopyOut(m_Executor, this->Get(), sizeof(T), &value, Residence::Host);
    return value;
  }

private:
  const Executor & m_Executor;
};
} // namespace itk::CudaFeatures::detail

#endif
