// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/HistogramMatching.h"
#include "CudaImageFeatures/detail/FloatPair.h"
#include "core/execution/Arrays.h"
#include "core/execution/Reduction.cuh"
#include "core/histogram/Counting.cuh"
#include "core/histogram/Landmarks.h"

namespace itk::CudaFeatures::detail
{
namespace
{
/** A float counts the bins exactly up to here. */
constexpr std::size_t MostLevels = 1 << 24;
constexpr std::size_t MostMatchPoints = 1 << 16;

template <typename TInput>
struct SummaryReduction
{
  using InputType = TInput;
  using Total = Summary;
  static constexpr unsigned int Dimension = 2;
  static constexpr int          Radius = 0;

  template <typename TColumn>
  __device__ Summary
  operator()(const TColumn & column) const
  {
    using Real = WorkingType<TInput, float>;
    // Dividing by this power of 2 keeps the sum of a column finite.
    constexpr Real                                                     Length = Runs * RunLength;
    Extremes<Real>                                                     extremes;
    std::conditional_t<std::is_same_v<TInput, float>, FloatPair, Real> sum{};
    column.ForEach([&](const auto & at) {
      const Real value = at(0, 0);
      extremes.Include(value);
      sum = sum + value / Length;
    });
    return { { extremes.least, extremes.greatest }, Widened(sum) * Length };
  }

  static __device__ double
  Widened(const FloatPair & sum)
  {
    return std::isfinite(sum.high) ? double{ sum.high } + sum.low : sum.high;
  }

  static __device__ double
  Widened(double sum)
  {
    return sum;
  }
};

void
Summarize(const Executor & executor, const Volume & image, Summary * summary)
{
  // No neighbours are read, so the kernels for 2D serve for the rows of a volume too.
  Volume rows = image;
  rows.box = { {}, { image.box.size[0], image.box.size[1] * image.box.size[2], 1 } };
  VisitScalarType(image.pixel.type,
                  [&](auto zero) { Reduce(executor, SummaryReduction<decltype(zero)>{}, rows, rows.box, summary); });
}

/** Makes the histogram of an image, for its `landmarks` on the device and for `onHost`. Either may be null. */
void
Measure(const Executor &                    executor,
        const HistogramMatchingParameters & parameters,
        const Volume &                      image,
        const DeviceValues<double> *        landmarks,
        Histogram *                         onHost)
{
  const DeviceValues<Summary> summary(executor);
  const Binning               binning{ summary.Get(),
                         PixelCount(image.box.size),
                         image.pixel.type,
                         parameters.measurementType.value_or(image.pixel.type),
                         static_cast<int>(parameters.levels),
                         parameters.thresholdAtMean };
  Summarize(executor, image, summary.Get());
  VisitReal(NeedsDouble(binning.pixelType, binning.measurementType), [&](auto zero) {
    using Real = decltype(zero);
    const DeviceValues<Real>            edges(executor, binning.levels + 1);
    const DeviceValues<std::uint64_t>   counts(executor, binning.levels);
    const DeviceValues<BinFinder<Real>> finder(executor);
    edges.Fill(MakeEdge<Real>{ binning });
    finder.Fill(MakeBinFinder<Real>{ binning, edges.Get() });
    CountPixels(executor, Deferred<BinFinder<Real>>{ {}, finder.Get() }, image, binning.levels, counts.Get());
    if (landmarks != nullptr)
    {
      landmarks->Fill(
        MakeLandmark<Real>{ binning, edges.Get(), counts.Get(), static_cast<int>(parameters.matchPoints) });
    }
    if (onHost != nullptr)
    {
      const std::vector<Real> found = Downloaded(executor, edges.Get(), parameters.levels + 1);
      *onHost = { { found.begin(), found.end() }, Downloaded(executor, counts.Get(), parameters.levels) };
    }
  });
}

void
Validate(const HistogramMatchingParameters & parameters, const Volume & image, const char * name)
{
  ValidateComponents(image, 1, name);
  if (PixelCount(image.box.size) == 0)
  {
    throw Error(std::string("The ") + name + " has no pixels.");
  }
  const ScalarType measurement = parameters.measurementType.value_or(image.pixel.type);
  if (measurement != image.pixel.type && measurement != ScalarTypeOf<double> &&
      (measurement != ScalarTypeOf<float> || NeedsDouble(image.pixel.type)))
  {
    throw UnavailableError("The histogram's type is neither that of the pixels nor a real type that holds them.");
  }
}

void
Validate(const HistogramMatchingParameters & parameters)
{
  if (parameters.levels == 0)
  {
    throw Error("A histogram needs at least one level.");
  }
  if (parameters.levels > MostLevels || parameters.matchPoints > MostMatchPoints)
  {
    throw UnavailableError("There are more than " + std::to_string(MostLevels) + " levels or " +
                           std::to_string(MostMatchPoints) + " match points.");
  }
}
} // namespace

void
Run(const Executor &                    executor,
    const HistogramMatchingParameters & parameters,
    const Volume &                      source,
    const Volume &                      reference,
    const Volume &                      output,
    HistogramExchange *                 exchange)
{
  Validate(parameters);
  Validate(parameters, source, "source");
  ValidateComponents(output, 1, "output");
  const int                  count = static_cast<int>(parameters.matchPoints) + OtherLandmarks;
  const DeviceValues<double> ofReference(executor, count);
  if (reference.data != nullptr)
  {
    Validate(parameters, reference, "reference");
    WithWorkspace(executor, [&](const Workspace & workspace) {
      Measure(executor, parameters, workspace.Load(reference), &ofReference, exchange ? &exchange->reference : nullptr);
    });
  }
  else if (exchange != nullptr && exchange->referenceLandmarks.size() == static_cast<std::size_t>(count))
  {
    Upload(executor, exchange->referenceLandmarks, ofReference.Get());
  }
  else
  {
    throw Error("Histogram matching needs a reference image, or all of its landmarks.");
  }

  WithWorkspace(executor, [&](const Workspace & workspace) {
    const DeviceValues<double>     ofSource(executor, count);
    const DeviceValues<LinearPart> parts(executor, count);
    const Volume                   result = workspace.StandIn(output);
    const Volume                   loaded = workspace.Load(source);
    Measure(executor, parameters, loaded, &ofSource, exchange ? &exchange->source : nullptr);
    parts.Fill(MakePartBetweenLandmarks{ ofSource.Get(), ofReference.Get(), count });
    MapPiecewise(executor, parts.Get(), count, false, loaded, result);
    if (exchange != nullptr)
    {
      Measure(executor, parameters, result, nullptr, &exchange->output);
    }
    workspace.Store(result, output);
  });
}
} // namespace itk::CudaFeatures::detail
