// SPDX-License-Identifier: Apache-2.0
#include "core/runtime/HostMemory.h"

#include <gtest/gtest.h>

#include <sstream>

namespace
{
using itk::CudaFeatures::detail::AvailableHostBytes;

TEST(HostMemory, ThePageCacheCountsAsAvailable)
{
  EXPECT_EQ(AvailableHostBytes(std::istringstream("MemTotal:       7620000 kB\n"
                                                  "MemFree:         120000 kB\n"
                                                  "MemAvailable:   6500000 kB\n"
                                                  "Cached:         6300000 kB\n")),
            std::size_t{ 6500000 } * 1024);
  EXPECT_EQ(AvailableHostBytes(std::istringstream("MemFree: 120000 kB\n")), 0U);
}
} // namespace
