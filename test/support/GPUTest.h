// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_GPUTest_h
#define CudaImageFeatures_test_GPUTest_h

#include "CudaImageFeatures/Runtime.h"
#include "support/Samples.h"

#include <functional>

namespace itk
{
class ExceptionObject;
}

namespace test
{
/** Skipped without a GPU, unless one is required. Falling back to the CPU is an exception in these tests. */
class GPUTest : public ::testing::Test
{
protected:
  void
  SetUp() override;
  void
  TearDown() override;

private:
  bool m_WasRequired = cuda::GetRequireGPU();
};

template <typename T>
class TypedGPUTest : public GPUTest
{};

class MemoryLimit
{
public:
  explicit MemoryLimit(std::size_t bytes) { cuda::SetMemoryLimitInBytes(bytes); }
  ~MemoryLimit() { cuda::SetMemoryLimitInBytes(m_Previous); }
  MemoryLimit(const MemoryLimit &) = delete;
  MemoryLimit &
  operator=(const MemoryLimit &) = delete;

private:
  std::size_t m_Previous = cuda::GetMemoryLimitInBytes();
};

/** Whether `action` throws a TException whose message contains `text`. */
template <typename TException = itk::ExceptionObject>
::testing::AssertionResult
Throws(const std::string & text, const std::function<void()> & action)
{
  try
  {
    action();
  }
  catch (const TException & exception)
  {
    return ::testing::AssertionResult(std::string(exception.what()).find(text) != std::string::npos)
           << "the message is: " << exception.what();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}
} // namespace test

#endif
