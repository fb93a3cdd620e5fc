// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Processing_h
#define CudaImageFeatures_src_Processing_h

#include "CudaImageFeatures/detail/Processor.h"

// Memory and order for steps that run on either kind of processor.
namespace itk::CudaFeatures::detail
{
[[nodiscard]] Volume
Allocate(const Processor & processor, const Box & box, const PixelFormat & pixel);

/** Values that lie where a processor works. */
template <typename T>
class Array
{
public:
  Array(const Processor & processor, std::int64_t count)
    : m_Volume(Allocate(processor, { {}, { count, 1, 1 } }, { ScalarTypeOf<std::uint8_t>, sizeof(T) }))
  {}

  [[nodiscard]] T *
  Get() const
  {
    return static_cast<T *>(m_Volume.data);
  }

  [[nodiscard]] const Volume &
  AsVolume() const
  {
    return m_Volume;
  }

private:
  Volume m_Volume;
};

/** Copies `count` bytes from memory where the processor works. A destination on the host makes it wait. */
void
CopyOut(const Processor & processor, const void * from, std::size_t count, void * to, Residence residence);

/** Kernels count in 32 bits. \throws UnavailableError if that is too few for `count` of the things called `what`. */
int
CheckedCount(std::int64_t count, const char * what);

/** Copies `count` bytes between the host and memory where the processor works, in the order of the steps. It is for
 * small tables, since it waits. */
void
CopyAndWait(const Processor & processor, const void * from, std::size_t count, void * to);

/** Runs steps that allocate nothing, without the wait after each that some executors have. */
void
InOneQueue(const Processor & processor, const std::function<void(const Processor &)> & steps);

/** The same processor, but for the CPU on one thread. Steps that use atomics on a GPU then need none. */
[[nodiscard]] Processor
OneThreadOnHost(const Processor & processor);
} // namespace itk::CudaFeatures::detail

#endif
