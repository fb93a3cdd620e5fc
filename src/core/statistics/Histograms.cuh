// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_statistics_Histograms_cuh
#define CudaImageFeatures_src_statistics_Histograms_cuh

#include "core/histogram/Counting.cuh"
#include "core/statistics/Tally.cuh"

// What the thresholds by histogram share, and the histograms of labels.
namespace itk::CudaFeatures::detail
{
/** Gives each row of a table its own bins. */
struct GroupedByRow
{
  KeyArray  labels;
  RowFinder rowOf;
  int       binsOfARow;

  __device__ void
  operator()(std::int64_t first, int count, Vec<int, HistogramTuning::Loads> & bins) const
  {
    if (labels.data == nullptr)
    {
      return;
    }
    const auto keys = labels.Load<HistogramTuning::Loads>(first, HistogramTuning::Threads, count);
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < HistogramTuning::Loads; ++i)
    {
      const int row = bins[i] < 0 ? RowFinder::None : rowOf(keys[i]);
      bins[i] = row == RowFinder::None ? -1 : row * binsOfARow + bins[i];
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
        LaunchCount(piece,
                    { piece.inputs.back(), values.pixel.type },
                    binOf,
                    bins * pixels.rows,
                    Get(),
                    GroupedByRow{ labels, pixels.rowOf, bins });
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
