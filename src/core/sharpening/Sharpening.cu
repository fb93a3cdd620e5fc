// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Intensity.h"
#include "CudaImageFeatures/RecursiveGaussian.h"
#include "CudaImageFeatures/Sharpening.h"
#include "CudaImageFeatures/Stencil.cuh"
#include "CudaImageFeatures/detail/FloatPair.h"
#include "CudaImageFeatures/detail/StencilJob.h"
#include "core/execution/Extremes.h"
#include "core/execution/Reduction.cuh"
#include "core/pointwise/Pointwise.cuh"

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
    const TReal excess = detail > threshold ? detail - threshold : -detail > threshold ? detail + threshold : 0;
    return Clamp(value + RoundedProduct(excess, amount), lowest, highest);
  }

  TReal amount;
  TReal threshold;
  TReal lowest;
  TReal highest;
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
    column.ForEach([&](const auto & at) {
      total.input.Include(at(0, 0));
      total.laplacian.Include(laplacian(at));
    });
    return total;
  }

  ScaledLaplacian<TReal, VDimension> laplacian;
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
    const auto   width = [](const Extremes<TReal> & range) { return double{ range.greatest } - range.least; };
    const double gain = width(ranges->laplacian) == 0 ? 0 : width(ranges->input) / width(ranges->laplacian);
    return { {}, laplacian, static_cast<TReal>(gain), ranges->input };
  }
};

template <typename TReal, unsigned int VDimension>
void
Sharpen(const Workspace & workspace, const Grid & grid, const Volume & input, const Volume & output)
{
  using Operator = SharpeningOperator<TReal, VDimension>;
  const Portion                     half(workspace.executor, 0.5);
  const DeviceValues<Ranges<TReal>> ranges(half);
  const DeviceValues<Operator>      sharpening(half);
  const bool                        converts = input.pixel.type != ScalarTypeOf<TReal>;
  const Volume                      source =
    converts ? workspace.Temporary(input.box, PixelFormat{ ScalarTypeOf<TReal> }) : workspace.Load(input);
  if (converts)
  {
    Run(half, CastParameters{}, input, source);
  }
  // The gain undoes any common factor, so the weights are relative, which keeps them within a float.
  ScaledLaplacian<TReal, VDimension> laplacian{};
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    laplacian.weights[axis] = static_cast<TReal>(std::pow(grid.spacing[0] / grid.spacing[axis], 2));
  }
  Reduce(half, RangesReduction<TReal, VDimension>{ laplacian }, source, source.box, ranges.Get());
  sharpening.Fill(MakeSharpeningOperator<TReal, VDimension>{ laplacian, ranges.Get() });
  half.Run(StencilJob(Deferred<Operator>{ {}, sharpening.Get() }, source, output));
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
  const GaussianProgram smoothing = SmoothingRecursiveGaussian(parameters.grid, parameters.sigma);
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
          UnsharpOperator<Real>{ {}, values[0], values[1], values[2], values[3] }, { source, smoothed }, output));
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
        Sharpen<decltype(zero), decltype(dimension)::value>(workspace, parameters.grid, input, output);
      });
  });
}
} // namespace itk::CudaFeatures::detail
