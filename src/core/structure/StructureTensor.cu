// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/RecursiveGaussian.h"
#include "CudaImageFeatures/StructureTensor.h"
#include "CudaImageFeatures/detail/Exponents.h"
#include "core/execution/Extremes.cuh"
#include "core/pointwise/Pointwise.cuh"

namespace itk::CudaFeatures::detail
{
namespace
{
template <int VDimension>
struct OuterProductOperator : PointwiseOperator<float>
{
  static constexpr int Inputs = 0;

  template <typename T>
  __device__ float
  operator()(const T * gradients, std::int64_t index) const
  {
    constexpr int Length = VDimension * (VDimension + 1) / 2;
    const T *     gradient = gradients + index / Length * VDimension;
    const auto    element = static_cast<int>(index % Length);
    const int     row = element < VDimension ? 0 : element < Length - 1 ? 1 : VDimension - 1;
    const float   factor = scale != nullptr ? *scale : 1;
    return (factor * static_cast<float>(gradient[row])) *
           (factor * static_cast<float>(gradient[element - row * VDimension + row * (row + 1) / 2]));
  }

  /** The gradients' factor, on the device. Null stands for 1. */
  const float * scale;
};

/** A power of two that keeps the products of the gradients within a float. It is 1 unless they are extreme. */
struct MakeScale
{
  const Extremes<float> * gradients;

  __device__ float
  operator()(int) const
  {
    const float largest = std::fmax(-gradients->least, gradients->greatest);
    // Large gradients shrink only a little, since ordinary ones beside an outlier must not vanish.
    return largest > 0x1p60F ? 0x1p-24F : largest > 0 && largest < 0x1p-20F ? 0x1p64F : 1;
  }
};

constexpr int UnscalingThreads = 256;
constexpr int MostUnscalingBlocks = 4096;

/** It has few blocks, so that the usual scale of 1 costs no more than a launch. */
__global__ void
UnscalingKernel(double * tensors, std::int64_t count, const float * scale)
{
  if (*scale == 1)
  {
    return;
  }
  const double factor = PowerOfTwo<double>(-2 * ExponentOf(*scale));
  for (std::int64_t i = blockIdx.x * UnscalingThreads + threadIdx.x; i < count; i += gridDim.x * UnscalingThreads)
  {
    tensors[i] *= factor;
  }
}

Job
UnscalingJob(const Volume & tensors, const float * scale)
{
  Job job({}, { tensors });
  job.updatesOutputs = true;
  job.share = 0;
  job.compute = [scale, components = tensors.pixel.components](const Piece & piece) {
    const std::int64_t count = PixelCount(piece.region.size) * components;
    const auto         blocks = Min<std::int64_t>(DivideUp<std::int64_t>(count, UnscalingThreads), MostUnscalingBlocks);
    LaunchKernel(UnscalingKernel,
                 CheckedBlockCount(blocks),
                 UnscalingThreads,
                 0,
                 piece.stream,
                 static_cast<double *>(piece.outputs[0]),
                 count,
                 scale);
  };
  return job;
}
} // namespace

void
Run(const Executor &                  executor,
    const StructureTensorParameters & parameters,
    const Volume &                    input,
    const Volume &                    output)
{
  const Grid &    grid = parameters.grid;
  GaussianProgram gradient =
    GradientRecursiveGaussian(grid, Vec<double, 3>::Filled(parameters.gradientSigma), parameters.normalizeAcrossScale);
  GaussianProgram smoothing = SmoothingRecursiveGaussian(grid, Vec<double, 3>::Filled(parameters.integrationSigma));
  gradient.approximate = smoothing.approximate = parameters.approximate;
  ValidateComponents(input, 1, "input");
  ValidateComponents(output, OutputComponents(parameters, 1), "output");
  if (!IsRealType(output.pixel.type))
  {
    throw Error("A structure tensor needs an output of float or double.");
  }
  // A double holds tensors that the floats in between do not.
  const bool scales = output.pixel.type == ScalarTypeOf<double>;
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const DeviceValues<float> scale(executor);
    const Volume              tensors = scales ? workspace.StandIn(output) : output;
    const Volume              products =
      workspace.Temporary(output.box, PixelFormat{ ScalarTypeOf<float>, output.pixel.components });
    {
      const Volume gradients =
        workspace.Temporary(output.box, PixelFormat{ ScalarTypeOf<float>, static_cast<int>(grid.dimension) });
      Run(Portion(executor, 0.3), gradient, input, gradients);
      if (scales)
      {
        const DeviceValues<Extremes<float>> extremes(executor);
        FindExtremes<float>(executor, gradients, gradients.box, extremes.Get());
        scale.Fill(MakeScale{ extremes.Get() });
      }
      VisitDimension(grid.dimension, [&](auto dimension) {
        const OuterProductOperator<decltype(dimension)::value> product{ {}, scales ? scale.Get() : nullptr };
        Portion(executor, 0.1).Run(PointwiseJob(product, { gradients }, products));
      });
    }
    Run(Portion(executor, 0.6), smoothing, products, tensors);
    if (scales)
    {
      executor.Run(UnscalingJob(tensors, scale.Get()));
      workspace.Store(tensors, output);
    }
  });
}
} // namespace itk::CudaFeatures::detail
