// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Arrays_h
#define CudaImageFeatures_src_Arrays_h

#include "CudaImageFeatures/detail/Executor.h"

// Moves tables between the host and the device. That waits, so the launchers cannot use it.
namespace itk::CudaFeatures::detail
{
template <typename T>
Volume
ArrayAt(const T * values, std::size_t count, Residence residence)
{
  return { const_cast<T *>(values),
           { {}, { static_cast<std::int64_t>(count), 1, 1 } },
           { ScalarTypeOf<std::uint8_t>, sizeof(T) },
           residence };
}

template <typename T>
std::vector<T>
Downloaded(const Executor & executor, const T * onDevice, std::size_t count)
{
  std::vector<T> values(count);
  if (count > 0)
  {
    executor.Copy(ArrayAt(onDevice, count, Residence::Device), ArrayAt(values.data(), count, Residence::Host));
  }
  return values;
}

template <typename T>
void
Upload(const Executor & executor, const std::vector<T> & values, T * onDevice)
{
  executor.Copy(ArrayAt(values.data(), values.size(), Residence::Host),
                ArrayAt(onDevice, values.size(), Residence::Device));
}
} // namespace itk::CudaFeatures::detail

#endif
