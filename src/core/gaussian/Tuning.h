// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_GaussianTuning_h
#define CudaImageFeatures_src_GaussianTuning_h

// Measured on an H100, within the limits of a T4.
namespace itk::CudaFeatures::detail::GaussianTuning
{
/** The launch bounds set the registers of a thread. They must leave no spill in the kernels for floats: blocks are
 * short-lived, so whatever spills is written all the way to device memory. */
struct Policy
{
  int realBytes;
  int segmentsOfThread;
  int mostThreads;
  int residentBlocks;
  /** The segments whose states the relay fetches at once. */
  int relayLookahead;
};

/** These are for passes across lines: from floats to floats, in float for other types, and in double. */
inline constexpr Policy FloatColumns{ 4, 2, 896, 1, 2 };
inline constexpr Policy MixedColumns{ 4, 1, 576, 2, 2 };
inline constexpr Policy DoubleColumns{ 8, 1, 384, 1, 2 };

/** These are for passes along x. */
inline constexpr Policy FloatRows{ 4, 1, 576, 2, 2 };
inline constexpr Policy DoubleRows{ 8, 1, 256, 2, 2 };

inline constexpr int CarryThreads = 128;

/** Every device can give a block this much. */
inline constexpr int MostSharedBytes = 64 * 1024;

/** A block holds a whole line of up to this many segments. Longer lines are read twice, in spans of the second. */
inline constexpr int MostSegmentsOfLine = 64;
inline constexpr int MostSegmentsOfSpan = 32;

/** Blocks of short lines take more lines, until they have this many threads. */
inline constexpr int LeastThreads = 192;

/** With this many lines side by side in memory, a warp goes across lines and not along one. */
inline constexpr int LeastLinesAcross = 8;

/** The lines of a block that goes across them are a multiple of this, where they fit. */
inline constexpr int LinesAcross = 16;

/** A block that goes along rows takes more of them, until this share of its threads has a segment. */
inline constexpr double LeastBusyShare = 0.85;

/** The rows of the images between passes are padded to whole segments where that adds at most this share. */
inline constexpr double MostPadding = 0.125;

/** The later passes go slab by slab, to keep all the scratch, and their own, within this many floats a component. */
inline constexpr int MostScratchFloats = 6;
inline constexpr int MostSlabFloats = 2;
} // namespace itk::CudaFeatures::detail::GaussianTuning

#endif
