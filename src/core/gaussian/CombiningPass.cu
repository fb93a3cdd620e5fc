// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Frame.h"
#include "core/gaussian/RowKernel.cuh"

#include <algorithm>

namespace itk::CudaFeatures::detail
{
namespace
{
using Combination = GaussianProgram::Combination;

/** One kernel serves every combination, since they differ only in what follows the filtering. */
struct CombiningWriter
{
  static constexpr bool ReadsAnyType = false;

  Combination  combination;
  unsigned int dimension;
  /** Whether there is a field for each element of a tensor. */
  bool hasTensor;
  /** Whether the output is float, in rows of whole, aligned quads. */
  bool hasQuads;
  /** Of a vector or a tensor. A vector is always multiplied, as in ITK. */
  FrameChange<float, 6> rotation;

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
    if (combination == Combination::Tensor && rotation.applies)
    {
      WriteRotated<TensorLength<VDimension>>(results, destination, type);
    }
    else if (combination == Combination::Tensor)
    {
      VisitRealType(type, [&](auto zero) {
        results.StoreComponents<TensorLength<VDimension>>(
          static_cast<decltype(zero) *>(destination),
          [](const auto & field, int component) { return field(component); });
      });
    }
    else if (combination == Combination::Vector)
    {
      WriteRotated<VDimension>(results, destination, type);
    }
    else if (combination == Combination::Norm)
    {
      WriteScalars(
        results, destination, type, [](const auto & field) { return ScaledNorm(Gathered<VDimension>(field)); });
    }
    else
    {
      WriteScalars(results, destination, type, [this](const auto & field) {
        const float sum = field(0) + field(1) + (VDimension == 3 ? field(2) : 0);
        return !hasTensor ? sum : sum + (VDimension == 3 ? field(3) + field(4) + field(5) : field(2));
      });
    }
  }

  template <unsigned int VFields>
  __device__ __forceinline__ void
  WriteRotated(const RowResults<float> & results, void * destination, ScalarType type) const
  {
    Vec<float, VFields> row;
    ForEachBelow<VFields>([&](int i) { row[i] = Opaque(rotation.matrix[ThreadOfBlock() % VFields][i]); });
    VisitRealType(type, [&](auto zero) {
      results.StoreComponents<VFields>(static_cast<decltype(zero) *>(destination),
                                       [&](const auto & field, int) { return Dot(row, Gathered<VFields>(field)); });
    });
  }

  template <typename TValue>
  __device__ __forceinline__ void
  WriteScalars(const RowResults<float> & results, void * destination, ScalarType type, const TValue & value) const
  {
    if (hasQuads)
    {
      results.StoreQuads(static_cast<float *>(destination), value);
      return;
    }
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
  Matrix<double, 6> rotation = TensorFrame(program.rotation, program.dimension);
  for (unsigned int row = 0; program.combination == Combination::Vector && row < 3; ++row)
  {
    std::copy_n(program.rotation[row].values, 3, rotation[row].values);
  }
  const Buffers & output = arguments.destinations;
  const bool      hasQuads = output.type == ScalarTypeOf<float> && arguments.components == 1 &&
                        (output.size[0] | arguments.size[0]) % 4 == 0 &&
                        reinterpret_cast<std::uintptr_t>(output.data[0]) % sizeof(Quad<float>) == 0;
  const CombiningWriter writer{ program.combination,
                                program.dimension,
                                pass.fields.size() > program.dimension,
                                hasQuads,
                                FrameChange<float, 6>(rotation) };
  LaunchRows(MakeLinePass<float>(pass, arguments), writer, arguments.stream);
}
} // namespace itk::CudaFeatures::detail
