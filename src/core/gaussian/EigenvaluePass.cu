// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/gaussian/RowKernel.cuh"

namespace itk::CudaFeatures::detail
{
namespace
{
template <unsigned int VDimension>
struct EigenvalueWriter
{
  static constexpr bool ReadsAnyType = false;
  static constexpr int  Fields = TensorLength<VDimension>;

  FrameChange<float, Fields> toPhysical;
  bool                       byMagnitude;

  __device__ __forceinline__ void
  operator()(const LinePass<float> & pass, const RowResults<float> & results) const
  {
    VisitRealType(pass.destinationType, [&](auto zero) {
      using Output = decltype(zero);
      Output * const output = Opaque(static_cast<Output *>(pass.fields[0].destination) + results.origin * VDimension);
      results.ForEach([&](const auto & field, unsigned int element) {
        const auto  hessian = toPhysical(Gathered<Fields>(field));
        const int   exponent = CommonExponent(hessian);
        const auto  narrowed = Narrowed(hessian, exponent);
        const float scale = PowerOfTwo<float>(exponent) + NaNUnlessFinite(narrowed);
        const auto  values = Ascending(QuickEigenvalues<false>(narrowed), byMagnitude);
        Output *    pixel = Stepped(output, element, VDimension * sizeof(Output));
        ForEachBelow<VDimension>([&](int i) { pixel[i] = static_cast<Output>(values[i]) * scale; });
      });
    });
  }
};
} // namespace

void
LaunchEigenvaluePass(const GaussianProgram & program,
                     const ScheduledPass &   pass,
                     const PassArguments &   arguments,
                     bool                    byMagnitude)
{
  VisitDimension(program.dimension, [&](auto dimension) {
    constexpr unsigned int            Dimension = decltype(dimension)::value;
    const EigenvalueWriter<Dimension> writer{ TensorFrameChange<Dimension>(program.rotation), byMagnitude };
    LaunchRows(MakeLinePass<float>(pass, arguments), writer, arguments.stream);
  });
}
} // namespace itk::CudaFeatures::detail
