// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_N4_h
#define CudaImageFeatures_N4_h

#include "CudaImageFeatures/BSplineLattice.h"

#include <optional>

namespace itk::CudaFeatures
{
inline constexpr unsigned int MostN4Bins = 4096;

/** The parameters of N4BiasFieldCorrectionImageFilter, with its defaults. Images have scalar pixels of any listed type.
 * The field is fitted to the pixels that count: the finite ones that the mask selects and whose confidence is positive.
 */
struct N4Parameters
{
  /** The number of iterations at each level. Each level doubles the spans of the spline. */
  std::vector<unsigned int> iterations{ 50 };
  /** Those of the first level. An axis of one pixel has none. */
  Vec<unsigned int, 3> controlPoints{ 4, 4, 4 };
  unsigned int         splineOrder = 3;
  unsigned int         histogramBins = 200;
  float                fullWidthAtHalfMaximum = 0.15F;
  float                wienerNoise = 0.01F;
  /** The mask selects the pixels of this value. With no label, it selects all that are not zero. */
  std::optional<double> maskLabel = std::nullopt;
  /** The field is fitted to this many pixels along each axis, evenly spread from the first to the last, and not to all.
   */
  std::optional<Extent> samples = std::nullopt;
  /** Departs from ITK: only positive pixels count, NaN in a mask is outside, the brightest is never rounded out of the
   * histogram, and the field has a geometric mean of 1 over the pixels that count. */
  bool physical = false;
  /** Whether only the pixels above Otsu's threshold count. It needs `physical`. */
  bool dropsBackground = false;
  /** Whether the histogram starts at the least pixel that is not above all before it, as in ITK 5.4. */
  bool skipsRisingMinimum = false;
};

namespace detail
{
/** All have one size, and all but the input and the output may be left out. */
struct N4Volumes
{
  Volume input;
  Volume mask;
  Volume confidence;
  Volume output;
  /** This gets what the input is divided by. */
  Volume field = {};
};

/** A correction in progress, for a caller that has a loop of its own or can wait. */
class CudaImageFeatures_EXPORT N4Iteration
{
public:
  /** Takes the device memory of all the levels. \throws OutOfMemoryError */
  N4Iteration(const Executor & executor, const N4Parameters & parameters, const N4Volumes & volumes);
  ~N4Iteration();
  N4Iteration(const N4Iteration &) = delete;
  N4Iteration &
  operator=(const N4Iteration &) = delete;

  /** Waits for the extremes of the logarithms that count, which ValidateN4Range takes. It comes before the first step.
   */
  [[nodiscard]] Vec<double, 2>
  GetRange() const;

  /** The first step adds to this lattice, and not to zeros. As in ITK, it still starts from the uncorrected image. */
  void
  BuildOn(const Volume & lattice);

  void
  Step();

  /** Goes on to the next level. */
  void
  Refine();

  /** Takes all the steps of all the levels. */
  void
  RunLevels();

  /** Waits for the last step, and returns ITK's measure of the change that it made. */
  [[nodiscard]] float
  MeasureChange();

  /** The control points of the field's logarithm, on the device. */
  [[nodiscard]] Volume
  GetLattice() const;

  /** Fills the output and the field. Nothing may follow this. */
  void
  Finish();

private:
  struct State;
  std::unique_ptr<State> m_State;
};

/** Throws unless these extremes of the pixels that count differ. With no such pixels, the first is the greater. */
CudaImageFeatures_EXPORT void
ValidateN4Range(const Vec<double, 2> & range);

/** ITK's deviation over the mean of the values that are not NaN, with the rounding errors of its sums. */
CudaImageFeatures_EXPORT float
VariationAsInITK(const float * values, std::size_t count);

inline void
Run(const Executor &     executor,
    const N4Parameters & parameters,
    const Volume &       input,
    const Volume &       mask,
    const Volume &       confidence,
    const Volume &       output,
    const Volume &       field = {})
{
  N4Iteration iteration(executor, parameters, { input, mask, confidence, output, field });
  iteration.RunLevels();
  iteration.Finish();
}
} // namespace detail

/** The images of LaunchN4, which all have `size`. Null leaves one out, except for the input and the output. */
template <typename TInput, typename TOutput = float, typename TMask = std::uint8_t>
struct N4Images
{
  Extent         size;
  const TInput * input;
  TOutput *      output;
  const TMask *  mask = nullptr;
  const float *  confidence = nullptr;
  /** This gets what the input is divided by. */
  float * field = nullptr;
};

/** A short form of ScratchBytes. Only a confidence image changes the scratch. */
inline std::size_t
N4ScratchBytes(const N4Parameters & parameters, const Extent & size, bool hasConfidence = false)
{
  const auto image = detail::MeasuredArgument(size, { ScalarTypeOf<float> });
  return detail::MeasureScratch([&](const auto & executor) {
    Run(executor, parameters, image, {}, hasConfidence ? image : detail::Volume{}, image);
  });
}

/** Queues every iteration on `stream`, over pixels that are on the current device. No output may overlap another image.
 * If no pixel counts, or all that count are equal, the field is 1.
 * \throws UnavailableError past a limit of the kernels, and Error for a bad argument or a CUDA failure. */
template <typename TInput, typename TOutput, typename TMask>
void
LaunchN4(const N4Parameters &                     parameters,
         const N4Images<TInput, TOutput, TMask> & images,
         const Scratch &                          scratch,
         Stream                                   stream = nullptr)
{
  const auto optional = [&images](auto * data, const char * name) {
    using View = ImageView<std::remove_pointer_t<decltype(data)>>;
    return data == nullptr ? detail::Volume{} : detail::DeviceArgument(View{ data, images.size }, name);
  };
  const auto input = detail::DeviceArgument<const TInput>({ images.input, images.size }, "input");
  const auto output = detail::DeviceArgument<TOutput>({ images.output, images.size }, "output");
  const auto mask = optional(images.mask, "mask");
  const auto confidence = optional(images.confidence, "confidence");
  const auto field = optional(images.field, "field");
  for (const auto & other : { input, mask, confidence })
  {
    detail::ValidateApart(other, output);
    detail::ValidateApart(other, field);
  }
  detail::ValidateApart(field, output);
  detail::RunOnStream(
    scratch, stream, [&](const auto & executor) { Run(executor, parameters, input, mask, confidence, output, field); });
}
} // namespace itk::CudaFeatures

#endif
