// SPDX-License-Identifier: Apache-2.0
#include "core/median/RankMedian.h"

#include "CudaImageFeatures/detail/Conversion.h"
#include "CudaImageFeatures/detail/Exponents.h"
#include "CudaImageFeatures/detail/Launch.cuh"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/stencil/Direct.h"

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>

namespace itk::CudaFeatures::detail
{
namespace
{
constexpr int Items = RankTile::CellsOfAThread;
constexpr int RadixBits = 4;
constexpr int ResidentThreads = 1024;

struct RankArguments
{
  RankTile     tile;
  const void * input;
  void *       output;
  ScalarType   type;
  Vec<int, 3>  inputSize;
  Vec<int, 3>  regionStart;
  Vec<int, 3>  regionSize;
  bool         propagatesNaN;
};

/** The key of every NaN, which lies above that of infinity. */
template <typename TKey>
constexpr TKey KeyOfNaN = static_cast<TKey>(sizeof(TKey) == 4 ? 0x7FC00000 : 0x7FF8000000000000);

/** An integer that sorts as the pixel does. It keeps the zeros at the end of a real's bits, which need no sorting. */
template <typename TKey, typename TPixel>
__device__ __forceinline__ TKey
KeyOf(TPixel pixel)
{
  if constexpr (IsReal<TPixel>)
  {
    const auto magnitude = BitCast<TKey>(std::fabs(pixel));
    return std::isnan(pixel) ? KeyOfNaN<TKey> : BitCast<TKey>(pixel) < 0 ? -magnitude : magnitude;
  }
  else
  {
    return static_cast<TKey>(std::is_same_v<TPixel, std::uint32_t> ? pixel ^ 0x80000000U : pixel);
  }
}

/** Calls `visit` with the input and the output as their own type, which has keys of type TKey. */
template <typename TKey, typename TVisit>
__device__ __forceinline__ void
VisitPixels(const RankArguments & arguments, const TVisit & visit)
{
  VisitScalarType(arguments.type, [&](auto zero) {
    using Pixel = decltype(zero);
    if constexpr ((sizeof(Pixel) == 8) == (sizeof(TKey) == 8))
    {
      visit(static_cast<const Pixel *>(arguments.input), static_cast<Pixel *>(arguments.output));
    }
  });
}

template <typename TKey>
struct KeyRange
{
  TKey least;
  TKey greatest;
  /** The bits that any key has. */
  TKey used;

  __device__ __forceinline__ static KeyRange
  Merged(const KeyRange & a, const KeyRange & b)
  {
    return { Min(a.least, b.least), Max(a.greatest, b.greatest), a.used | b.used };
  }
};

/** Sorts a tile's cells by their keys, and equal ones by their numbers. Only the bits that tell keys apart take time.
 */
template <typename TKey, int VThreads>
class CellSorter
{
  static constexpr int Cells = VThreads * Items;
  /** A word holds a cell's number, and above it a stretch of its key. */
  static constexpr int      CellBits = RankTile::LargeBits;
  static constexpr int      StretchBits = 32 - CellBits;
  static constexpr unsigned CellMask = (1U << CellBits) - 1;
  using Range = KeyRange<TKey>;
  using Reduce = cub::BlockReduce<Range, VThreads>;
  using RadixSort = cub::BlockRadixSort<unsigned int, VThreads, Items, cub::NullType, RadixBits>;

public:
  struct Storage
  {
    union
    {
      typename Reduce::TempStorage    reduction;
      typename RadixSort::TempStorage sorting;
    };
    TKey  keys[Cells + Cells / WarpSize];
    Range range;
  };

