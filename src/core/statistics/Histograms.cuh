// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_statistics_Histograms_cuh
#define CudaImageFeatures_src_statistics_Histograms_cuh

#include "core/histogram/Counting.cuh"
#include "core/statistics/Tally.cuh"

// What the thresholds by histogram share, and the histograms of labels.
namespace itk::CudaFeatures::detail
{
/** Gives each row of a table its own bins. If those do not fit, the frequent ones may lie anywhere among them. So
 * half of the shared memory counts those that come first, and the other half says which they are. */
struct RowCounter : PlainCounter
{
  static constexpr int CachedBins = HistogramTuning::MostSharedBins / 2;

  KeyArray  labels;
  RowFinder rowOf;
  int       binsOfARow;

  Vec<int, HistogramTuning::Loads> rows{};
  /** A bin that finds no place gets one addition for each run, or a plateau would queue at one address. */
  int          binOfRun = 0;
  unsigned int lengthOfRun = 0;

  __device__ void
  Expect(std::int64_t first, int count)
  {
    if (labels.data != nullptr)
    {
      const auto keys = labels.Load<HistogramTuning::Loads>(first, HistogramTuning::Threads, count);
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < HistogramTuning::Loads; ++i)
      {
        rows[i] = i < count ? rowOf(keys[i]) : RowFinder::None;
      }
    }
  }

  __device__ void
  Add(unsigned int * ofBlock, int pixel, int binInRow)
  {
    if (binInRow < 0 || rows[pixel] == RowFinder::None)
    {
      return;
    }
    const int  bin = rows[pixel] * binsOfARow + binInRow;
    const bool fits = bins == SharedWords();
    if (const int place = fits ? bin : bin % CachedBins; fits || Claim(ofBlock[CachedBins + place], bin))
    {
      atomicAdd(ofBlock + place, 1);
      return;
    }
    if (bin != binOfRun)
    {
      AddToTotal(binOfRun, lengthOfRun);
      binOfRun = bin;
      lengthOfRun = 0;
    }
    ++lengthOfRun;
  }

  __device__ void
  Finish(const unsigned int * ofBlock) const
  {
    if (bins == SharedWords())
    {
      return PlainCounter::Finish(ofBlock);
    }
    AddToTotal(binOfRun, lengthOfRun);
    for (int place = threadIdx.x; place < CachedBins; place += HistogramTuning::Threads)
    {
      AddToTotal(HolderOf(ofBlock[CachedBins + place]), ofBlock[place]);
    }
  }
};

/** A histogram of `values` for each row, on the device. */
struct Histograms : ZeroedValues<std::uint64_t>
{
  template <typename TOperator>
  Histograms(const Executor &       executor,
             const TOperator &      binOf,
             int                    bins,
             const LabelledRegion & pixels,
             const Volume &         values)
    : ZeroedValues(executor, std::int64_t{ bins } * pixels.rows)
  {
    if (values.pixel.type == StoredTypeOf<std::int64_t> || values.pixel.type == StoredTypeOf<std::uint64_t>)
    {
      throw UnavailableError("The kernels make no histograms of 64-bit integers.");
    }
    Job job =
      KeyJob(pixels.labels, values, pixels.region, [&](const Piece & piece, const KeyArray & labels, const KeyArray &) {
        const RowCounter counter{ { Get(), bins * pixels.rows }, labels, pixels.rowOf, bins };
        LaunchCount(piece, { piece.inputs.back(), values.pixel.type }, binOf, counter);
      });
    job.share = 0;
    executor.Run(job);
  }
};

/** The pixels of an input where a mask, which may be left out, has one of some values. */
inline LabelledRegion
WithinMask(const Workspace & workspace, const Volume & input, const Volume & mask, const PixelSet & inside)
{
  return { workspace.Load(mask), input.box, { mask.data != nullptr ? KeysOf(inside, mask.pixel.type) : KeySet{} } };
}

/** The bits of a mask's pixels, from the keys of an image and of another mask. */
struct Marking
{
  /** This is on the device. */
  const KeySet * marked;
  KeySet         insideMask;
  std::uint64_t  ofMarked;
  std::uint64_t  ofOthers;
  std::uint64_t  outsideMask;

  __device__ std::uint64_t
             operator()(Key value, Key mask) const
  {
    return insideMask.Contains(mask) ? (marked->Contains(value) ? ofMarked : ofOthers) : outsideMask;
  }
};

void
Mark(const Executor & executor,
     const Marking &  marking,
     const Volume &   input,
     const Volume &   mask,
     const Volume &   output);
} // namespace itk::CudaFeatures::detail

#endif
