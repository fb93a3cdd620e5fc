// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Pointwise_cuh
#define CudaImageFeatures_src_Pointwise_cuh

#include "CudaImageFeatures/detail/Deferred.h"
#include "CudaImageFeatures/detail/Executor.h"
#include "CudaImageFeatures/detail/Launch.cuh"
#include "core/pointwise/Pointwise.h"

namespace itk::CudaFeatures::detail
{
inline constexpr int PointwiseThreads = 256;
/** A thread has this many packs in flight, and moves a pack of this many values in one access. */
inline constexpr int Packs = 4;
inline constexpr int PackLength = 4;
inline constexpr int ValuesOfABlock = PointwiseThreads * Packs * PackLength;
inline constexpr int PackAlignment = 16;

template <typename T>
struct alignas(Min<std::size_t>(PackLength * sizeof(T), PackAlignment)) Pack
{
  T values[PackLength];
};

struct TypedArray
{
  void *     data;
  ScalarType type;
};

struct PointwiseArrays
{
  Vec<TypedArray, 2> inputs;
  TypedArray         output;
  /** The output has this many values. */
  std::int64_t count;
};

/** Calls `visit` with the array's own pointer. A kernel in float is never given a wider type. */
template <typename TReal, typename TVisit>
__device__ __forceinline__ void
VisitArray(const TypedArray & array, const TVisit & visit)
{
  VisitScalarType(array.type, [&](auto zero) {
    if constexpr (FitsFloat<decltype(zero)> || std::is_same_v<TReal, double>)
    {
      visit(static_cast<decltype(zero) *>(array.data));
    }
  });
}

template <typename TOperator, typename TValue>
__device__ __forceinline__ auto
ApplyTo(TOperator & pointwise, const TValue & valueOf)
{
  if constexpr (TOperator::Inputs == 1)
  {
    return pointwise(valueOf(0));
  }
  else
  {
    return pointwise(valueOf(0), valueOf(1));
  }
}

/** Computes a whole block of aligned arrays, pack by pack. */
template <typename TOperator>
__device__ __forceinline__ void
MapPacks(TOperator & pointwise, const PointwiseArrays & arrays)
{
  using Real = typename TOperator::Real;
  constexpr int      Length = Packs * PackLength;
  const std::int64_t first = std::int64_t{ blockIdx.x } * (PointwiseThreads * Packs) + threadIdx.x;
  Real               values[TOperator::Inputs][Length];
  ITK_CUDA_FEATURES_UNROLL
  for (int input = 0; input < TOperator::Inputs; ++input)
  {
    VisitArray<Real>(arrays.inputs[input], [&](auto * data) {
      using Stored = Pack<std::remove_pointer_t<decltype(data)>>;
      Stored packs[Packs];
      ITK_CUDA_FEATURES_UNROLL
      for (int k = 0; k < Packs; ++k)
      {
        packs[k] = reinterpret_cast<const Stored *>(data)[first + k * PointwiseThreads];
      }
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < Length; ++i)
      {
        values[input][i] = static_cast<Real>(packs[i / PackLength].values[i % PackLength]);
      }
    });
  }
  ITK_CUDA_FEATURES_UNROLL
  for (int k = 0; k < Packs; ++k)
  {
    const auto result = [&](int i) {
      return ApplyTo(pointwise, [&](int input) { return values[input][k * PackLength + i]; });
    };
    const decltype(result(0)) results[PackLength]{ result(0), result(1), result(2), result(3) };
    VisitArray<Real>(arrays.output, [&](auto * data) {
      using Output = std::remove_pointer_t<decltype(data)>;
      Pack<Output> pack;
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < PackLength; ++i)
      {
        pack.values[i] = ConvertTo<Output>(results[i]);
      }
      reinterpret_cast<Pack<Output> *>(data)[first + k * PointwiseThreads] = pack;
    });
  }
}

/** Computes any block, value by value. */
template <typename TReal, typename TResult>
__device__ __forceinline__ void
MapSingly(const PointwiseArrays & arrays, const TResult & resultAt)
{
  const std::int64_t first = std::int64_t{ blockIdx.x } * ValuesOfABlock;
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (std::int64_t i = first + threadIdx.x; i < Min(first + ValuesOfABlock, arrays.count); i += PointwiseThreads)
  {
    const auto result = resultAt(i);
    VisitArray<TReal>(arrays.output,
                      [&](auto * data) { data[i] = ConvertTo<std::remove_pointer_t<decltype(data)>>(result); });
  }
}

template <typename TOperator>
__global__ void
__launch_bounds__(PointwiseThreads) PointwiseKernel(const PointwiseArrays arrays, bool aligned, const TOperator given)
{
  using Real = typename TOperator::Real;
  auto pointwise = Resolve(given);
  if constexpr (TOperator::Inputs == 0)
  {
    VisitArray<Real>(arrays.inputs[0],
                     [&](auto * data) { MapSingly<Real>(arrays, [&](std::int64_t i) { return pointwise(data, i); }); });
  }
  else if (aligned && (std::int64_t{ blockIdx.x } + 1) * ValuesOfABlock <= arrays.count)
  {
    MapPacks(pointwise, arrays);
  }
  else
  {
    MapSingly<Real>(arrays, [&](std::int64_t i) {
      return ApplyTo(pointwise, [&](int input) {
        Real value = 0;
        VisitArray<Real>(arrays.inputs[input], [&](auto * data) { value = static_cast<Real>(data[i]); });
        return value;
      });
    });
  }
  pointwise.Finish();
}

/** The output may be an input itself, where their types are the same. */
template <typename TOperator>
void
LaunchPointwise(const TOperator & pointwise, const PointwiseArrays & arrays, Stream stream)
{
  std::uintptr_t addresses = 0;
  for (const TypedArray & array : { arrays.inputs[0], arrays.inputs[1], arrays.output })
  {
    addresses |= reinterpret_cast<std::uintptr_t>(array.data);
  }
  LaunchKernel(PointwiseKernel<TOperator>,
               CheckedBlockCount(DivideUp<std::int64_t>(arrays.count, ValuesOfABlock)),
               PointwiseThreads,
               0,
               stream,
               arrays,
               addresses % PackAlignment == 0,
               pointwise);
}

/** The job that fills `output` from one or two inputs. */
template <typename TOperator>
Job
PointwiseJob(const TOperator & pointwise, const std::vector<Volume> & inputs, const Volume & output)
{
  if (TOperator::Inputs > 0)
  {
    ValidateComponents(output, inputs.front().pixel.components, "output");
  }
  Job job(inputs, { output });
  job.compute = [pointwise, first = inputs.front().pixel.type, last = inputs.back().pixel.type, to = output.pixel](
                  const Piece & piece) {
    LaunchPointwise(pointwise,
                    { { { { piece.inputs.front(), first }, { piece.inputs.back(), last } } },
                      { piece.outputs[0], to.type },
                      PixelCount(piece.region.size) * to.components },
                    piece.stream);
  };
  return job;
}

/** Runs the operator that `make` returns for a zero of float, or of double where either volume needs that. */
template <typename TMake>
void
RunPointwise(const Executor & executor, const Volume & input, const Volume & output, const TMake & make)
{
  VisitReal(NeedsDouble(input.pixel.type, output.pixel.type),
            [&](auto zero) { executor.Run(PointwiseJob(make(zero), { input }, output)); });
}
} // namespace itk::CudaFeatures::detail

#endif
