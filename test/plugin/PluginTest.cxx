// SPDX-License-Identifier: Apache-2.0
#include "plugin/Ledger.h"
#include "support/GPUTest.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <iterator>
#include <sstream>

namespace test
{
namespace
{
namespace fs = std::filesystem;
namespace plugin = cuda::plugin;

const fs::path    PluginFolder = fs::path(PLUGIN_LIBRARY).parent_path();
const std::string NoPlugin = "ITK_AUTOLOAD_PATH= ";
const std::string NoGPU = "CUDA_VISIBLE_DEVICES=-1 ";
const std::string Trace = "ITK_CUDA_FEATURES_TRACE=1 ";

std::string
Quoted(const std::string & word)
{
  return '\'' + word + "' ";
}

std::string
From(const std::string & folders)
{
  return "ITK_AUTOLOAD_PATH=" + Quoted(folders);
}

struct ScratchFolder
{
  ScratchFolder() = default;
  ~ScratchFolder() { fs::remove_all(path); }
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &
           operator=(const ScratchFolder &) = delete;
  fs::path path = mkdtemp((fs::temp_directory_path() / "plug-in XXXXXX").string().data());
};

struct Text : std::string
{
  explicit Text(const fs::path & file)
  {
    std::ifstream stream(file);
    this->assign(std::istreambuf_iterator<char>(stream), {});
  }

  [[nodiscard]] int
  Count(const std::string & part) const
  {
    int count = 0;
    for (auto at = this->find(part); at != npos; at = this->find(part, at + 1))
    {
      ++count;
    }
    return count;
  }
};

struct Process
{
  int  status;
  Text out;
  Text err;

