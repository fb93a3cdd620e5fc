// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/FindMarked.h"
#include "core/runtime/Check.h"

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

namespace itk::CudaFeatures::detail
{
namespace
{
/** Writes the number of marks and then their offsets. With no `storage`, only sets `bytes`. */
void
Select(void * storage, std::size_t & bytes, const void * marks, int length, int * found, Stream stream)
{
  ITK_CUDA_FEATURES_CALL(cub::DeviceSelect::Flagged,
                         storage,
                         bytes,
                         thrust::counting_iterator<int>(0),
                         static_cast<const std::uint8_t *>(marks),
                         found == nullptr ? found : found + 1,
                         found,
                         length,
                         stream);
}

std::size_t
FoundBytes(std::int64_t length)
{
  return RoundUp((length + 1) * sizeof(int), DeviceAlignment);
}

std::size_t
StorageBytes(std::int64_t length)
{
  std::size_t bytes = 0;
  // Pieces are far shorter than this; the planner also asks about longer ones, which it then halves.
  Select(nullptr, bytes, nullptr, static_cast<int>(Min<std::int64_t>(length, 1 << 30)), nullptr, nullptr);
  return bytes;
}
} // namespace

std::vector<std::int64_t>
FindMarkedOnDevice(const Executor & executor, const Volume & marks)
{
  std::vector<std::int64_t> offsets;
  // With nothing on the host, the pieces of a job run in order on one thread.
  Job job;
  job.region = { {}, { PixelCount(marks.box.size), 1, 1 } };
  job.inputs = { { marks.data, job.region, marks.pixel, Residence::Device } };
  job.share = 0;
  job.scratchBytes = [](const Extent & size) { return FoundBytes(size[0]) + StorageBytes(size[0]); };
  job.compute = [&offsets](const Piece & piece) {
    const std::int64_t length = piece.region.size[0];
    auto *             found = static_cast<int *>(piece.scratch);
    std::size_t        bytes = StorageBytes(length);
    Select(static_cast<char *>(piece.scratch) + FoundBytes(length),
           bytes,
           piece.inputs[0],
           static_cast<int>(length),
           found,
           piece.stream);
    // Copies to pageable memory are complete on return.
    int count = 0;
    ITK_CUDA_FEATURES_CALL(cudaMemcpyAsync, &count, found, sizeof(int), cudaMemcpyDeviceToHost, piece.stream);
    std::vector<int> inPiece(count);
    ITK_CUDA_FEATURES_CALL(
      cudaMemcpyAsync, inPiece.data(), found + 1, count * sizeof(int), cudaMemcpyDeviceToHost, piece.stream);
    for (const int offset : inPiece)
    {
      offsets.push_back(piece.region.start[0] + offset);
    }
  };
  executor.Run(job);
  return offsets;
}
} // namespace itk::CudaFeatures::detail
