// SPDX-License-Identifier: Apache-2.0
#include "core/execution/Processing.h"

#include "core/execution/Arrays.h"
#include "core/execution/StreamExecutor.h"
#include "core/runtime/Check.h"

#include <cstring>
#include <limits>

namespace itk::CudaFeatures::detail
{
Volume
Allocate(const Processor & processor, const Box & box, const PixelFormat & pixel)
{
  return processor.executor != nullptr ? processor.executor->Allocate(box, pixel) : MakeHostVolume(box, pixel);
}

void
CopyOut(const Processor & processor, const void * from, std::size_t count, void * to, Residence residence)
{
  if (processor.executor == nullptr)
  {
    std::memcpy(to, from, count);
    return;
  }
  processor.executor->Copy(ArrayAt(static_cast<const char *>(from), count, Residence::Device),
                           ArrayAt(static_cast<char *>(to), count, residence));
}

int
CheckedCount(std::int64_t count, const char * what)
{
  // The margin leaves room for the last block of threads and for the words around a row.
  constexpr std::int64_t Most = std::numeric_limits<int>::max() - (1 << 16);
  if (count > Most)
  {
    throw UnavailableError("The image is too large: it needs " + std::to_string(count) + ' ' + what +
                           ", and the kernels can count " + std::to_string(Most) + '.');
  }
  return static_cast<int>(count);
}

void
CopyAndWait(const Processor & processor, const void * from, std::size_t count, void * to)
{
  if (processor.executor == nullptr)
  {
    std::memcpy(to, from, count);
    return;
  }
  processor.executor->Queue([&](Stream stream) {
    ITK_CUDA_FEATURES_CALL(cudaMemcpyAsync, to, from, count, cudaMemcpyDefault, stream);
    ITK_CUDA_FEATURES_CALL(cudaStreamSynchronize, stream);
  });
}

void
InOneQueue(const Processor & processor, const std::function<void(const Processor &)> & steps)
{
  if (processor.executor == nullptr)
  {
    steps(processor);
    return;
  }
  processor.executor->Queue([&](Stream stream) { RunMeasuredOnStream({}, stream, steps); });
}

Processor
OneThreadOnHost(const Processor & processor)
{
  if (processor.executor != nullptr)
  {
    return processor;
  }
  return Processor([](std::int64_t count, const std::function<void(std::int64_t)> & task) {
    for (std::int64_t index = 0; index < count; ++index)
    {
      task(index);
    }
  });
}
} // namespace itk::CudaFeatures::detail
