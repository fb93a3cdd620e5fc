// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/RowKernel.cuh"

namespace itk::CudaFeatures::detail
{
namespace
{
using Combination = GaussianProgram::Combination;

/** One kernel serves every combination, since they differ only in what follows the filtering. */
struct CombiningWriter
{
  static constexpr bool ReadsAnyType = false;

  Combination      combination;
  unsigned int     dimension;
  Matrix<float, 3> rotation;

  __device__ __forceinline__ void
  operator()(const LinePass<float> & pass, const RowResults<float> & results) const
  {
    if (dimension == 2)
    {
      Write<2>(results, pass.fields[0].destination, pass.destinationType);
    }
    else
    {
      Write<3>(results, pass.fields[0].destination, pass.destinationType);
    }
  }

  template <unsigned int VDimension>
  __device__ __forceinline__ void
  Write(const RowResults<float> & results, void * destination, ScalarType type) const
  {
    if (combination == Combination::Tensor)
    {
      VisitRealType(type, [&](auto zero) {
        results.StoreComponents<TensorLength<VDimension>>(
          static_cast<decltype(zero) *>(destination),
          [](const auto & field, int component) { return field(component); });
      });
    }
    else if (combination == Combination::Vector)
    {
      Vec<float, VDimension> row;
      ForEachBelow<VDimension>([&](int i) { row[i] = Opaque(rotation[ThreadOfBlock() % VDimension][i]); });
      VisitRealType(type, [&](auto zero) {
        results.StoreComponents<VDimension>(static_cast<decltype(zero) *>(destination), [&](const auto & field, int) {
          return Dot(row, Gathered<VDimension>(field));
        });
      });
    }
    else if (combination == Combination::Norm)
    {
      WriteScalars(
        results, destination, type, [](const auto & field) { return ScaledNorm(Gathered<VDimension>(field)); });
    }
    else
    {
      WriteScalars(results, destination, type, [](const auto & field) {
        return field(0) + field(1) + (VDimension == 3 ? field(2) : 0);
      });
    }
  }

  template <typename TValue>
  __device__ __forceinline__ static void
  WriteScalars(const RowResults<float> & results, void * destination, ScalarType type, const TValue & value)
  {
    VisitScalarType(type, [&](auto zero) {
      using Output = decltype(zero);
      Output * const output = Opaque(static_cast<Output *>(destination) + results.origin);
      results.ForEach([&](const auto & field, unsigned int element) {
        *Stepped(output, element, sizeof(Output)) = static_cast<Output>(value(field));
      });
    });
  }
};
} // namespace

void
LaunchCombiningPass(const GaussianProgram & program, const ScheduledPass & pass, const PassArguments & arguments)
{
  const CombiningWriter writer{ program.combination, program.dimension, CastMatrix<float>(program.rotation) };
  LaunchRows(MakeLinePass<float>(pass, arguments), writer, arguments.stream);
}
} // namespace itk::CudaFeatures::detail
