// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/RowKernel.cuh"

namespace itk::CudaFeatures::detail
{
namespace
{
struct FieldWriter
{
  static constexpr bool ReadsAnyType = true;

  template <typename TReal>
  __device__ __forceinline__ void
  operator()(const LinePass<TReal> & pass, const RowResults<TReal> & results) const
  {
    VisitScalarType(pass.destinationType, [&](auto zero) {
      results.template StoreComponents<1>(static_cast<decltype(zero) *>(pass.fields[0].destination),
                                          [&](const auto & field, int) { return AsStored(pass, field(0)); });
    });
  }
};
} // namespace

void
LaunchRowPass(const ScheduledPass & pass, const PassArguments & arguments, Precision precision)
{
  for (std::size_t i = 0; i < pass.fields.size(); ++i)
  {
    const auto [field, fieldArguments] = OneFieldOf(pass, arguments, i);
    if (precision == Precision::Float)
    {
      LaunchRows(MakeLinePass<float>(field, fieldArguments), FieldWriter{}, arguments.stream);
    }
    else
    {
      LaunchRows(MakeLinePass<double>(field, fieldArguments, precision), FieldWriter{}, arguments.stream);
    }
  }
}
} // namespace itk::CudaFeatures::detail
