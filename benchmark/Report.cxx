// SPDX-License-Identifier: Apache-2.0
#include "Report.h"

#include "CudaImageFeatures/Runtime.h"
#include "CudaImageFeatures/detail/Device.h"

#include <benchmark/benchmark.h>

#include <chrono>
#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>

namespace bench
{
namespace
{
std::map<std::string, std::vector<Target>> targetsByName;

std::string
Rounded(double value)
{
  std::ostringstream text;
  text << std::fixed << std::setprecision(value < 1 ? 3 : value < 10 ? 2 : value < 100 ? 1 : 0) << value;
  return text.str();
}

/** Prints a Markdown table, with each target beside its time. */
class TableReporter : public benchmark::BenchmarkReporter
{
public:
  bool
  ReportContext(const Context &) override
  {
    return true;
  }

  void
  ReportRuns(const std::vector<Run> & runs) override
  {
    for (const Run & run : runs)
    {
      if (run.repetitions == 1 || run.aggregate_name == "median")
      {
        m_Rows.emplace_back(run.run_name.function_name, run.report_label);
        m_Milliseconds[run.run_name.function_name] = run.GetAdjustedRealTime();
      }
    }
  }

  void
  Finalize() override
  {
    std::cout << itk::CudaFeatures::DescribeGPU() << "\n\n| Benchmark | ms | Against (target) |\n|---|---:|---|\n";
    for (const auto & [name, note] : m_Rows)
    {
      std::string against = note;
      for (const Target & target : targetsByName[name])
      {
        const std::string text = Compare(m_Milliseconds[name], target);
        against += (against.empty() || text.empty() ? "" : "; ") + text;
      }
      std::cout << "| " << name << " | " << Rounded(m_Milliseconds[name]) << " | " << against << " |\n";
    }
  }

private:
  [[nodiscard]] std::string
  Compare(double milliseconds, const Target & target) const
  {
    const auto verdict = [&target](bool met) {
      std::ostringstream text;
      text << '(' << target.limit << (target.kind == Target::Kind::Milliseconds ? " ms" : "")
           << (met ? ")" : ", MISSED)");
      return target.limit == 0 ? "" : text.str();
    };
    if (target.kind == Target::Kind::Milliseconds)
    {
      return verdict(milliseconds <= target.limit);
    }
    const auto other = m_Milliseconds.find(target.kind == Target::Kind::Floor ? DeviceCopy : target.other);
    if (other == m_Milliseconds.end())
    {
      return {};
    }
    if (target.kind == Target::Kind::Faster)
    {
      return Rounded(other->second / milliseconds) + " x faster than ITK " +
             verdict(other->second / milliseconds >= target.limit);
    }
    // The copy reads and writes its bytes.
    const double floor =
      target.kind == Target::Kind::Floor ? other->second * target.bytes / (2 * DeviceCopyBytes) : other->second;
    return Rounded(milliseconds / floor) +
           (target.kind == Target::Kind::Floor ? " x floor "
                                               : " x " + target.other.substr(target.other.find('/') + 1) + ' ') +
           verdict(milliseconds / floor <= target.limit);
  }

  std::vector<std::pair<std::string, std::string>> m_Rows;
  std::map<std::string, double>                    m_Milliseconds;
};
} // namespace

void
Add(const std::string &            name,
    int                            repetitions,
    const std::function<Timed()> & prepare,
    const std::vector<Target> &    targets)
{
  targetsByName[name] = targets;
  const auto body = [prepare, repetitions, timed = Timed(), done = 0](benchmark::State & state) mutable {
    if (!timed)
    {
      timed = prepare();
    }
    std::string note;
    while (state.KeepRunning())
    {
      state.SetIterationTime(timed(note));
    }
    state.SetLabel(note);
    if (++done == repetitions)
    {
      timed = nullptr;
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), body)
    ->UseManualTime()
    ->Iterations(1)
    ->Repetitions(repetitions)
    ->Unit(benchmark::kMillisecond);
}

double
Seconds(const std::function<void()> & work)
{
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::uint64_t
PeakDeviceBytes(const std::function<void()> & work)
{
  itk::CudaFeatures::ResetStatistics();
  const std::uint64_t before = itk::CudaFeatures::GetStatistics().peakDeviceBytes;
  work();
  return itk::CudaFeatures::GetStatistics().peakDeviceBytes - before;
}

void
Check(int status)
{
  itk::CudaFeatures::detail::CheckStatus(status, "A CUDA call of the benchmark");
}
} // namespace bench

int
main(int argc, char ** argv)
{
  try
  {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv))
    {
      return 2;
    }
    itk::CudaFeatures::SetRequireGPU(true);
    // The host's come first, since one of them times the start of CUDA.
    bench::AddHostBenchmarks();
#ifdef HAS_FACTORY
    bench::AddPipelineBenchmarks();
#endif
    bench::AddDeviceBenchmarks();
#ifdef HAS_FACTORY
    bench::AddRegistrationBenchmarks();
    bench::AddSegmentationBenchmarks();
    bench::AddSyNBenchmarks();
    bench::AddBiasBenchmarks();
#endif
    bench::TableReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    return 0;
  }
  catch (const std::exception & error)
  {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
