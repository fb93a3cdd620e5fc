// SPDX-License-Identifier: Apache-2.0
#include "core/masks/Loops.cuh"
#include "core/masks/Masks.h"
#include "core/masks/Neighbors.h"
#include "core/masks/RawPixels.h"
#include "core/morphology/Runs.h"

// An erosion is the complement of the complement's dilation, so one kernel does both.
namespace itk::CudaFeatures::detail
{
namespace
{
struct FramedWord
{
  MaskView source;
  Word     flip;

  ITK_CUDA_FEATURES_HOST_DEVICE Word
  operator()(int, const Place & place) const
  {
    return source(place) ^ flip;
  }
};

struct DilatedWord
{
  /** The frame holds the result's box and a margin of whole words around it, so no read needs a check. */
  Bits  frame;
  Point margin;
  /** This is what the launches before have found, or null. */
  const Word * earlier;
  Word         flip;
  RunTable     table;

  ITK_CUDA_FEATURES_HOST_DEVICE Word
  operator()(int word, const Place & place) const
  {
    const Word * own = frame.words + frame.WordOf(place.x + margin[0], place.y + margin[1], place.z + margin[2]);
    Word         result = earlier != nullptr ? earlier[word] ^ flip : 0;
    for (int g = 0, run = 0; g < table.groupCount; ++g)
    {
      const RunTable::Group group = table.groups[g];
      Word                  left = 0;
      Word                  middle = 0;
      Word                  right = 0;
      for (; run < group.end; ++run)
      {
        const Word * row = own + table.offsets[run];
        left |= row[-1];
        middle |= row[0];
        right |= row[1];
      }
      const bool canAdd = (left | middle | right) != 0 && result != AllBits;
      for (int dx = group.first; canAdd && dx <= group.last; ++dx)
      {
        result |= dx < 0 ? Straddling(left, middle, WordBits + dx) : Straddling(middle, right, dx);
      }
    }
    return result ^ flip;
  }
};

/** Dilates and erodes by one element. */
class BinaryElement
{
public:
  explicit BinaryElement(const StructuringElement & element)
    : m_Runs(RunsAlong(0, element))
    , m_Margin{ (element.radius[0] / WordBits + 1) * WordBits, element.radius[1], element.radius[2] }
  {}

  [[nodiscard]] Mask
  Apply(const Processor & processor, bool erodes, const Mask & mask, bool beyondIsInside, const Box & box) const
  {
    const Word   flip = erodes ? AllBits : 0;
    Mask         result = AllocateMask(processor, box);
    const Box    framed = Grown(box, m_Margin);
    const Mask   frame = MaskOfWords(processor, framed, FramedWord{ mask.SeenFrom(framed, beyondIsInside), flip });
    const Word * earlier = nullptr;
    for (const RunTable & table : Tabulate(ReadingsIn(frame.bits)))
    {
      SetWords(processor, result, DilatedWord{ frame.bits, Cast<int>(m_Margin), earlier, flip, table });
      earlier = result.bits.words;
    }
    return result;
  }

private:
  /** Mirrors the runs, and cuts them so that each reads one word and the two beside it. */
  [[nodiscard]] std::vector<Reading>
  ReadingsIn(const Rows & frame) const
  {
    std::vector<Reading> readings;
    for (const ElementRun & run : m_Runs)
    {
      const std::int64_t row = -(run.start[2] * frame.size[1] + run.start[1]) * frame.rowWords;
      const auto         last = static_cast<int>(-run.start[0]);
      for (int first = last - run.length + 1; first <= last; first = (first / WordBits + 1) * WordBits + 1)
      {
        const int word = first / WordBits;
        readings.push_back({ row + word, first - word * WordBits, Min(last - word * WordBits, WordBits) });
      }
    }
    return readings;
  }

  std::vector<ElementRun> m_Runs;
  Extent                  m_Margin;
};

template <typename T>
struct IsInterior : Neighbors<T>
{
  ITK_CUDA_FEATURES_HOST_DEVICE bool
  operator()(const Place & place, int bit) const
  {
    const T own = *this->input.At(place, bit);
    return !this->Any(place, bit, [own](T value, int, int, int) { return value != own; });
  }
};

PixelValue
LowestOf(ScalarType type)
{
  PixelValue lowest = 0;
  VisitStoredType(type, [&](auto zero) { lowest = std::numeric_limits<decltype(zero)>::lowest(); });
  return lowest;
}
} // namespace

void
Run(const Processor &                  processor,
    const BinaryMorphologyParameters & parameters,
    const Volume &                     input,
    const Volume &                     output)
{
  const BinaryElement element(parameters.element);
  const MaskValues &  values = parameters.values;
  const Extent &      radius = parameters.element.radius;
  const bool          erodesFirst =
    parameters.operation == BinaryOperation::Erode || parameters.operation == BinaryOperation::Open;
  const bool hasTwoSteps =
    parameters.operation == BinaryOperation::Open || parameters.operation == BinaryOperation::Close;
  const Extent reach = hasTwoSteps ? Extent{ 2 * radius[0], 2 * radius[1], 2 * radius[2] } : radius;

  RunInPieces(processor, input, output, reach, [&](const Processor & on, const auto & from, const Volume & to) {
    const Mask mask = FindValues(on, from[0], from[0].box, values.inside);
    if (!hasTwoSteps)
    {
      const Mask result = element.Apply(on, erodesFirst, mask, parameters.beyondIsInside.value_or(erodesFirst), to.box);
      Paint(on, { { result, values.foreground }, { mask, values.background } }, values, from[0], to);
      return;
    }
    const Box  between = !erodesFirst && parameters.safeBorder ? Grown(to.box, radius) : from[0].box;
    const Mask first = element.Apply(on, erodesFirst, mask, erodesFirst, between);
    const Mask second = element.Apply(on, !erodesFirst, first, !erodesFirst, to.box);
    if (erodesFirst)
    {
      // An element without its centre can lose pixels in the dilation. ITK gives those the type's lowest value.
      const PixelValue lost = values.keepsOtherValues ? LowestOf(to.pixel.type) : values.background;
      Paint(on, { { second, values.foreground }, { first, lost }, { mask, values.background } }, values, from[0], to);
    }
    else
    {
      Paint(on, { { second, values.foreground }, { mask, values.foreground } }, values, from[0], to);
    }
  });
}

void
Run(const Processor &               processor,
    const BinaryContourParameters & parameters,
    const Volume &                  input,
    const Volume &                  output)
{
  const MaskValues & values = parameters.values;
  RunInPieces(processor, input, output, { 1, 1, 1 }, [&](const Processor & on, const auto & from, const Volume & to) {
    const Mask mask = FindValues(on, from[0], from[0].box, values.inside);
    const Mask contour = FindContour(on, mask, parameters.fullyConnected);
    Paint(on, { { contour, values.foreground }, { mask, values.background } }, values, from[0], to);
  });
}

void
Run(const Processor & processor, const LabelContourParameters & parameters, const Volume & input, const Volume & output)
{
  RunInPieces(processor, input, output, { 1, 1, 1 }, [&](const Processor & on, const auto & from, const Volume & to) {
    const Volume & labels = from[0];
    VisitStoredType(labels.pixel.type, [&](auto zero) {
      using T = UnsignedUnlessReal<decltype(zero)>;
      const IsInterior<T> test{ { { labels, labels.box }, RowsOf(labels.box), parameters.fullyConnected } };
      const Mask          interior = MaskOfPixels(on, labels.box, test);
      Paint(on, { { interior, parameters.background } }, parameters.background, &labels, to);
    });
  });
}
} // namespace itk::CudaFeatures::detail
