// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/StructureTensor.h"
#include "CudaImageFeatures/detail/Exponents.h"
#include "core/execution/Extremes.cuh"
#include "core/gaussian/Stages.h"

// Each derivative along the grid is an image of its own. The smoothing's first pass multiplies them as it reads, and
// its last pass rotates the tensors as it writes.
namespace itk::CudaFeatures::detail
{
namespace
{
/** A power of two that keeps the products of the derivatives within a float. It is 1 unless they are extreme. */
struct MakeScale
{
  const Extremes<float> * derivatives;
  unsigned int            dimension;

  __device__ float
  operator()(int) const
  {
    const Extremes<float> all = derivatives[0] + derivatives[1] + derivatives[dimension - 1];
    const float           largest = std::fmax(-all.least, all.greatest);
    // Large gradients shrink only a little, since ordinary ones beside an outlier must not vanish.
    return largest > 0x1p60F ? 0x1p-24F : largest > 0 && largest < 0x1p-20F ? 0x1p64F : 1;
  }
};

constexpr int ScalingThreads = 256;
constexpr int MostScalingBlocks = 4096;

/** It has few blocks, so that the usual scale of 1 costs no more than a launch. */
template <typename TReal>
__global__ void
ScalingKernel(TReal * values, std::int64_t count, const float * scale, int power)
{
  if (*scale == 1)
  {
    return;
  }
  const auto factor = PowerOfTwo<TReal>(power * ExponentOf(*scale));
  for (std::int64_t i = blockIdx.x * ScalingThreads + threadIdx.x; i < count; i += gridDim.x * ScalingThreads)
  {
    values[i] *= factor;
  }
}

/** Multiplies a volume by a power of the scale, which is on the device. */
template <typename TReal>
Job
ScalingJob(const Volume & volume, const float * scale, int power)
{
  Job job({}, { volume });
  job.updatesOutputs = true;
  job.share = 0;
  job.compute = [scale, power, components = volume.pixel.components](const Piece & piece) {
    const std::int64_t count = PixelCount(piece.region.size) * components;
    const auto         blocks = Min<std::int64_t>(DivideUp<std::int64_t>(count, ScalingThreads), MostScalingBlocks);
    LaunchKernel(ScalingKernel<TReal>,
                 CheckedBlockCount(blocks),
                 ScalingThreads,
                 0,
                 piece.stream,
                 static_cast<TReal *>(piece.outputs[0]),
                 count,
                 scale,
                 power);
  };
  return job;
}

void
BringIntoRange(const Executor & executor, const std::vector<Volume> & derivatives, const DeviceValues<float> & scale)
{
  const auto                          dimension = static_cast<unsigned int>(derivatives.size());
  const DeviceValues<Extremes<float>> extremes(executor, dimension);
  for (unsigned int axis = 0; axis < dimension; ++axis)
  {
    FindExtremes<float>(executor, derivatives[axis], derivatives[axis].box, extremes.Get() + axis);
  }
  scale.Fill(MakeScale{ extremes.Get(), dimension });
  for (const Volume & derivative : derivatives)
  {
    executor.Run(ScalingJob<float>(derivative, scale.Get(), 1));
  }
}

/** Smooths the product of each two sources, from the last axis to x. */
Schedule
SmoothingOfProducts(const Grid & grid, double sigma)
{
  Schedule   schedule;
  const auto dimension = static_cast<int>(grid.dimension);
  for (unsigned int axis = grid.dimension; axis-- > 0;)
  {
    const Waves                 waves = WavesOf(RecursiveGaussian(grid, sigma, axis, 0).passes[0].fields[0].recursion);
    std::vector<ScheduledField> fields;
    for (int row = 0; row < dimension; ++row)
    {
      for (int column = row; column < dimension; ++column)
      {
        fields.push_back(schedule.passes.empty() ? ScheduledField{ row, NoAxis, waves, column }
                                                 : ScheduledField{ static_cast<int>(fields.size()), NoAxis, waves });
      }
    }
    schedule.leading.resize(fields.size());
    schedule.passes.push_back({ axis, fields });
  }
  return schedule;
}

void
StoreEachField(const ScheduledPass & pass, PassArguments arguments, const Piece & piece)
{
  arguments.destinations.data = piece.outputs;
  LaunchRowPass(pass, arguments, Precision::Float);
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
  gradient.approximate = parameters.approximate;
  const Schedule        smoothing = SmoothingOfProducts(grid, parameters.integrationSigma);
  const GaussianProgram rotation{ grid.dimension, {}, GaussianProgram::Combination::Tensor, {}, grid.direction };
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
    std::vector<Volume>       derivatives(grid.dimension);
    for (Volume & derivative : derivatives)
    {
      derivative = workspace.Temporary(output.box, PixelFormat{ ScalarTypeOf<float> });
    }
    Stages(gradient, input, derivatives[0]).RunBoth(Portion(executor, 0.3), { input }, derivatives, StoreEachField);
    if (scales)
    {
      BringIntoRange(executor, derivatives, scale);
    }
    Stages(rotation, smoothing, derivatives[0], tensors).RunBoth(Portion(executor, 0.7), derivatives, { tensors });
    if (scales)
    {
      executor.Run(ScalingJob<double>(tensors, scale.Get(), -2));
      workspace.Store(tensors, output);
    }
  });
}
} // namespace itk::CudaFeatures::detail