  /** `keys[i]` is that of cell i x VThreads + threadIdx.x. `cells[i]` receives the cell of rank threadIdx.x x Items +
   * i. Returns the greatest key, once the storage is free again. */
  __device__ __forceinline__ static TKey
  Sort(Storage & storage, const TKey (&keys)[Items], unsigned int (&cells)[Items])
  {
    using Bits = std::make_unsigned_t<TKey>;
    const auto keyOf = [&](unsigned int cell) -> TKey & { return storage.keys[cell + cell / WarpSize]; };
    Range      own{ keys[0], keys[0], keys[0] };
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Items; ++i)
    {
      own = Range::Merged(own, { keys[i], keys[i], keys[i] });
      keyOf(i * VThreads + threadIdx.x) = keys[i];
      cells[i] = threadIdx.x * Items + i;
    }
    own = Reduce(storage.reduction).Reduce(own, [](const Range & a, const Range & b) { return Range::Merged(a, b); });
    if (threadIdx.x == 0)
    {
      storage.range = own;
    }
    __syncthreads();
    const Range range = storage.range;
    const auto  aboveLeast = [&](TKey key) { return static_cast<Bits>(key) - static_cast<Bits>(range.least); };
    const int   end = 64 - __clzll(aboveLeast(range.greatest));
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int bit = Max(__ffsll(range.used) - 1, 0); bit < end; bit += StretchBits)
    {
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int & cell : cells)
      {
        cell |= static_cast<unsigned int>(aboveLeast(keyOf(cell)) >> bit) << CellBits;
      }
      RadixSort(storage.sorting).Sort(cells, CellBits, CellBits + Min(end - bit, +StretchBits));
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int & cell : cells)
      {
        cell &= CellMask;
      }
      __syncthreads();
    }
    __syncthreads();
    return range.greatest;
  }
};

/** The place of the bit that has `rank` set bits below it. */
__device__ __forceinline__ int
PlaceOfBit(unsigned int word, int rank)
{
  int place = 0;
  ITK_CUDA_FEATURES_UNROLL
  for (int width = 16; width > 0; width /= 2)
  {
    place += __popc(word & ((1U << (place + width)) - 1)) <= rank ? width : 0;
  }
  return place;
}

/** The rows of bits over a tile's sorted cells, in shared memory. */
template <int VThreads>
class BoxTable
{
  static constexpr int Cells = VThreads * Items;
  static constexpr int Words = Cells / 32;
  static constexpr int Pitch = RankTile::Pitch(Cells);
  static constexpr int Run = RankTile::RunLength;
  static constexpr int Group = RankTile::WordsOfALoad;
  struct alignas(16) Load : Vec<unsigned int, Group>
  {};

public:
  /** All threads of the block build it, from the cells that CellSorter gave them. */
  __device__ __forceinline__
  BoxTable(const RankTile & tile, void * shared, const unsigned int (&cells)[Items])
    : m_Tile(tile)
    , m_Cells(static_cast<std::uint16_t *>(shared))
    , m_Words(reinterpret_cast<unsigned int *>(m_Cells + Cells))
  {
    for (int i = threadIdx.x; i < tile.FirstRow(3) * (Pitch / Group); i += VThreads)
    {
      reinterpret_cast<Load *>(m_Words)[i] = {};
    }
    __syncthreads();
    // At first a row marks only the cells at its own coordinate.
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Items; ++i)
    {
      const unsigned int rank = threadIdx.x * Items + i;
      CellOfRank(rank) = static_cast<std::uint16_t>(cells[i]);
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        atomicOr(Row(axis, tile.Coordinate(cells[i], axis)) + rank / 32, 1U << rank % 32);
      }
    }
    __syncthreads();
    if (threadIdx.x < Words)
    {
      Widen(0, threadIdx.x);
    }
    else
    {
      Widen(1, threadIdx.x - Words);
      Widen(2, threadIdx.x - Words);
    }
    __syncthreads();
  }

  /** For the boxes that start at (x, y[k], z), the cell that has `rank` of the box's cells before it. */
  [[nodiscard]] __device__ __forceinline__ Vec<unsigned int, Run>
                                           Select(int x, const Vec<int, Run> & y, int z, int rank) const
  {
    const auto inBox = [&](int k, int group) {
      const auto of = [&](unsigned int axis, int start) {
        return reinterpret_cast<const Load *>(Row(axis, start))[group];
      };
      const Load a = of(0, x);
      const Load b = of(1, y[k]);
      const Load c = of(2, z);
      return Vec<unsigned int, Group>{ a[0] & b[0] & c[0], a[1] & b[1] & c[1], a[2] & b[2] & c[2], a[3] & b[3] & c[3] };
    };
    // A count runs down to below zero. Until then, `found` holds it together with the next group.
    constexpr int GroupBits = 8;
    Vec<int, Run> left{ rank, rank, rank, rank };
    Vec<int, Run> found{ rank << GroupBits, rank << GroupBits, rank << GroupBits, rank << GroupBits };
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int group = 0; (left[0] & left[1] & left[2] & left[3]) >= 0; ++group)
    {
      ITK_CUDA_FEATURES_UNROLL
      for (int k = 0; k < Run; ++k)
      {
        const auto words = inBox(k, group);
        left[k] -= __popc(words[0]) + __popc(words[1]) + __popc(words[2]) + __popc(words[3]);
        found[k] = left[k] >= 0 ? (left[k] << GroupBits) + group + 1 : found[k];
      }
    }
    Vec<unsigned int, Run> cells;
    ITK_CUDA_FEATURES_UNROLL
    for (int k = 0; k < Run; ++k)
    {
      const int    group = found[k] & ((1 << GroupBits) - 1);
      const auto   words = inBox(k, group);
      int          before = found[k] >> GroupBits;
      int          index = 0;
      unsigned int word = words[0];
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 1; i < Group; ++i)
      {
        if (const int count = __popc(word); count <= before && index == i - 1)
        {
          before -= count;
          word = words[i];
          index = i;
        }
      }
      cells[k] = CellOfRank((group * Group + index) * 32 + PlaceOfBit(word, before));
    }
    return cells;
  }

