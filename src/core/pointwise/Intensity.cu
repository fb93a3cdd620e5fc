// SPDX-License-Identifier: Apache-2.0
#include "core/execution/Extremes.cuh"
#include "core/pointwise/IntensityOperators.h"
#include "core/pointwise/PlainIntensity.h"
#include "core/pointwise/Pointwise.cuh"

#include <optional>

namespace itk::CudaFeatures::detail
{
namespace
{
template <typename TReal>
struct MakeRescaleOperator
{
  /** Extremes of float, or of double where the input needs that. */
  const void * extremes;
  ScalarType   inputType;
  KeyedRange   range;
  bool         likeITK;

  __device__ RescaleOperator<TReal>
             operator()(int) const
  {
    RescaleOperator<TReal> rescale{ {}, {}, range };
    VisitScalarType(inputType, [&](auto zero) {
      using Input = decltype(zero);
      const auto & found = *static_cast<const Extremes<WorkingType<Input, float>> *>(extremes);
      rescale.findings =
        FindRescaling(static_cast<Input>(found.least), static_cast<Input>(found.greatest), range, likeITK);
    });
    return rescale;
  }
};

template <typename TReal>
struct CountingShiftScale : ShiftScaleOperator<TReal>
{
  /** Adds the counts with integer atomics, whose order does not show in the result. */
  __device__ void
  Finish() const
  {
    using WarpReduce = cub::WarpReduce<unsigned int>;
    __shared__ typename WarpReduce::TempStorage storage[PointwiseThreads / WarpSize];
    if (counts != nullptr && __any_sync(~0U, this->underflows + this->overflows > 0))
    {
      // A warp has fewer than 2^16 values, so one word holds both.
      const unsigned int both =
        WarpReduce(storage[threadIdx.x / WarpSize]).Sum(this->underflows << 16 | this->overflows);
      if (threadIdx.x % WarpSize == 0)
      {
        atomicAdd(&counts->underflows, both >> 16);
        atomicAdd(&counts->overflows, both & 0xffff);
      }
    }
  }

  SaturationCounts * counts;
};

struct NoSaturation
{
  __device__ SaturationCounts
  operator()(int) const
  {
    return {};
  }
};

void
ValidateOrder(double low, double high, const char * message)
{
  if (low > high)
  {
    throw Error(message);
  }
}

void
Rescale(const Executor &                   executor,
        const RescaleIntensityParameters & parameters,
        const Volume &                     input,
        const Volume &                     output,
        RescaleFindings *                  findings,
        bool                               likeITK)
{
  ValidateOrder(parameters.outputMinimum,
                parameters.outputMaximum,
                "Minimum output value cannot be greater than Maximum output value.");
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const DeviceValues<Extremes<double>> extremes(executor);
    const Volume                         source = workspace.Load(input);
    VisitScalarType(input.pixel.type, [&](auto zero) {
      using Input = decltype(zero);
      FindExtremes<Input>(
        executor, source, output.box, reinterpret_cast<Extremes<WorkingType<Input, float>> *>(extremes.Get()));
    });
    VisitReal(NeedsDouble(input.pixel.type, output.pixel.type), [&](auto zero) {
      using Operator = RescaleOperator<decltype(zero)>;
      const DeviceValues<Operator> rescale(executor);
      rescale.Fill(MakeRescaleOperator<decltype(zero)>{
        extremes.Get(), input.pixel.type, { parameters.outputMinimum, parameters.outputMaximum }, likeITK });
      executor.Run(PointwiseJob(Deferred<Operator>{ {}, rescale.Get() }, { source }, output));
      if (findings != nullptr)
      {
        *findings = rescale.Download().findings;
      }
    });
  });
}
} // namespace

void
Run(const Executor & executor, const SigmoidParameters & parameters, const Volume & input, const Volume & output)
{
  VisitReal(
    NeedsDouble(input.pixel.type, output.pixel.type) || !SigmoidOperator<float>::SuitsFloat(parameters),
    [&](auto zero) { executor.Run(PointwiseJob(SigmoidOperator<decltype(zero)>(parameters), { input }, output)); });
}

void
Run(const Executor &                     executor,
    const IntensityWindowingParameters & parameters,
    const Volume &                       input,
    const Volume &                       output)
{
  RunPointwise(executor, input, output, [&](auto zero) { return WindowingOperator<decltype(zero)>(parameters); });
}

void
Run(const Executor & executor, const ClampParameters & parameters, const Volume & input, const Volume & output)
{
  ValidateOrder(parameters.lowerBound, parameters.upperBound, "The lower bound is above the upper bound.");
  RunPointwise(executor, input, output, [&](auto zero) { return ClampOperator<decltype(zero)>(parameters); });
}

void
Run(const Executor &                  executor,
    const BinaryThresholdParameters & parameters,
    const Volume &                    input,
    const Volume &                    output)
{
  ValidateOrder(
    parameters.lowerThreshold, parameters.upperThreshold, "Lower threshold cannot be greater than upper threshold.");
  RunPointwise(executor, input, output, [&](auto zero) { return BinaryThresholdOperator<decltype(zero)>(parameters); });
}

void
Run(const Executor & executor, const VectorMagnitudeParameters &, const Volume & input, const Volume & output)
{
  ValidateComponents(output, 1, "output");
  RunPointwise(executor, input, output, [&](auto zero) {
    return VectorMagnitudeOperator<decltype(zero)>{ {}, input.pixel.components };
  });
}

void
Run(const Executor &                   executor,
    const RescaleIntensityParameters & parameters,
    const Volume &                     input,
    const Volume &                     output,
    RescaleFindings *                  findings)
{
  Rescale(executor, parameters, input, output, findings, true);
}

void
Run(const Executor & executor, const PlainRescaleParameters & parameters, const Volume & input, const Volume & output)
{
  Rescale(executor, parameters.range, input, output, nullptr, false);
}

void
Run(const Executor &                  executor,
    const PlainShiftScaleParameters & parameters,
    const Volume &                    input,
    const Volume &                    output)
{
  RunPointwise(executor, input, output, [&](auto zero) {
    return CountingShiftScale<decltype(zero)>{ { {}, parameters.map, { -HUGE_VAL, HUGE_VAL } }, nullptr };
  });
}

void
Run(const Executor &             executor,
    const ShiftScaleParameters & parameters,
    const Volume &               input,
    const Volume &               output,
    SaturationCounts *           counts)
{
  const KeyedRange                              range{ RangeOf(output.pixel.type)[0], RangeOf(output.pixel.type)[1] };
  std::optional<DeviceValues<SaturationCounts>> onDevice;
  if (counts != nullptr)
  {
    onDevice.emplace(executor).Fill(NoSaturation{});
  }
  RunPointwise(executor, input, output, [&](auto zero) {
    return CountingShiftScale<decltype(zero)>{ { {}, parameters, range }, onDevice ? onDevice->Get() : nullptr };
  });
  if (counts != nullptr)
  {
    *counts = onDevice->Download();
  }
}
} // namespace itk::CudaFeatures::detail
