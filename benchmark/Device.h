// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_benchmark_Device_h
#define CudaImageFeatures_benchmark_Device_h

#include "CudaImageFeatures/Geometry.h"
#include "CudaImageFeatures/detail/Memory.h"
#include "Report.h"
#include "Textbook.h"

#include <cuda_runtime_api.h>

// Data on the device, through the public launchers.
namespace bench
{
using namespace itk::CudaFeatures;
using Kind = Target::Kind;

inline constexpr Extent            Cube{ 512, 512, 512 };
inline constexpr Extent            Odd{ 511, 509, 513 };
inline constexpr Extent            Square{ 8192, 8192, 1 };
inline constexpr Vec<double, 3>    Spacing{ 0.7, 0.8, 1.3 };
inline constexpr Matrix<double, 3> Oblique{ { { 0.8, -0.36, 0.48 }, { 0.6, 0.48, -0.64 }, { 0, 0.8, 0.6 } } };

struct Buffers
{
  static constexpr std::size_t Floats = 6 * PixelCount(Cube);
  static constexpr std::size_t ScratchFloats = 10 * PixelCount(Cube);

  Buffers() { FillWithNoise(static_cast<float *>(input.get()), Floats / 2); }

  template <typename T = float>
  [[nodiscard]] ImageView<const T>
  Input(const Extent & size, int components = 1) const
  {
    return { static_cast<const T *>(input.get()), size, components };
  }

  template <typename T = float>
  [[nodiscard]] T *
  Output() const
  {
    return static_cast<T *>(output.get());
  }

  [[nodiscard]] Scratch
  GetScratch() const
  {
    return { scratch.get(), ScratchFloats * sizeof(float) };
  }

  std::shared_ptr<void> input = detail::AllocateOnDevice(Floats / 2 * sizeof(float));
  std::shared_ptr<void> output = detail::AllocateOnDevice(Floats * sizeof(float));
  std::shared_ptr<void> scratch = detail::AllocateOnDevice(ScratchFloats * sizeof(float));
};

/** Wall-clock time, with the launcher's own work, of one launch in a row of several. */
inline void
AddLaunch(const std::string &                          name,
          const std::function<void(const Buffers &)> & launch,
          const std::vector<Target> &                  targets = {},
          const std::string &                          remark = {})
{
  constexpr int Launches = 4;
  const auto    prepare = [launch, remark]() -> Timed {
    static const Buffers buffers;
    launch(buffers);
    Check(cudaDeviceSynchronize());
    return [launch, remark](std::string & note) {
      note = remark;
      return Seconds([&launch] {
               for (int i = 0; i < Launches; ++i)
               {
                 launch(buffers);
               }
               Check(cudaDeviceSynchronize());
             }) /
             Launches;
    };
  };
  Add(name, 7, prepare, targets);
}

inline std::string
Named(const std::string & what, const Extent & size)
{
  const auto length = [&size](unsigned int axis) { return std::to_string(size[axis]); };
  return "device/" + what + ' ' + length(0) +
         (size[0] != size[1] ? 'x' + length(1) + 'x' + length(2)
          : size[2] == 1     ? "^2"
                             : "^3");
}

inline std::string
BytesAVoxel(std::size_t scratchBytes, int outputs, const Extent & size)
{
  return std::to_string((scratchBytes + PixelCount(size) / 2) / PixelCount(size) + sizeof(float) * (1 + outputs)) +
         " B/voxel";
}

void
AddGaussianBenchmarks();
void
AddFilterBenchmarks();
void
AddResamplingBenchmarks();
void
AddMatchingAndShrinkBenchmarks();
void
AddStatisticsBenchmarks();
} // namespace bench

#endif
