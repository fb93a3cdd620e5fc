// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Intensity.h"
#include "CudaImageFeatures/RecursiveGaussian.h"
#include "CudaImageFeatures/Sharpening.h"
#include "CudaImageFeatures/Stencil.cuh"
#include "CudaImageFeatures/detail/FloatPair.h"
#include "CudaImageFeatures/detail/StencilJob.h"
#include "core/execution/Extremes.cuh"
#include "core/pointwise/Pointwise.cuh"
#include "core/stencil/ShearedLaplacian.h"

namespace itk::CudaFeatures::detail
{
namespace
{
template <typename TReal>
struct UnsharpOperator : PointwiseOperator<TReal>
{
  static constexpr int Inputs = 2;

  __device__ TReal
  operator()(TReal value, TReal smoothed) const
  {
    const TReal detail = value - smoothed;
    const TReal within = propagatesNaN ? 0 * detail : 0;
    const TReal excess = detail > threshold ? detail - threshold : -detail > threshold ? detail + threshold : within;
    return Clamp(value + RoundedProduct(excess, amount), lowest, highest);
  }

  TReal amount;
  TReal threshold;
  TReal lowest;
  TReal highest;
  bool  propagatesNaN;
};

template <typename TReal, unsigned int VDimension>
struct ScaledLaplacian
{
  template <typename TNeighborhood>
  __device__ __forceinline__ TReal
  operator()(const TNeighborhood & at) const
  {
    TReal sum = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      sum += weights[axis] * SecondDifference(at.Along(axis, -1), at(0, 0), at.Along(axis, 1));
    }
    return sum;
  }

  Vec<TReal, VDimension> weights;
};

template <typename TReal>
struct Ranges
{
  Extremes<TReal> input;
  Extremes<TReal> laplacian;

  friend __device__ Ranges
  operator+(const Ranges & a, const Ranges & b)
  {
    return { a.input + b.input, a.laplacian + b.laplacian };
  }

  /** The factor that gives the Laplacian the input's range. It is NaN where that range is infinite. */
  [[nodiscard]] __device__ TReal
  Gain() const
  {
    const auto width = [](const Extremes<TReal> & range) { return double{ range.greatest } - range.least; };
    return static_cast<TReal>((width(laplacian) == 0 ? 0 : width(input) / width(laplacian)) + 0 * width(input));
  }
};

template <typename TReal, unsigned int VDimension>
struct RangesReduction
{
  using InputType = TReal;
  using Total = Ranges<TReal>;
  static constexpr unsigned int Dimension = VDimension;
  static constexpr int          Radius = 1;

  template <typename TColumn>
  __device__ Total
  operator()(const TColumn & column) const
  {
    Total total;
    bool  hasNaN = false;
    column.ForEach([&](const auto & at) {
      total.input.Include(at(0, 0));
      const TReal curvature = laplacian(at);
      total.laplacian.Include(curvature);
      // Testing the pixel itself makes the whole filter 7% slower on an H100.
      hasNaN |= std::isnan(curvature);
    });
    if (hasNaN && propagatesNaN)
    {
      total.input.Include(static_cast<TReal>(HUGE_VAL));
    }
    return total;
  }

  ScaledLaplacian<TReal, VDimension> laplacian;
  bool                               propagatesNaN;
};

/** ITK also restores the mean. With zero flux at the edges the Laplacian's own is 0, so that only undoes its shifts. */
template <typename TReal, unsigned int VDimension>
struct SharpeningOperator : StencilOperator<TReal, TReal, VDimension>
{
  template <typename TNeighborhood>
  __device__ __forceinline__ TReal
  operator()(const TNeighborhood & at) const
  {
    return Clamp(at(0, 0) - gain * laplacian(at), range.least, range.greatest);
  }

  ScaledLaplacian<TReal, VDimension> laplacian;
  TReal                              gain;
  Extremes<TReal>                    range;
};

template <typename TReal, unsigned int VDimension>
struct MakeSharpeningOperator
{
  ScaledLaplacian<TReal, VDimension> laplacian;
  const Ranges<TReal> *              ranges;

  __device__ SharpeningOperator<TReal, VDimension>
             operator()(int) const
  {
    return { {}, laplacian, ranges->Gain(), ranges->input };
  }
};

/** Sharpens as SharpeningOperator does, with a Laplacian that has been stored. */
template <typename TReal>
struct SubtractionOperator : PointwiseOperator<TReal>
{
  static constexpr int Inputs = 2;

  __device__ TReal
  operator()(TReal value, TReal laplacian) const
  {
    return Clamp(value - gain * laplacian, range.least, range.greatest);
  }

