// SPDX-License-Identifier: Apache-2.0
#include "support/GPUTest.h"

namespace test
{
void
GPUTest::SetUp()
{
  const std::string reason = cuda::WhyNoGPU();
  ASSERT_FALSE(m_WasRequired && !reason.empty()) << "A GPU is required, but " << reason;
  if (!reason.empty())
  {
    GTEST_SKIP() << reason;
  }
  cuda::SetRequireGPU(true);
}

void
GPUTest::TearDown()
{
  cuda::SetRequireGPU(m_WasRequired);
}
} // namespace test
