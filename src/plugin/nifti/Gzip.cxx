// SPDX-License-Identifier: Apache-2.0
#include "plugin/nifti/Gzip.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <future>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

// zlib-ng has zlib's functions under other names. ITK bundles it under zlib's, unless it was built with the system's.
#ifdef HAS_ZLIB_NG
#  include <zlib-ng.h>
#  define ZLIB(name) zng_##name
using Stream = zng_stream;
#else
#  include "itk_zlib.h"
#  define ZLIB(name) name
using Stream = z_stream;
#endif

namespace itk::CudaFeatures::plugin
{
namespace
{
constexpr std::size_t ChunkBytes = 512 << 10;
constexpr std::size_t SampleBytes = 16 << 10;
constexpr std::size_t WindowBytes = 1 << MAX_WBITS;

struct Method
{
  int level;
  int strategy;
};

/** This is the search that ITK's zlib makes. In zlib-ng it starts at level 7, and level 6 is a third longer on labels.
 */
#ifdef HAS_ZLIB_NG
constexpr Method Thorough{ 7, Z_DEFAULT_STRATEGY };
#else
constexpr Method Thorough{ 6, Z_DEFAULT_STRATEGY };
#endif
/** The quickest comes first. Computed reals hardly repeat, except as runs of zeros, so the first needs no search. */
constexpr Method QuickMethods[]{ { 1, Z_RLE }, { 2, Z_DEFAULT_STRATEGY }, { 4, Z_DEFAULT_STRATEGY } };

/** ITK's pool is not used, since a write from one of its threads could wait for itself. */
void
InParallel(std::size_t count, unsigned int mostThreads, const std::function<void(std::size_t)> & work)
{
  std::atomic<std::size_t> next{ 0 };
  const auto               workOff = [&] {
    try
    {
      for (std::size_t i = next++; i < count; i = next++)
      {
        work(i);
      }
    }
    catch (...)
    {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(count, mostThreads))
  {
    // The default policy defers the call if the process may start no more threads.
    others.push_back(std::async(workOff));
  }
  workOff();
  for (std::future<void> & other : others)
  {
    other.get();
  }
}

struct Chunk
{
  std::string   packed;
  std::size_t   size = 0;
  std::uint32_t checksum = 0;
};

/** The result ends on a whole byte, so that chunks can be joined. It may refer to the content before it. */
Chunk
Deflate(const Content & content, std::size_t start, std::size_t mostBytes, Method method)
{
  Stream stream{};
  if (ZLIB(deflateInit2)(&stream, method.level, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, method.strategy) != Z_OK)
  {
    throw std::bad_alloc();
  }
  const std::unique_ptr<Stream, decltype(&ZLIB(deflateEnd))> owner(&stream, ZLIB(deflateEnd));
  if (method.level == Thorough.level)
  {
    // These are the limits of level 6.
    ZLIB(deflateTune)(&stream, 8, 16, 128, 128);
  }

  constexpr std::size_t                  FlushBytes = 16;
  const std::size_t                      before = std::min(start, WindowBytes);
  const std::size_t                      size = std::min(mostBytes, content.size - start);
  const std::size_t                      room = ZLIB(deflateBound)(&stream, size) + FlushBytes;
  const std::unique_ptr<unsigned char[]> memory(new unsigned char[before + size + room]);
  unsigned char * const                  input = memory.get() + before;
  unsigned char * const                  output = input + size;
  content.copy(start - before, start + size, reinterpret_cast<char *>(memory.get()));

  stream.next_in = input;
  stream.avail_in = size;
  stream.next_out = output;
  stream.avail_out = room;
  const bool isLast = start + size == content.size;
  if (ZLIB(deflateSetDictionary)(&stream, memory.get(), before) != Z_OK ||
      ZLIB(deflate)(&stream, isLast ? Z_FINISH : Z_SYNC_FLUSH) != (isLast ? Z_STREAM_END : Z_OK) ||
      stream.avail_out == 0)
  {
    throw std::runtime_error("zlib cannot compress the image");
  }
  return { { output, stream.next_out }, size, static_cast<std::uint32_t>(ZLIB(crc32)(0, input, size)) };
}

/** Returns the quickest method that does almost as well as ITK's on samples of the content. */
Method
ChooseMethod(const Content & content, unsigned int mostThreads)
{
  constexpr std::size_t FewestSamples = 8;
  constexpr std::size_t MostSamples = 64;
  constexpr double      AllowedGrowth = 1.05;
  const std::size_t     samples = std::min(content.size / ChunkBytes, MostSamples);
  if (samples < FewestSamples)
  {
    return Thorough;
  }
  const auto sizeWith = [&](Method method) {
    std::atomic<std::size_t> sum{ 0 };
    InParallel(samples, mostThreads, [&](std::size_t i) {
      // Even steps could fall on the same part of every slice.
      constexpr double  GoldenRatio = 0.6180339887498949;
      const std::size_t start = std::fmod((i + 1) * GoldenRatio, 1.0) * content.size;
      sum += Deflate(content, start - start % SampleBytes, SampleBytes, method).packed.size();
    });
    return sum.load();
  };
  const std::size_t thorough = sizeWith(Thorough);
  // Samples say little of content that is almost all background, and every method is quick there.
  constexpr std::size_t BackgroundRatio = 32;
  if (thorough * BackgroundRatio > samples * SampleBytes)
  {
    for (const Method method : QuickMethods)
    {
      if (sizeWith(method) <= AllowedGrowth * thorough)
      {
        return method;
      }
    }
  }
  return Thorough;
}

std::string
LittleEndian(std::uint32_t value)
{
  return { static_cast<char>(value),
           static_cast<char>(value >> 8),
           static_cast<char>(value >> 16),
           static_cast<char>(value >> 24) };
}
} // namespace

void
Gzip(const Content & content, unsigned int mostThreads, const std::function<void(std::string_view)> & append)
{
  using namespace std::string_view_literals;
  // The header says deflate and Unix, and has no name and no time.
  append("\x1f\x8b\x08\0\0\0\0\0\0\x03"sv);

  const Method       method = ChooseMethod(content, mostThreads);
  std::vector<Chunk> waiting((content.size + ChunkBytes - 1) / ChunkBytes);
  std::size_t        appended = 0;
  std::uint32_t      checksum = 0;
  std::mutex         mutex;
  InParallel(waiting.size(), mostThreads, [&](std::size_t i) {
    Chunk            made = Deflate(content, i * ChunkBytes, ChunkBytes, method);
    std::unique_lock lock(mutex);
    waiting[i] = std::move(made);
    // The thread that takes the next chunk leaves a gap, at which the others go back to compressing.
    while (appended < waiting.size() && waiting[appended].size != 0)
    {
      const Chunk chunk = std::exchange(waiting[appended], {});
      lock.unlock();
      append(chunk.packed);
      lock.lock();
      checksum = ZLIB(crc32_combine)(checksum, chunk.checksum, chunk.size);
      ++appended;
    }
  });
  append(LittleEndian(checksum) + LittleEndian(content.size));
}
} // namespace itk::CudaFeatures::plugin
