// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Conversion.h"
#include "core/registration/Contrast.h"
#include "core/registration/Passes.h"
#include "core/registration/PixelKernels.cuh"
#include "core/registration/SmoothingOperator.h"

#include <algorithm>

namespace itk::CudaFeatures::detail
{
namespace
{
using Tuning = RegistrationTuning;

template <typename TVisitor>
void
VisitTypesOf(const Volume & field, const TVisitor & visitor)
{
  VisitRealAndDimension(NeedsDouble(field.pixel.type), field.pixel.components, visitor);
}

template <typename TOperator>
__global__ void
__launch_bounds__(Tuning::SmoothingThreads) SmoothingKernel(const TOperator smooth, unsigned int blocksOfASlab)
{
  const int thread = blockIdx.x % blocksOfASlab * Tuning::SmoothingThreads + threadIdx.x;
  if (thread < smooth.ThreadsOfASlab())
  {
    smooth(thread, blockIdx.x / blocksOfASlab);
  }
}

template <typename TReal>
__global__ void
ContrastKernel(const TReal * pixels, std::int64_t count, TReal * contrast)
{
  __shared__ Vec<TReal, ContrastGroups> largestSteps;
  largestSteps[threadIdx.x] = LargestStepOfGroup(pixels, count, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0)
  {
    *contrast = ContrastOf(largestSteps);
  }
}

template <typename TReal, unsigned int VDimension, int VRadius = Tuning::MostFusedRadius>
void
LaunchSmoothing(const FieldSmoothing & smoothing, const Volume & field, const Volume & output, Stream stream)
{
  using Operator = SmoothingOperator<TReal, VDimension, VRadius>;
  if constexpr (VRadius > 1)
  {
    if (smoothing.front().size() < Operator::Taps)
    {
      return LaunchSmoothing<TReal, VDimension, VRadius - 1>(smoothing, field, output, stream);
    }
  }
  const Operator smooth(smoothing, field, output);
  const int      blocksOfASlab = DivideUp(smooth.ThreadsOfASlab(), Tuning::SmoothingThreads);
  LaunchKernel(SmoothingKernel<Operator>,
               CheckedBlockCount(std::int64_t{ blocksOfASlab } * smooth.Slabs()),
               Tuning::SmoothingThreads,
               0,
               stream,
               smooth,
               blocksOfASlab);
}
} // namespace

void
ScaleAndAdd(const Executor & executor, double scale, const Volume & scaled, const Volume & added, const Volume & output)
{
  VisitTypesOf(output, [&](auto zero, auto dimension) {
    using Real = decltype(zero);
    constexpr unsigned int                   Dimension = decltype(dimension)::value;
    const ScaledSumOperator<Real, Dimension> sum{ static_cast<Real>(scale),
                                                  VectorsOf<Real, Dimension>(scaled),
                                                  VectorsOf<Real, Dimension>(added),
                                                  VectorsOf<Real, Dimension>(output) };
    ForEachPixel<Dimension>(executor, sum, output.box.size);
  });
}

void
Clear(const Executor & executor, const Volume & volume)
{
  executor.Queue([&volume](Stream stream) {
    CheckStatus(cudaMemsetAsync(volume.data, 0, volume.Bytes(), stream), "cudaMemsetAsync");
  });
}

void
Compose(const Executor & executor,
        const Grid &     grid,
        const Volume &   first,
        const Volume &   second,
        const Volume &   output)
{
  VisitTypesOf(output, [&](auto zero, auto dimension) {
    using Real = decltype(zero);
    constexpr unsigned int                 Dimension = decltype(dimension)::value;
    const ComposeOperator<Real, Dimension> compose{
      VectorsOf<Real, Dimension>(first),
      SamplerOf<Real, Dimension, Dimension>(second),
      MapBetween<Real, Dimension>({ grid }, output.box, { grid }, output.box).perDisplacement,
      VectorsOf<Real, Dimension>(output)
    };
    ForEachPixel<Dimension>(executor, compose, output.box.size);
  });
}

void
Resample(const Executor &   executor,
         const PlacedGrid & fieldGrid,
         const Volume &     field,
         const PlacedGrid & outputGrid,
         const Volume &     output)
{
  VisitTypesOf(output, [&](auto zero, auto dimension) {
    using Real = decltype(zero);
    constexpr unsigned int                  Dimension = decltype(dimension)::value;
    const ResampleOperator<Real, Dimension> resample{ SamplerOf<Real, Dimension, Dimension>(field),
                                                      MapBetween<Real, Dimension>(
                                                        outputGrid, output.box, fieldGrid, field.box),
                                                      VectorsOf<Real, Dimension>(output) };
    ForEachPixel<Dimension>(executor, resample, output.box.size);
  });
}

void
WarpOnGrid(const Executor &       executor,
           const WarpParameters & parameters,
           const Volume &         input,
           const Volume &         field,
           const Volume &         output,
           ScalarType             storedType)
{
  VisitRealAndDimension(NeedsDouble(input.pixel.type), field.pixel.components, [&](auto zero, auto dimension) {
    using Real = decltype(zero);
    constexpr unsigned int Dimension = decltype(dimension)::value;
    const auto             whole = MakeWarpOperator<Real, Dimension>(parameters, input, field, output, storedType);
    Job                    job({ field }, { output });
    job.compute = [&](const Piece & piece) {
      auto warp = whole;
      warp.start = ToPixelIndex<Dimension>(piece.region.RelativeTo(output.box.start).start);
      warp.field = static_cast<const Vec<Real, Dimension> *>(piece.inputs[0]);
      warp.output = static_cast<Real *>(piece.outputs[0]);
      LaunchForEachPixel<Dimension>(warp, piece.region.size, piece.stream);
    };
    executor.Run(Converting(job, ScalarTypeOf<Real>, ScalarTypeOf<Real>));
  });
}

double
LongestSquaredLength(const Executor & executor, const Volume & field)
{
  double squaredLength = 0;
  VisitTypesOf(field, [&](auto zero, auto dimension) {
    using Real = decltype(zero);
    constexpr unsigned int Dimension = decltype(dimension)::value;
    using Operator = LongestVectorOperator<Real, Dimension>;
    const DeviceValues<typename Operator::Result> longest(executor);
    ReducePixels<Dimension>(executor, Operator{ VectorsOf<Real, Dimension>(field) }, field.box.size, longest.Get());
    const auto vector = Cast<double>(longest.Download().vector);
    squaredLength = Dot(vector, vector);
  });
  return squaredLength;
}

void
MeasureContrast(const Executor & executor, const Volume & image, const Volume & contrast)
{
  VisitReal(NeedsDouble(image.pixel.type), [&](auto zero) {
    using Real = decltype(zero);
    executor.Queue([&](Stream stream) {
      LaunchKernel(ContrastKernel<Real>,
                   1,
                   ContrastGroups,
                   0,
                   stream,
                   static_cast<const Real *>(image.data),
                   PixelCount(image.box.size),
                   static_cast<Real *>(contrast.data));
    });
  });
}

bool
IsShort(const FieldSmoothing & smoothing)
{
  const std::size_t length = smoothing.front().size();
  return length % 2 == 1 && length > 1 && length / 2 <= Tuning::MostFusedRadius &&
         std::all_of(smoothing.begin(), smoothing.end(), [length](const auto & taps) { return taps.size() == length; });
}

void
SmoothInOnePass(const Executor &       executor,
                const FieldSmoothing & smoothing,
                const Volume &         field,
                const Volume &         output)
{
  VisitTypesOf(field, [&](auto zero, auto dimension) {
    using Real = decltype(zero);
    constexpr unsigned int Dimension = decltype(dimension)::value;
    executor.Queue([&](Stream stream) { LaunchSmoothing<Real, Dimension>(smoothing, field, output, stream); });
  });
}

void
ApplyForce(const Executor &         executor,
           const DemonsParameters & parameters,
           const ForceVolumes &     volumes,
           double                   scale,
           DemonsSums *             sums)
{
  VisitTypesOf(volumes.field, [&](auto zero, auto dimension) {
    using Real = decltype(zero);
    constexpr unsigned int Dimension = decltype(dimension)::value;
    VisitFlag(parameters.kind == DemonsParameters::Kind::Classic, [&](auto isClassic) {
      VisitFlag(parameters.gradient == DemonsParameters::Gradient::MappedMoving, [&](auto mapsGradient) {
        using Operator = ForceOperator<Real, Dimension, decltype(isClassic)::value, decltype(mapsGradient)::value>;
        ReducePixels<Dimension>(executor, Operator(parameters, volumes, scale), volumes.field.box.size, sums);
      });
    });
  });
}
} // namespace itk::CudaFeatures::detail
