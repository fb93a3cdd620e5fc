// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_DeviceArray_h
#define CudaImageFeatures_test_DeviceArray_h

#include "CudaImageFeatures/Geometry.h"

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <memory>
#include <vector>

namespace test
{
/** Device memory as a user of the launchers would hold it. */
template <typename T>
class DeviceArray
{
public:
  explicit DeviceArray(const std::vector<T> & values)
    : m_Count(values.size())
  {
    void * memory = nullptr;
    EXPECT_EQ(cudaMalloc(&memory, m_Count * sizeof(T)), cudaSuccess);
    m_Memory.reset(memory, cudaFree);
    Set(values);
  }

  explicit DeviceArray(std::size_t count)
    : DeviceArray(std::vector<T>(count, 77))
  {}

  void
  Set(const std::vector<T> & values) const
  {
    EXPECT_EQ(cudaMemcpy(Data(), values.data(), m_Count * sizeof(T), cudaMemcpyHostToDevice), cudaSuccess);
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  }

  [[nodiscard]] std::vector<T>
  Get() const
  {
    std::vector<T> values(m_Count);
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    EXPECT_EQ(cudaMemcpy(values.data(), Data(), m_Count * sizeof(T), cudaMemcpyDeviceToHost), cudaSuccess);
    return values;
  }

  [[nodiscard]] T *
  Data() const
  {
    return static_cast<T *>(m_Memory.get());
  }

  [[nodiscard]] itk::CudaFeatures::Scratch
  AsScratch() const
  {
    return { Data(), m_Count * sizeof(T) };
  }

private:
  std::size_t           m_Count;
  std::shared_ptr<void> m_Memory;
};

template <typename T>
DeviceArray(const std::vector<T> &) -> DeviceArray<T>;
} // namespace test

#endif
