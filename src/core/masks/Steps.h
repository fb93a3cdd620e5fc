// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_masks_Steps_h
#define CudaImageFeatures_src_masks_Steps_h

#include "CudaImageFeatures/detail/Processor.h"
#include "core/masks/Bits.h"

// How the steps of an algorithm on masks get their volumes and their memory, on either kind of processor.
namespace itk::CudaFeatures::detail
{
/** All volumes are where the processor works, with boxes that count from the output's start. */
using Steps = std::function<void(const Processor &, const std::vector<Volume> & inputs, const Volume & output)>;

/** Runs steps whose result depends on no pixel further away than `reach`. They take the input's box for the image. */
void
RunInPieces(const Processor & processor,
            const Volume &    input,
            const Volume &    output,
            const Extent &    reach,
            const Steps &     steps);

/** Runs steps that need all of the output's box at once. An output with no data gives only that box. */
void
RunWhole(const Processor & processor, const std::vector<Volume> & inputs, const Volume & output, const Steps & steps);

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

[[nodiscard]] Rows
RowsOf(const Box & box);

[[nodiscard]] Mask
AllocateMask(const Processor & processor, const Box & box);

[[nodiscard]] Box
Grown(const Box & box, const Extent & radius);

/** The same processor, but for the CPU on one thread. Steps that use atomics on a GPU then need none. */
[[nodiscard]] Processor
OneThreadOnHost(const Processor & processor);
} // namespace itk::CudaFeatures::detail

#endif