  TReal           gain;
  Extremes<TReal> range;
};

template <typename TReal>
struct MakeSubtractionOperator
{
  const Ranges<TReal> * ranges;

  __device__ SubtractionOperator<TReal>
             operator()(int) const
  {
    return { {}, ranges->Gain(), ranges->input };
  }
};

template <typename TReal, unsigned int VDimension>
void
Sharpen(const Workspace &                     workspace,
        const LaplacianSharpeningParameters & parameters,
        const Volume &                        input,
        const Volume &                        output)
{
  const Portion                     half(workspace.executor, 0.5);
  const DeviceValues<Ranges<TReal>> ranges(half);
  const bool                        converts = input.pixel.type != ScalarTypeOf<TReal>;
  const Volume                      source =
    converts ? workspace.Temporary(input.box, PixelFormat{ ScalarTypeOf<TReal> }) : workspace.Load(input);
  if (converts)
  {
    Run(half, CastParameters{}, input, source);
  }
  // The gain undoes any common factor, so the spacing is relative, which keeps the weights within a float.
  Grid                               grid = parameters.grid;
  ScaledLaplacian<TReal, VDimension> laplacian{};
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    grid.spacing[axis] /= parameters.grid.spacing[0];
    laplacian.weights[axis] = static_cast<TReal>(std::pow(grid.spacing[axis], -2));
  }
  Reduce(
    half, RangesReduction<TReal, VDimension>{ laplacian, parameters.propagatesNaN }, source, source.box, ranges.Get());
  if (!parameters.isSheared)
  {
    using Operator = SharpeningOperator<TReal, VDimension>;
    const DeviceValues<Operator> sharpening(half);
    sharpening.Fill(MakeSharpeningOperator<TReal, VDimension>{ laplacian, ranges.Get() });
    Run(half, Deferred<Operator>{ {}, sharpening.Get() }, source, output);
    return;
  }
  // A reduction sees no diagonal neighbours, so this Laplacian is stored, and its range replaces the one above.
  using Operator = SubtractionOperator<TReal>;
  const Portion                quarter(half, 0.5);
  const DeviceValues<Operator> subtraction(quarter);
  const Volume                 stored = workspace.Temporary(source.box, source.pixel);
  Run(quarter, ShearedLaplacianParameters{ grid }, source, stored);
  FindExtremes<TReal>(quarter, stored, stored.box, &ranges.Get()->laplacian);
  subtraction.Fill(MakeSubtractionOperator<TReal>{ ranges.Get() });
  quarter.Run(PointwiseJob(Deferred<Operator>{ {}, subtraction.Get() }, { source, stored }, output));
}
} // namespace

void
Run(const Executor & executor, const UnsharpMaskParameters & parameters, const Volume & input, const Volume & output)
{
  ValidateScalars(input, output);
  if (parameters.threshold < 0)
  {
    throw Error("Threshold must be non-negative.");
  }
  Vec<double, 2> range{ -HUGE_VAL, HUGE_VAL };
  if (parameters.clamp)
  {
    range = RangeOf(output.pixel.type);
  }
  const GaussianProgram smoothing = SmoothingAlongSomeAxes(parameters.grid, parameters.sigma);
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const Volume smoothed = workspace.Temporary(input.box, PixelFormat{ ScalarTypeOf<float> });
    const Volume source = workspace.Load(input);
    Run(Portion(executor, 0.7), smoothing, source, smoothed);
    VisitReal(NeedsDouble(input.pixel.type, output.pixel.type), [&](auto zero) {
      using Real = decltype(zero);
      const Vec<Real, 4> values =
        Cast<Real>(Vec<double, 4>{ parameters.amount, parameters.threshold, range[0], range[1] });
      Portion(executor, 0.3)
        .Run(PointwiseJob(
          UnsharpOperator<Real>{ {}, values[0], values[1], values[2], values[3], parameters.propagatesNaN },
          { source, smoothed },
          output));
    });
  });
}

void
Run(const Executor &                      executor,
    const LaplacianSharpeningParameters & parameters,
    const Volume &                        input,
    const Volume &                        output)
{
  ValidateGrid(parameters.grid, input);
  ValidateScalars(input, output);
  WithWorkspace(executor, [&](const Workspace & workspace) {
    VisitRealAndDimension(
      NeedsDouble(input.pixel.type, output.pixel.type), parameters.grid.dimension, [&](auto zero, auto dimension) {
        Sharpen<decltype(zero), decltype(dimension)::value>(workspace, parameters, input, output);
      });
  });
}
} // namespace itk::CudaFeatures::detail
