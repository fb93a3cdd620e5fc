// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_benchmark_Report_h
#define CudaImageFeatures_benchmark_Report_h

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace bench
{
/** What a time is compared with in the report. A `limit` of 0 gives the ratio with no verdict. */
struct Target
{
  enum class Kind
  {
    /** At most `limit` times the time that a device-to-device copy needs for `bytes`. */
    Floor,
    /** At most `limit` times another benchmark's time. */
    Times,
    /** At least `limit` times faster than another benchmark. */
    Faster,
    Milliseconds
  };

  Kind        kind;
  double      limit;
  std::string other = {};
  double      bytes = 0;
};

/** Runs once and returns the seconds that count. It may add a note to the report. */
using Timed = std::function<double(std::string & note)>;

/** Registers a benchmark that reports the median of `repetitions` runs. `prepare` runs once, if it is selected. */
void
Add(const std::string &            name,
    int                            repetitions,
    const std::function<Timed()> & prepare,
    const std::vector<Target> &    targets = {});

/** The wall-clock seconds of `work`. */
double
Seconds(const std::function<void()> & work);

/** The most device memory that `work` holds at one time. The buffers that other benchmarks keep do not count. */
std::uint64_t
PeakDeviceBytes(const std::function<void()> & work);

/** Throws unless `status`, a cudaError_t, is success. */
void
Check(int status);

inline constexpr const char * DeviceCopy = "device/copy of 1.6 GB";
inline constexpr double       DeviceCopyBytes = 12.0 * 512 * 512 * 512;

void
AddDeviceBenchmarks();
void
AddHostBenchmarks();
/** These exist only in a build with the factory. */
void
AddBiasBenchmarks();
void
AddPipelineBenchmarks();
void
AddRegistrationBenchmarks();
void
AddSegmentationBenchmarks();
void
AddSyNBenchmarks();
} // namespace bench

#endif
