// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Resample_h
#define CudaImageFeatures_Resample_h

#include "CudaImageFeatures/Transform.h"
#include "CudaImageFeatures/detail/Processor.h"

namespace itk::CudaFeatures
{
/** How a value is found between pixels. Each kind computes what ITK's interpolator of that name does. */
struct Interpolation
{
  enum class Kind
  {
    NearestNeighbor,
    Linear,
    /** It mirrors the image at its edge. */
    BSpline,
    WindowedSinc,
    Gaussian,
    /** The label whose pixels have the most linear weight, and of those the smallest. */
    LabelLinear,
    LabelGaussian
  };

  enum class Window
  {
    Cosine,
    Hamming,
    Welch,
    Lanczos,
    Blackman
  };

  /** No interpolation reads more pixels along an axis. */
  static constexpr int MostTaps = 32;

  Kind kind = Kind::Linear;

  /** That of a B-spline, from 0 to 5. */
  unsigned int splineOrder = 3;

  // A sinc reads `radius` pixels on each side.
  Window       window = Window::Lanczos;
  unsigned int radius = 3;
  /** Otherwise the pixels outside are 0. */
  bool repeatsEdge = true;
  /** Whether the weights are scaled to a sum of 1, so that a constant stays one. ITK's are not. */
  bool normalizes = false;

  // A Gaussian reads the pixels that reach within `alpha` times `sigma`, which is physical.
  Vec<double, 3> sigma{ 1, 1, 1 };
  double         alpha = 1;
};

/** As in ITK's ResampleImageFilter, the output at a point p is the input at transform(p).
 *
 * The two may have any types. Pixels may have several components, which are treated one by one and are not rotated.
 * Values are clamped to the output's type. */
struct ResampleParameters
{
  /** So many components may each have a padding of their own. */
  static constexpr std::size_t MostPaddings = 9;

  PlacedGrid     input;
  PlacedGrid     output = input;
  TransformChain transform = {};
  Interpolation  interpolation = {};
  /** The value for points more than half a pixel outside the input: one for all components, or one for each. */
  std::vector<double> padding = { 0 };
  /** Whether those points take the nearest pixel instead. */
  bool extrapolates = false;
  /** Whether an integer output takes the nearest value. ITK truncates. */
  bool rounds = false;
  /** Whether a real output is NaN where the transform is, and keeps infinities. ITK pads the first, and turns the
   * second into the largest float. */
  bool propagatesNaN = false;

  /** The whole image of which the output is a part, if it is one. Ties depend on the ends of its rows, as in ITK. */
  std::optional<Box> wholeOutput = std::nullopt;
  /** For a linear transform that rounds in another way than its steps do. It returns the input's continuous index for
   * an index of the output, is called on the host for both ends of each row, and decides ties. */
  std::function<Vec<double, 3>(const Extent &)> locate = nullptr;
};

namespace detail
{
/** An input or a field that does not fit on the device goes there in the parts that each piece of the output needs. */
CudaImageFeatures_EXPORT void
Run(const Executor & executor, const ResampleParameters & parameters, const Volume & input, const Volume & output);

// These two run the kernels' own code on the CPU, over volumes that are all on the host.

CudaImageFeatures_EXPORT void
RunOnHost(const ParallelLoop &       loop,
          const ResampleParameters & parameters,
          const Volume &             input,
          const Volume &             output);

CudaImageFeatures_EXPORT void
RunOnHost(const ParallelLoop & loop, const TransformFieldParameters & parameters, const Volume & output);
} // namespace detail

/** Queues a resampling on `stream`, over pixels that are on the current device. `output` may not overlap the input.
 * ScratchBytes(parameters, input, output) gives the size of `scratch`.
 * \throws UnavailableError past a limit of the kernels, and Error for a bad argument or a CUDA failure. */
template <typename TInput, typename TOutput>
void
LaunchResample(const ResampleParameters &      parameters,
               const ImageView<const TInput> & input,
               const ImageView<TOutput> &      output,
               const Scratch &                 scratch,
               Stream                          stream = nullptr)
{
  const auto from = detail::DeviceArgument(input, "input");
  const auto to = detail::DeviceArgument(output, "output");
  detail::ValidateApart(from, to);
  detail::RunOnStream(scratch, stream, [&](const auto & executor) { Run(executor, parameters, from, to); });
}
} // namespace itk::CudaFeatures

#endif
