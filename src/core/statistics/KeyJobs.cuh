// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_statistics_KeyJobs_cuh
#define CudaImageFeatures_src_statistics_KeyJobs_cuh

#include "core/execution/DeviceValue.cuh"
#include "core/statistics/Keys.h"
#include "core/statistics/Tuning.h"

namespace itk::CudaFeatures::detail
{
/** A job whose `launch(piece, first, second)` gets a region of two volumes as keys. Either may be left out. */
template <typename TLaunch>
Job
KeyJob(const Volume & first, const Volume & second, const Box & region, const TLaunch & launch)
{
  Job job;
  job.region = region;
  for (const Volume * volume : { &first, &second })
  {
    if (volume->data != nullptr)
    {
      ValidateComponents(*volume, 1, "input");
      ValidateInputHolds(volume->data, volume->box, region);
      job.inputs.push_back(*volume);
    }
  }
  job.compute = [first, second, launch](const Piece & piece) {
    launch(piece,
           KeyArray{ first.data != nullptr ? piece.inputs.front() : nullptr, first.pixel.type },
           KeyArray{ second.data != nullptr ? piece.inputs.back() : nullptr, second.pixel.type });
  };
  return job;
}

/** Puts a volume where several passes can read it, unless they read only a part of it. */
inline Volume
LoadIfWhole(const Workspace & workspace, const Volume & volume, const Box & region)
{
  return volume.box.size == region.size ? workspace.Load(volume) : volume;
}

/** Values on the device whose bytes start as zeros. */
template <typename T>
struct ZeroedValues : DeviceValues<T>
{
  explicit ZeroedValues(const Executor & executor, std::int64_t count = 1)
    : DeviceValues<T>(executor, count)
  {
    executor.Queue([&](Stream stream) {
      CheckStatus(cudaMemsetAsync(this->Get(), 0, count * sizeof(T), stream), "cudaMemsetAsync");
    });
  }
};

/** The bits of a pixel of `type` that has this value. */
inline std::uint64_t
BitsOf(const PixelValue & value, ScalarType type)
{
  std::uint64_t bits = 0;
  VisitRawType(type, [&](auto zero) { bits = RawPixel<decltype(zero)>(value, type); });
  return bits;
}

template <typename TOperator>
__global__ void
__launch_bounds__(StatisticsTuning::Threads) MapKeysKernel(const KeyArray  first,
                                                           const KeyArray  second,
                                                           void *          output,
                                                           ScalarType      type,
                                                           std::int64_t    count,
                                                           const TOperator bitsFor)
{
  using Tuning = StatisticsTuning;
  const std::int64_t start = std::int64_t{ blockIdx.x } * (Tuning::Threads * Tuning::Loads) + threadIdx.x;
  const auto         own =
    static_cast<int>(Min<std::int64_t>(DivideUp<std::int64_t>(count - start, Tuning::Threads), Tuning::Loads));
  const auto    firstKeys = first.Load<Tuning::Loads>(start, Tuning::Threads, own);
  const auto    secondKeys = second.Load<Tuning::Loads>(start, Tuning::Threads, own);
  std::uint64_t bits[Tuning::Loads];
  ITK_CUDA_FEATURES_UNROLL
  for (int i = 0; i < Tuning::Loads; ++i)
  {
    bits[i] = i < own ? bitsFor(firstKeys[i], secondKeys[i]) : 0;
  }
  VisitStoredType(type, [&](auto zero) {
    if constexpr (std::is_unsigned_v<decltype(zero)>)
    {
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < Tuning::Loads; ++i)
      {
        if (i < own)
        {
          static_cast<decltype(zero) *>(output)[start + i * Tuning::Threads] = static_cast<decltype(zero)>(bits[i]);
        }
      }
    }
  });
}

/** Gives each pixel of `output` the bits that the operator returns for the two keys there. It may be an input. */
template <typename TOperator>
void
MapKeys(const Executor &  executor,
        const TOperator & bitsFor,
        const Volume &    first,
        const Volume &    second,
        const Volume &    output)
{
  using Tuning = StatisticsTuning;
  ValidateComponents(output, 1, "output");
  ScalarType rawType{};
  VisitRawType(output.pixel.type, [&](auto zero) { rawType = StoredTypeOf<decltype(zero)>; });
  Job job = KeyJob(first, second, output.box, [&](const Piece & piece, const KeyArray & a, const KeyArray & b) {
    const std::int64_t count = PixelCount(piece.region.size);
    LaunchKernel(MapKeysKernel<TOperator>,
                 CheckedBlockCount(DivideUp<std::int64_t>(count, Tuning::Threads * Tuning::Loads)),
                 Tuning::Threads,
                 0,
                 piece.stream,
                 a,
                 b,
                 piece.outputs[0],
                 rawType,
                 count,
                 bitsFor);
  });
  job.outputs = { output };
  executor.Run(job);
}
} // namespace itk::CudaFeatures::detail

#endif
