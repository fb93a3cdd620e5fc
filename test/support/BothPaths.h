// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_BothPaths_h
#define CudaImageFeatures_test_BothPaths_h

#include "support/Filters.h"

namespace test
{
/** For behaviour that is the module's own on the CPU too. Instantiate it as "GPU" with true and "CPU" with false. */
class BothPathsTest
  : public GPUTest
  , public ::testing::WithParamInterface<bool>
{
protected:
  void
  SetUp() override
  {
    if (GetParam())
    {
      GPUTest::SetUp();
    }
  }

  template <typename TFilter>
  static typename TFilter::OutputImageType &
  Run(TFilter & filter)
  {
    filter.SetGPUEnabled(GetParam());
    filter.Update();
    EXPECT_EQ(filter.GetRanOnGPU(), GetParam());
    return *filter.GetOutput();
  }
};
} // namespace test

#define INSTANTIATE_ON_BOTH_PATHS(Suite)                         \
  INSTANTIATE_TEST_SUITE_P(GPU, Suite, ::testing::Values(true)); \
  INSTANTIATE_TEST_SUITE_P(CPU, Suite, ::testing::Values(false))

#endif
