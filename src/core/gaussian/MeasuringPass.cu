// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/RowKernel.cuh"

namespace itk::CudaFeatures::detail
{
namespace
{
template <unsigned int VDimension, bool VApproximate>
struct MeasuringWriter
{
  static constexpr bool ReadsAnyType = false;
  static constexpr int  Fields = TensorLength<VDimension>;

  MeasureEvaluator<VDimension, VApproximate> measure;
  FrameChange<float, Fields>                 toPhysical;
  ScaleStep                                  step;
  /** This is the step's initialBest, rounded on the host. */
  float initialBest;
  bool  hasOptionalOutputs;
  /** The sign of the trace of every Hessian whose measure is not zero. It is 0 where every pixel must be measured. */
  float signOfTrace;

  __device__ __forceinline__ void
  operator()(const LinePass<float> & pass, const RowResults<float> & results) const
  {
    VisitRealType(pass.destinationType, [&](auto zero) {
      using Output = decltype(zero);
      Output * const output = Opaque(static_cast<Output *>(pass.fields[0].destination) + results.origin);
      const auto     mayCount = [&](const auto & field, unsigned int element) {
        if (step.isFirst)
        {
          output[element] = 0;
        }
        return !HasWrongShape(Gathered<Fields>(field));
      };
      const auto keepBest = [&](const auto & field, unsigned int element) {
        // Every measure is a float, so a double output is compared as one.
        const float best = step.isFirst ? initialBest : static_cast<float>(output[element]);
        const auto  value = measure.template As<float>(toPhysical(Gathered<Fields>(field)));
        const bool  wins = (value > best) | (step.measure.propagatesNaN & std::isnan(value));
        if (wins | step.isFirst)
        {
          output[element] = wins ? value : InitialBest(zero);
          if (hasOptionalOutputs)
          {
            WriteOptionalOutputs(field, results.origin + element, wins, std::isnan(value) ? value : step.sigma);
          }
        }
      };
      if (signOfTrace == 0)
      {
        results.ForEach(keepBest);
      }
      else
      {
        results.ForEachChosen(mayCount, keepBest);
      }
    });
  }

  /** Where all eigenvalues but the smallest must have one sign, the trace has it too. In 3D it is also at least the
   * largest, whose square is a third of the squared norm or more. That rules out four in five Hessians of noise. */
  [[nodiscard]] __device__ __forceinline__ bool
  HasWrongShape(const Tensor<VDimension, float> & h) const
  {
    if constexpr (VDimension == 2)
    {
      return signOfTrace * (h[0] + h[2]) + NaNUnlessFinite(h) < -0x1p-10F * (std::fabs(h[0]) + std::fabs(h[1]));
    }
    else
    {
      const float trace = signOfTrace * (h[0] + h[3] + h[5]);
      const float norm = SquaredNorm({ h[0], h[3], h[5] }, { h[1], h[2], h[4] });
      return (3.01F * trace * std::fabs(trace) < norm) & (norm > 1e-30F) & (norm < HUGE_VALF);
    }
  }

  [[nodiscard]] __device__ __forceinline__ float
  InitialBest(float) const
  {
    return initialBest;
  }

  [[nodiscard]] __device__ __forceinline__ double
  InitialBest(double) const
  {
    return step.initialBest;
  }

  template <typename TField>
  __device__ __forceinline__ void
  WriteOptionalOutputs(const TField & field, std::int64_t element, bool wins, float scale) const
  {
    if (step.scales != nullptr)
    {
      step.scales[element] = wins ? scale : 0.0F;
    }
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int i = 0; i < Fields && step.hessians != nullptr; ++i)
    {
      VisitRealType(step.hessianType, [&](auto zero) {
        static_cast<decltype(zero) *>(step.hessians)[element * Fields + i] = wins ? field(i) : 0.0F;
      });
    }
  }
};

template <unsigned int VDimension, bool VApproximate>
void
Launch(const GaussianProgram & program,
       const ScheduledPass &   pass,
       const PassArguments &   arguments,
       const ScaleStep &       step)
{
  const auto toPhysical = TensorFrameChange<VDimension>(program.rotation);
  const bool hasOptionalOutputs = step.scales != nullptr || step.hessians != nullptr;
  // A measure of zero must leave nothing to record, and the frame must leave the trace as it is.
  const bool skipsZeros = step.measure.kind == HessianMeasure::Kind::Objectness && step.measure.objectDimension < 2 &&
                          step.initialBest == 0 && !(step.isFirst && hasOptionalOutputs) && !toPhysical.applies;
  const float                                     signOfObjects = step.measure.brightObject ? -1 : 1;
  const MeasuringWriter<VDimension, VApproximate> writer{ MeasureEvaluator<VDimension, VApproximate>(step.measure),
                                                          toPhysical,
                                                          step,
                                                          Narrowed(step.initialBest),
                                                          hasOptionalOutputs,
                                                          skipsZeros ? signOfObjects : 0 };
  LaunchRows(MakeLinePass<float>(pass, arguments), writer, arguments.stream);
}
} // namespace

void
LaunchMeasuringPass(const GaussianProgram & program,
                    const ScheduledPass &   pass,
                    const PassArguments &   arguments,
                    const ScaleStep &       step)
{
  const auto in2D = program.approximate ? Launch<2, true> : Launch<2, false>;
  const auto in3D = program.approximate ? Launch<3, true> : Launch<3, false>;
  (program.dimension == 2 ? in2D : in3D)(program, pass, arguments, step);
}
} // namespace itk::CudaFeatures::detail
