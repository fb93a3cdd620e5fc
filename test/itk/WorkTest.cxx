// SPDX-License-Identifier: Apache-2.0
#include "itkCudaFeatures/detail/Work.h"
#include "support/GPUTest.h"
#include "support/Messages.h"

namespace test
{
/** Has no filter and no image, and records where it ran. */
struct Probe : cuda::detail::Work
{
  std::string
  WhyCPUIsQuicker() override
  {
    return whyQuicker;
  }
  [[nodiscard]] std::string
  WhyDataNeedsCPU() const override
  {
    return whyData;
  }
  void
  RunOnGPU(int) override
  {
    runs += "GPU ";
    if (isTurnedDown)
    {
      throw cuda::UnavailableError("The probe is too large.");
    }
  }
  bool
  AbandonGPU() override
  {
    return canStartAgain;
  }
  void
  RunOnCPU() override
  {
    runs += cuda::detail::IsKeptToCPU() ? "CPU only" : "CPU";
  }
  [[nodiscard]] Transfers
  GetTransfers() const override
  {
    return { 12, 34 };
  }

  bool
  Run(bool gpuEnabled = true)
  {
    runs.clear();
    return RunOnGPUOrCPU(*this, typeid(*this), gpuEnabled);
  }

  std::string whyQuicker;
  std::string whyData;
  bool        isTurnedDown = false;
  bool        canStartAgain = true;
  std::string runs;
};

namespace
{
/** Runs with or without a GPU, and restores the settings afterwards. */
class WorkOnCPU : public GPUTest
{
protected:
  void
  SetUp() override
  {
    cuda::SetRequireGPU(true);
  }
};

TEST_F(WorkOnCPU, ByChoiceIsSilentEvenIfAGPUIsRequired)
{
  const Messages messages;
  Probe          probe;
  EXPECT_FALSE(probe.Run(false));
  EXPECT_EQ(probe.runs, "CPU only");
  EXPECT_FALSE(cuda::detail::IsKeptToCPU());
  probe.whyQuicker = "it is tiny";
  EXPECT_FALSE(probe.Run());
  EXPECT_EQ(probe.runs, "CPU");
  EXPECT_EQ(messages.Count(), 0);
}

TEST_F(WorkOnCPU, ByNeedWarnsOnceOrThrows)
{
  const Messages messages;
  Probe          probe;
  probe.whyData = "the probe is odd";
  EXPECT_TRUE(Throws<cuda::Error>("but the probe is odd", [&] { probe.Run(); }));
  EXPECT_EQ(probe.runs, "");
  cuda::SetRequireGPU(false);
  for (int i = 0; i < 2; ++i)
  {
    EXPECT_FALSE(probe.Run());
    EXPECT_EQ(probe.runs, "CPU");
  }
  EXPECT_EQ(messages.Count(), 1);
  EXPECT_EQ(messages.Count("runs on the CPU, because the probe is odd."), 1);
}

TEST_F(WorkOnCPU, IsTracedWithItsNameItsBytesAndTheReason)
{
  const Messages messages;
  const bool     wasTracing = cuda::GetTrace();
  cuda::SetTrace(true);
  Probe().Run(false);
  cuda::SetTrace(wasTracing);
  EXPECT_EQ(messages.Count("test::Probe ran on the CPU in "), 1);
  EXPECT_EQ(messages.Count("with 12 bytes up and 34 down, because GPUEnabled is off."), 1);
}

TEST_F(WorkOnCPU, OnAdviceIsSilentUnlessAGPUIsRequired)
{
  const Messages messages;
  Probe          probe;
  probe.whyData = "the probe is odd";
  cuda::detail::SetAdvisor([](const cuda::detail::Work &, int) {
    return std::optional(cuda::detail::Detour{ "it would not pay", true });
  });
  EXPECT_TRUE(Throws<cuda::Error>("but the probe is odd", [&] { probe.Run(); }));
  cuda::SetRequireGPU(false);
  EXPECT_FALSE(probe.Run());
  cuda::detail::SetAdvisor(nullptr);
  EXPECT_EQ(probe.runs, "CPU only");
  EXPECT_EQ(messages.Count(), 0);
}

using GPUWork = GPUTest;

TEST_F(GPUWork, FallsBackOnlyIfItCanStartAgain)
{
  const Messages messages;
  Probe          probe;
  EXPECT_TRUE(probe.Run());
  EXPECT_EQ(probe.runs, "GPU ");

  cuda::SetRequireGPU(false);
  probe.isTurnedDown = true;
  EXPECT_FALSE(probe.Run());
  EXPECT_EQ(probe.runs, "GPU CPU only");
  EXPECT_EQ(messages.Count("The probe is too large"), 1);

  probe.canStartAgain = false;
  EXPECT_TRUE(Throws<cuda::UnavailableError>("too large", [&] { probe.Run(); }));
  EXPECT_EQ(probe.runs, "GPU ");
}
} // namespace
} // namespace test
