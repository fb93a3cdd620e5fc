// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/masks/Loops.cuh"
#include "core/masks/Masks.h"
#include "core/masks/RawPixels.h"
#include "core/morphology/Runs.h"

#include <algorithm>

// Pixels first become unsigned keys, in their own order for a dilation and in reverse for an erosion. So one kernel,
// which finds the greatest key, serves every operation and all types of up to 32 bits. The keys have a frame of the
// boundary's value, so that no read needs a check.
namespace itk::CudaFeatures::detail
{
namespace
{
template <typename TRaw>
using KeyFor = std::conditional_t<sizeof(TRaw) == 8, std::uint64_t, std::uint32_t>;

/** Turns the bits of pixels into keys and back. NaN is the greatest key in either order. */
template <typename TKey>
struct Order
{
  using Real = std::conditional_t<sizeof(TKey) == 8, double, float>;
  static constexpr TKey Ones = ~TKey{};
  static constexpr TKey Sign = ~(Ones >> 1);

  bool isReal;
  TKey flip;

  static Order
  Of(ScalarType type, bool isReversed)
  {
    const TKey ones = Ones >> 8 * (sizeof(TKey) - SizeOf(type));
    Order      order{ IsRealType(type), isReversed ? ones : 0 };
    VisitStoredType(type, [&](auto zero) {
      using T = decltype(zero);
      order.flip ^= std::is_integral_v<T> && std::is_signed_v<T> ? ones ^ (ones >> 1) : 0;
    });
    return order;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TKey
  KeyOf(TKey raw) const
  {
    if (!isReal)
    {
      return raw ^ flip;
    }
    const bool isNaN = (raw & ~Sign) > BitCast<TKey>(static_cast<Real>(HUGE_VAL));
    return isNaN ? Ones : raw ^ ((raw & Sign) != 0 ? Ones : Sign) ^ flip;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TKey
  RawOf(TKey key) const
  {
    key ^= flip;
    return isReal ? key ^ ((key & Sign) != 0 ? Sign : Ones) : key;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TKey
  Difference(TKey a, TKey b) const
  {
    return isReal ? BitCast<TKey>(BitCast<Real>(a) - BitCast<Real>(b)) : a - b;
  }
};

template <typename TRaw>
struct FramedKeys
{
  using Key = KeyFor<TRaw>;

  Pixels<const TRaw> input;
  Rows               image;
  /** The frame starts here in the input. */
  Point      start;
  Order<Key> order;
  Key        boundary;

  /** The pixels of a word from `first` up to `end` lie in the image. */
  struct alignas(16) Stretch
  {
    std::int64_t offset;
    int          first;
    int          end;
  };

  ITK_CUDA_FEATURES_HOST_DEVICE Stretch
  Prepare(int, const Place & place) const
  {
    const int x = place.x + start[0];
    const int y = place.y + start[1];
    const int z = place.z + start[2];
    return { input.OffsetOf(x, y, z), -x, image.Holds(0, y, z) ? image.size[0] - x : -x };
  }

  ITK_CUDA_FEATURES_HOST_DEVICE Key
  operator()(const Stretch stretch, int bit) const
  {
    const bool isInside = bit >= stretch.first && bit < stretch.end;
    const Key  key = order.KeyOf(isInside ? input.data[stretch.offset + bit] : 0);
    return isInside ? key : boundary;
  }
};

/** Where a launch leaves its maxima: as keys for another launch, or as the output's pixels. */
template <typename TKey>
struct Destination
{
  void *      data;
  int         pixelBytes;
  Order<TKey> order;
  /** Whether each pixel is taken from the one that is there already. */
  bool subtracts;

  static Destination
  ForKeys(const Volume & keys)
  {
    return { keys.data, sizeof(TKey), {}, false };
  }

  template <typename TRaw>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  StoreAs(std::int64_t offset, TKey raw) const
  {
    TRaw & pixel = static_cast<TRaw *>(data)[offset];
    pixel = static_cast<TRaw>(subtracts ? order.Difference(pixel, raw) : raw);
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Store(std::int64_t offset, TKey key) const
  {
    const TKey raw = order.RawOf(key);
    pixelBytes == 1   ? StoreAs<std::uint8_t>(offset, raw)
    : pixelBytes == 2 ? StoreAs<std::uint16_t>(offset, raw)
                      : StoreAs<TKey>(offset, raw);
  }
};

/** A thread finds the greatest keys of a few pixels along y. Its warp lies along x. */
template <typename TKey>
struct GreatestKeys
{
  static constexpr int Height = MorphologyTuning::GreyPixelsOfAThread;
  static constexpr int Window = Height + MorphologyTuning::LongestGreyRun - 1;

  Pixels<const TKey> frame;
  Rows               rows;
  int                depth;
  /** This is what the launches before have found, or null. */
  const TKey *      earlier;
  Destination<TKey> destination;
  RunTable          table;

  [[nodiscard]] std::int64_t
  Threads() const
  {
    return std::int64_t{ WordBits } * rows.rowWords * DivideUp(rows.size[1], Height) * RoundUp(rows.size[2], depth);
  }

  /** Reads more rows than the runs cover, which costs less than the checks would. Those reach no result. */
  template <int VRows>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  Combine(const TKey * own, int run, int end, TKey * window) const
  {
    const auto row = static_cast<int>(frame.row);
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (; run < end; ++run)
    {
      const TKey * column = own + table.offsets[run];
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < VRows; ++i)
      {
        window[i] = Max(window[i], column[std::int64_t{ row } * i]);
      }
    }
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int index) const
  {
    const int warp = index / WordBits;
    const int bands = DivideUp(rows.size[1], int{ Height });
    const int band = warp / depth / rows.rowWords;
    const int x = warp / depth % rows.rowWords * WordBits + index % WordBits;
    const int y = band % bands * Height;
    const int z = band / bands * depth + warp % depth;
    if (!rows.Holds(x, y, z))
    {
      return;
    }
    const int    height = Min(rows.size[1] - y, int{ Height });
    const TKey * own = frame.At(x, y, z);
    TKey         greatest[Height]{};
    for (int g = 0, run = 0; g < table.groupCount; ++g)
    {
      const RunTable::Group group = table.groups[g];
      TKey                  window[Window]{};
      constexpr int         Half = (Height + Window) / 2;
      group.last == 0               ? Combine<Height>(own, run, group.end, window)
              : Height + group.last <= Half ? Combine<Half>(own, run, group.end, window)
                                            : Combine<Window>(own, run, group.end, window);
      run = group.end;
      for (int step = 0; step < group.last; ++step)
      {
        ITK_CUDA_FEATURES_UNROLL
        for (int i = 0; i + 1 < Window; ++i)
        {
          window[i] = Max(window[i], window[i + 1]);
        }
      }
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < Height; ++i)
      {
        greatest[i] = Max(greatest[i], window[i]);
      }
    }
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Height; ++i)
    {
      const std::int64_t offset = (std::int64_t{ z } * rows.size[1] + y + i) * rows.size[0] + x;
      if (i < height)
      {
        destination.Store(offset, earlier != nullptr ? Max(greatest[i], earlier[offset]) : greatest[i]);
      }
    }
  }
};

struct GreyPass
{
  Extent                  radius;
  std::vector<ElementRun> runs;
};

/** A box is the same as a line along each axis, one after the other. */
std::vector<GreyPass>
PassesOf(const StructuringElement & element)
{
  ValidateElement(element);
  std::vector<GreyPass> passes;
  if (std::find(element.contains.begin(), element.contains.end(), false) == element.contains.end())
  {
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      Extent radius{};
      radius[axis] = element.radius[axis];
      if (radius[axis] > 0)
      {
        passes.push_back({ radius, RunsAlong(1, StructuringElement::Box(radius)) });
      }
    }
  }
  return passes.empty() ? std::vector<GreyPass>{ { element.radius, RunsAlong(1, element) } } : passes;
}

std::vector<Reading>
ReadingsIn(const Extent & frame, const std::vector<ElementRun> & runs)
{
  std::vector<Reading> readings;
  for (const ElementRun & run : runs)
  {
    for (int done = 0; done < run.length; done += MorphologyTuning::LongestGreyRun)
    {
      readings.push_back({ (run.start[2] * frame[1] + run.start[1] + done) * frame[0] + run.start[0],
                           0,
                           Min(run.length - done, MorphologyTuning::LongestGreyRun) - 1 });
    }
  }
  return readings;
}

/** Fills `box`, which the keys hold with the pass's radius around it. */
template <typename TKey>
void
RunPass(const Processor &         processor,
        const GreyPass &          pass,
        const Volume &            keys,
        const Box &               box,
        const Destination<TKey> & destination)
{
  const std::vector<RunTable> tables = Tabulate(ReadingsIn(keys.box.size, pass.runs));
  // The number of tables does not depend on the box, so a piece needs no more scratch than was measured.
  const Volume partial = tables.size() > 1 ? Allocate(processor, box, keys.pixel) : Volume{};
  const Rows   rows = RowsOf(box);
  for (std::size_t i = 0; i < tables.size(); ++i)
  {
    const GreatestKeys<TKey> step{ { keys, box },
                                   rows,
                                   Min(rows.size[2], MorphologyTuning::GreySlicesOfABlock),
                                   i == 0 ? nullptr : static_cast<const TKey *>(partial.data),
                                   i + 1 == tables.size() ? destination : Destination<TKey>::ForKeys(partial),
                                   tables[i] };
    ForEach(processor, step.Threads(), step);
  }
}

/** The memory goes on for the rows that a thread may read beyond the last. */
template <typename TKey>
Volume
AllocateKeys(const Processor & processor, const Box & box)
{
  const Box all{ {}, { box.size[0], box.size[1] * box.size[2] + GreatestKeys<TKey>::Window, 1 } };
  Volume    keys = Allocate(processor, all, { StoredTypeOf<TKey> });
  keys.box = box;
  return keys;
}

template <typename TRaw>
void
FindExtremes(const Processor &                processor,
             const GreyMorphologyParameters & parameters,
             const std::vector<GreyPass> &    passes,
             bool                             findsLeast,
             const Volume &                   input,
             const Volume &                   output)
{
  using Key = KeyFor<TRaw>;
  const ScalarType type = input.pixel.type;
  const auto       order = Order<Key>::Of(type, findsLeast);
  const auto       keyOf = [&](const PixelValue & value) { return order.KeyOf(RawPixel<TRaw>(value, type)); };
  const Key        neutral = order.isReal ? keyOf(findsLeast ? HUGE_VAL : -HUGE_VAL) : 0;

  Volume keys = AllocateKeys<Key>(processor, Grown(output.box, parameters.element.radius));
  WritePixels<Key>(processor,
                   keys,
                   FramedKeys<TRaw>{ { input, input.box },
                                     RowsOf(input.box),
                                     Cast<int>(keys.box.RelativeTo(input.box.start).start),
                                     order,
                                     parameters.boundary ? keyOf(*parameters.boundary) : neutral });
  Volume spare = passes.size() > 1 ? AllocateKeys<Key>(processor, keys.box) : Volume{};
  for (std::size_t i = 0; i + 1 < passes.size(); ++i)
  {
    const Extent & radius = passes[i].radius;
    spare.box = Grown(keys.box, { -radius[0], -radius[1], -radius[2] });
    RunPass(processor, passes[i], keys, spare.box, Destination<Key>::ForKeys(spare));
    std::swap(keys, spare);
  }
  const bool subtracts = findsLeast && parameters.operation == GreyOperation::Gradient;
  RunPass(processor, passes.back(), keys, output.box, Destination<Key>{ output.data, sizeof(TRaw), order, subtracts });
}
} // namespace

void
Run(const Processor &                processor,
    const GreyMorphologyParameters & parameters,
    const Volume &                   input,
    const Volume &                   output)
{
  ValidateSameType(input, output);
  const std::vector<GreyPass> passes = PassesOf(parameters.element);
  const Extent &              reach = parameters.element.radius;
  RunInPieces(processor, input, output, reach, [&](const Processor & on, const auto & from, const Volume & to) {
    VisitRawType(to.pixel.type, [&](auto zero) {
      for (const bool findsLeast : { false, true })
      {
        if (parameters.operation != (findsLeast ? GreyOperation::Dilate : GreyOperation::Erode))
        {
          FindExtremes<decltype(zero)>(on, parameters, passes, findsLeast, from[0], to);
        }
      }
    });
  });
}
} // namespace itk::CudaFeatures::detail