private:
  [[nodiscard]] __device__ __forceinline__ unsigned int *
  Row(unsigned int axis, int coordinate) const
  {
    return m_Words + (m_Tile.FirstRow(axis) + coordinate) * Pitch;
  }

  [[nodiscard]] __device__ __forceinline__ std::uint16_t &
                                           CellOfRank(unsigned int rank) const
  {
    return m_Cells[rank % Items * VThreads + rank / Items];
  }

  /** Joins one word of each row with those of the later rows that its box spans. */
  __device__ __forceinline__ void
  Widen(unsigned int axis, int word) const
  {
    unsigned int * column = Row(axis, 0) + word;
    const int      reach = 2 * m_Tile.radius[axis];
    unsigned int   spanned = 0;
    for (int i = 0; i < reach; ++i)
    {
      spanned |= column[i * Pitch];
    }
    for (int i = 0; i < m_Tile.Outputs(axis); ++i)
    {
      const unsigned int leaving = column[i * Pitch];
      spanned |= column[(i + reach) * Pitch];
      column[i * Pitch] = spanned;
      spanned ^= leaving;
    }
  }

  const RankTile & m_Tile;
  std::uint16_t *  m_Cells;
  unsigned int *   m_Words;
};

template <typename TKey, int VThreads>
__global__ void
__launch_bounds__(VThreads, ResidentThreads / VThreads * 4 / sizeof(TKey)) RankKernel(const RankArguments arguments)
{
  using Sorter = CellSorter<TKey, VThreads>;
  constexpr int           Run = RankTile::RunLength;
  extern __shared__ uint4 shared[];
  const RankTile &        tile = arguments.tile;

  Vec<int, 3>  start;
  Vec<int, 3>  outputs;
  unsigned int rest = blockIdx.x;
  ITK_CUDA_FEATURES_UNROLL
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    const unsigned int tiles = DivideUp<unsigned int>(arguments.regionSize[axis], tile.Outputs(axis));
    start[axis] = static_cast<int>(axis == 2 ? rest : rest % tiles) * tile.Outputs(axis);
    outputs[axis] = Min(tile.Outputs(axis), arguments.regionSize[axis] - start[axis]);
    rest /= tiles;
  }
  const auto offsetOf = [&](unsigned int cell) {
    const auto nearest = [&](unsigned int axis) {
      const int first = arguments.regionStart[axis] + start[axis] - tile.radius[axis];
      return Clamp(first + tile.Coordinate(cell, axis), 0, arguments.inputSize[axis] - 1);
    };
    return nearest(0) + arguments.inputSize[0] * (nearest(1) + std::int64_t{ arguments.inputSize[1] } * nearest(2));
  };

  TKey keys[Items];
  VisitPixels<TKey>(arguments, [&](const auto * input, auto *) {
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Items; ++i)
    {
      keys[i] = KeyOf<TKey>(input[offsetOf(i * VThreads + threadIdx.x)]);
    }
  });
  unsigned int             cells[Items];
  const TKey               greatest = Sorter::Sort(*reinterpret_cast<typename Sorter::Storage *>(shared), keys, cells);
  const BoxTable<VThreads> table(tile, shared, cells);

  // Where the tile has a NaN, a second round finds each box's greatest value, which is NaN if the box has one.
  const int          last = (2 * tile.radius[0] + 1) * (2 * tile.radius[1] + 1) * (2 * tile.radius[2] + 1) - 1;
  const int          rounds = arguments.propagatesNaN && greatest == KeyOfNaN<TKey> ? 2 : 1;
  const unsigned int down = DivideUp(outputs[1], Run);
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (unsigned int run = threadIdx.x; run < outputs[0] * down * outputs[2]; run += VThreads)
  {
    const unsigned int line = run / outputs[0];
    const int          x = run - line * outputs[0];
    const int          z = line / down;
    Vec<int, Run>      y;
    ITK_CUDA_FEATURES_UNROLL
    for (int k = 0; k < Run; ++k)
    {
      // Pixels past the end repeat the last one.
      y[k] = Min<int>((line - z * down) * Run + k, outputs[1] - 1);
    }
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int round = 0; round < rounds; ++round)
    {
      const Vec<unsigned int, Run> chosen = table.Select(x, y, z, round == 0 ? last / 2 : last);
      VisitPixels<TKey>(arguments, [&](const auto * __restrict__ input, auto * __restrict__ output) {
        const Vec<int, 3> & size = arguments.regionSize;
        ITK_CUDA_FEATURES_UNROLL
        for (int k = 0; k < Run; ++k)
        {
          if (const auto value = input[offsetOf(chosen[k])]; round == 0 || value != value)
          {
            output[start[0] + x + size[0] * (start[1] + y[k] + std::int64_t{ size[1] } * (start[2] + z))] = value;
          }
        }
      });
    }
  }
}

