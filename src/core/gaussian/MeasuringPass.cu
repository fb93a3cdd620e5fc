// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Frame.h"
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

  __device__ __forceinline__ void
  operator()(const LinePass<float> & pass, const RowResults<float> & results) const
  {
    VisitRealType(pass.destinationType, [&](auto zero) {
      using Output = decltype(zero);
      Output * const output = Opaque(static_cast<Output *>(pass.fields[0].destination) + results.origin);
      results.ForEach([&](const auto & field, unsigned int element) {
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
      });
    });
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
  constexpr unsigned int           Fields = TensorLength<VDimension>;
  const FrameChange<float, Fields> toPhysical(Leading<Fields>(TensorFrame(program.rotation, VDimension)));
  const MeasuringWriter<VDimension, VApproximate> writer{ MeasureEvaluator<VDimension, VApproximate>(step.measure),
                                                          toPhysical,
                                                          step,
                                                          Narrowed(step.initialBest),
                                                          step.scales != nullptr || step.hessians != nullptr };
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