  /** The pixels of the first filter. */
  [[nodiscard]] std::vector<float>
  Pixels() const
  {
    std::istringstream stream(out.substr(out.find('\n')));
    std::vector<float> pixels(std::istream_iterator<float>{ stream }, {});
    EXPECT_EQ(pixels.size(), 16U * 16 * 16);
    return pixels;
  }
};

/** Runs a program with the plug-in on the path, and with no other settings than these. */
Process
Try(const std::string & arguments, const std::string & settings, const std::string & program = PROGRAM)
{
  const ScratchFolder scratch;
  const std::string   command = "cd " + Quoted(PluginFolder) +
                              "&& env -u ITK_CUDA_FEATURES_REQUIRE_GPU -u ITK_CUDA_FEATURES_TRACE " +
                              From(PluginFolder) + settings + Quoted(program) + arguments + " >" +
                              Quoted(scratch.path / "out") + "2>" + Quoted(scratch.path / "err");
  const int status = std::system(command.c_str()); // NOLINT(bugprone-command-processor): the words are the test's own.
  return { status, Text(scratch.path / "out"), Text(scratch.path / "err") };
}

Process
Succeed(const std::string & arguments, const std::string & settings = {}, const std::string & program = PROGRAM)
{
  Process process = Try(arguments, settings, program);
  EXPECT_EQ(process.status, 0) << process.err;
  return process;
}

TEST(Plugin, LoadsAFamilyOnlyForItsFilters)
{
  const Process idle = Succeed("lacking libraries");
  EXPECT_EQ(idle.out.Count("PluginFactory.so"), 1);
  EXPECT_EQ(idle.out.Count("/families/"), 1);
  const Process busy = Succeed("small libraries");
  EXPECT_EQ(busy.out.Count("PluginReals3D.so"), 1);
  EXPECT_EQ(busy.out.Count("/families/"), 3);
  EXPECT_EQ(busy.out.Count("libcuda"), 0);
  EXPECT_EQ(idle.err + busy.err, "");
}

TEST(Plugin, LeavesSmallWorkOnTheCPUAndSaysWhy)
{
  const Process process = Succeed("small", Trace);
  EXPECT_EQ(process.out.Count("CudaGradientAnisotropicDiffusionImageFilter"), 1);
  EXPECT_EQ(process.err.Count("0 down, because the work so far would not repay the start of CUDA"), 1) << process.err;
  EXPECT_EQ(process.Pixels(), Succeed("small", NoPlugin).Pixels());
}

TEST(Plugin, WithoutAGPUWarnsOnceAndOnlyOnStandardError)
{
  const Process process = Succeed("window large large", NoGPU);
  EXPECT_EQ(process.err.Count("\n"), 1);
  EXPECT_EQ(process.err.Count("WARNING: CudaImageFeatures runs on the CPU, because"), 1);
  EXPECT_EQ(Succeed("window large", NoGPU + Trace).out.Count("CudaImageFeatures"), 0);
  EXPECT_EQ(process.Pixels(), Succeed("large", NoPlugin).Pixels());
}

/** Expects ITK's result, and that the trace holds `reason`. */
void
ExpectEmptyMaskToPass(const std::string & settings, const std::string & reason)
{
  const Process process = Succeed("empty-mask", settings + Trace);
  EXPECT_EQ(process.out.Count("CudaN4"), 1);
  EXPECT_GT(process.err.Count(reason), 0) << process.err;
  EXPECT_EQ(process.Pixels(), Succeed("empty-mask", NoPlugin).Pixels());
}

TEST(Plugin, N4DoesNotFailWhereITKsDoesNot)
{
  ExpectEmptyMaskToPass(NoGPU, "WARNING: CudaImageFeatures runs on the CPU");
}

TEST(Plugin, ARequiredGPUTakesSmallWorkToo)
{
  const Process process = Try("small", NoGPU + "ITK_CUDA_FEATURES_REQUIRE_GPU=1 ");
  EXPECT_NE(process.status, 0);
  EXPECT_EQ(process.err.Count("A GPU is required"), 1);
}

TEST(Plugin, TraceSumsUpItsFiltersAndITKs)
{
  const Text err = Succeed("small lacking small lacking lacking", Trace).err;
  EXPECT_EQ(
    err.Count(" 2 x itk::CudaGradientAnisotropicDiffusionImageFilter<itk::Image<float, 3>, itk::Image<float, 3>> "
              "on the CPU, because the work so far would not repay the start of CUDA\n"),
    1)
    << err;
  EXPECT_EQ(err.Count(" 3 x itk::AbsImageFilter<"), 1) << err;
  EXPECT_EQ(err.Count(" x "), 2) << err;
}

TEST(Plugin, IsRegisteredOnce)
{
  const Process process = Succeed("small rehash factories small", From(PluginFolder.string() + ":."));
  EXPECT_EQ(process.out.Count("CudaImageFeaturesPlugin"), 1);
  EXPECT_EQ(process.out.Count("CudaGradient"), 2);
  EXPECT_EQ(process.err, "");
}

TEST(Plugin, FindsItsFamiliesAfterAChangeOfDirectory)
{
  EXPECT_EQ(Succeed("lacking leave small", From(".")).out.Count("CudaGradient"), 1);
}

TEST(Plugin, GivesWayToTheProgramsOwnModule)
{
  const Process registers = Succeed("lacking register factories");
  EXPECT_EQ(registers.out, "CudaImageFeaturesFactory\n");
  const Process links = Succeed("link small", Trace);
  EXPECT_EQ(links.out.Count("Cuda"), 0);
  EXPECT_EQ(links.err, "CudaImageFeatures: The plug-in stands aside, because this program links the module.\n");
}

TEST(Plugin, WithoutItsFamiliesRunsITKsFilters)
{
  const ScratchFolder copy;
  fs::create_directory(copy.path / "families");
  fs::copy(PLUGIN_LIBRARY, copy.path);
  EXPECT_EQ(Succeed("small", From(copy.path)).out.Count("Cuda"), 0);
  fs::copy(PluginFolder / "families/libCudaImageFeaturesPluginFactory.so", copy.path / "families");
  const Process process = Succeed("small small", From(copy.path));
  EXPECT_EQ(process.out.Count("Cuda"), 0);
  EXPECT_EQ(process.err.Count("cannot load a part of its plug-in"), 1);
}

TEST(Plugin, HidesFromEveryOtherITK)
{
  struct Case
  {
    const char * program;
    const char * arguments;
    const char * reason;
  };
  for (const auto & [program, arguments, reason] :
       { Case{ STATIC_ITK, "'itk version " ITK_VERSION "'", "is not the shared library" },
         Case{ PROGRAM, "second-itk", "is not the shared library" },
         Case{ SHARED_ITK, "'itk version 5.4.0'", "this program has itk version 5.4.0" },
         Case{ SHARED_ITK, "'itk version " ITK_VERSION "'", "virtual tables of 0 0 0 bytes" } })
  {
    const Process silent = Succeed(arguments, {}, program);
    EXPECT_EQ(silent.out + silent.err, "passed over\n") << reason;
    EXPECT_EQ(Succeed(arguments, Trace, program).err.Count(reason), 1) << reason;
  }
}

TEST(PluginLedger, StartsAtOnceOnlyForWorkThatRepaysIt)
{
  constexpr double Start = plugin::SecondsToStart;
  EXPECT_FALSE(plugin::Ledger().Admits({ 0.9 * Start, 0 }));
  EXPECT_FALSE(plugin::Ledger().Admits({ 2 * Start, 1.5 * Start }));
  plugin::Ledger ledger;
  EXPECT_TRUE(ledger.Admits({ 2 * Start, 0.5 * Start }));
  EXPECT_TRUE(ledger.Admits({ 0.002, 0.001 }));
  EXPECT_FALSE(ledger.Admits({ 0.001, 0.002 }));
}

TEST(PluginLedger, NeverLosesMoreThan15PercentWhereverTheProgramEnds)
{
  for (const plugin::Forecast work : { plugin::Forecast{ 0.01, 0.001 }, { 0.3, 0.01 }, { 0.3, 0.25 } })
  {
    plugin::Ledger ledger;
    double         alone = 0;
    double         helped = 0;
    bool           hasStarted = false;
    for (int update = 0; update < 2000; ++update)
    {
      const bool admits = ledger.Admits(work);
      alone += work.onCPU;
      helped += admits ? work.onGPU + (hasStarted ? 0 : plugin::SecondsToStart) : work.onCPU;
      hasStarted = hasStarted || admits;
      ASSERT_LE(helped, 1.15 * alone);
    }
    EXPECT_LT(helped, 0.9 * alone);
  }
}

using GPUPlugin = GPUTest;

TEST_F(GPUPlugin, TakesLargeWorkAndThenSmallWorkToo)
{
  const Process process = Succeed("large small", Trace);
  EXPECT_EQ(process.err.Count(" ran on the GPU"), 2) << process.err;
  EXPECT_TRUE(IsClose(SamplesOf(process.Pixels()), SamplesOf(Succeed("large", NoPlugin).Pixels()), 1e-5));
}

TEST_F(GPUPlugin, N4DoesNotFailWhereITKsDoesNot)
{
  ExpectEmptyMaskToPass({}, "The mask of N4 is empty");
}

TEST_F(GPUPlugin, SixteenProcessesGiveTheSameBits)
{
  std::vector<std::future<Process>> running(16);
  for (auto & process : running)
  {
    process = std::async(std::launch::async, [] { return Succeed("large", Trace); });
  }
  const std::vector<float> expected = Succeed("small", "ITK_CUDA_FEATURES_REQUIRE_GPU=1 ").Pixels();
  for (auto & future : running)
  {
    const Process process = future.get();
    EXPECT_EQ(process.err.Count(" ran on the GPU"), 1) << process.err;
    EXPECT_EQ(process.Pixels(), expected);
  }
}
} // namespace
} // namespace test