template <typename TKey, int VBits>
void
Launch(const RankArguments & arguments, Stream stream)
{
  constexpr int      Threads = (1 << VBits) / Items;
  const std::int64_t tiles = arguments.tile.CountIn(Cast<std::int64_t>(arguments.regionSize));
  const int sharedBytes = Max<int>(arguments.tile.TableBytes(), sizeof(typename CellSorter<TKey, Threads>::Storage));
  LaunchKernel(RankKernel<TKey, Threads>, CheckedBlockCount(tiles), Threads, sharedBytes, stream, arguments);
}
} // namespace

std::optional<Job>
RankMedianJob(const Vec<int, 3> & radius, bool propagatesNaN, const Volume & input, const Volume & output)
{
  if (!ChooseRankTile(radius, output.box.size))
  {
    return std::nullopt;
  }
  Job job({ input }, { output });
  job.radius = Cast<std::int64_t>(radius);
  RequireShortAxes(input.box.size, job.radius);
  job.compute = [radius, propagatesNaN, type = input.pixel.type](const Piece & piece) {
    const RankArguments arguments{ ChooseRankTile(radius, piece.region.size).value(),
                                   piece.inputs[0],
                                   piece.outputs[0],
                                   type,
                                   Cast<int>(piece.inputBox.size),
                                   Cast<int>(piece.RegionInInputs().start),
                                   Cast<int>(piece.region.size),
                                   propagatesNaN };
    VisitReal(type == ScalarTypeOf<double>, [&](auto zero) {
      using Key = std::conditional_t<sizeof(zero) == 8, std::int64_t, std::int32_t>;
      const bool isLarge = arguments.tile.Cells() == 1 << RankTile::LargeBits;
      (isLarge ? Launch<Key, RankTile::LargeBits> : Launch<Key, RankTile::SmallBits>)(arguments, piece.stream);
    });
  };
  return Converting(job, input.pixel.type, input.pixel.type);
}
} // namespace itk::CudaFeatures::detail
