// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/LineTile.cuh"

namespace itk::CudaFeatures::detail
{
namespace
{
/** Warps' shares of a tile. Both numbers are multiples of every count of fields and of output components. */
constexpr int Shares = 12;
constexpr int Warps = 6;
constexpr int Threads = Warps * WarpSize;
constexpr int ResidentBlocks = 4;

// A combiner is called for each output component of each element, with a function that gives the element's fields.

template <unsigned int VDimension>
struct VectorCombiner
{
  static constexpr int      Fields = VDimension;
  static constexpr int      Outputs = VDimension;
  Matrix<float, VDimension> matrix;

  template <typename TField, typename TOutput>
  __device__ __forceinline__ void
  operator()(const TField & field, int component, TOutput * output, std::int64_t) const
  {
    float sum = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Fields; ++i)
    {
      sum += matrix[component][i] * field(i);
    }
    *output = sum;
  }
};

template <unsigned int VDimension>
struct ScalarCombiner
{
  static constexpr int Fields = VDimension;
  static constexpr int Outputs = 1;
  Vec<float, 6>        weights;
  bool                 isNorm;

  template <typename TField, typename TOutput>
  __device__ __forceinline__ void
  operator()(const TField & field, int, TOutput * output, std::int64_t) const
  {
    float sum = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Fields; ++i)
    {
      const float term = weights[i] * field(i);
      sum += isNorm ? term * term : term;
    }
    *output = static_cast<TOutput>(isNorm ? sqrtf(sum) : sum);
  }
};

template <typename TCombiner>
constexpr bool WritesIntegers = false;

template <unsigned int VDimension>
constexpr bool WritesIntegers<ScalarCombiner<VDimension>> = true;

template <unsigned int VDimension>
struct TensorCombiner
{
  static constexpr int Fields = TensorLength<VDimension>;
  static constexpr int Outputs = Fields;
  Vec<float, 6>        weights;

  template <typename TField, typename TOutput>
  __device__ __forceinline__ void
  operator()(const TField & field, int component, TOutput * output, std::int64_t) const
  {
    *output = weights[component] * field(component);
  }
};

template <unsigned int VDimension>
struct MeasureCombiner
{
  static constexpr int         Fields = TensorLength<VDimension>;
  static constexpr int         Outputs = 1;
  Vec<float, 6>                weights;
  MeasureEvaluator<VDimension> measure;
  ScaleStep                    step;

  template <typename TField, typename TOutput>
  __device__ __forceinline__ void
  operator()(const TField & field, int, TOutput * output, std::int64_t element) const
  {
    const TOutput      best = step.isFirst ? static_cast<TOutput>(step.initialBest) : *output;
    Tensor<VDimension> hessian;
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Fields; ++i)
    {
      hessian[i] = weights[i] * field(i);
    }
    // Rounded as it will be stored, so that a tie stays with the first scale.
    const auto value = static_cast<TOutput>(measure(hessian));
    const bool wins = value > best;
    if (!wins && !step.isFirst)
    {
      return;
    }
    *output = wins ? value : best;
    if (step.scales != nullptr)
    {
      step.scales[element] = wins ? static_cast<float>(step.sigma) : 0.0F;
    }
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int i = 0; i < Fields && step.hessians != nullptr; ++i)
    {
      const float entry = wins ? weights[i] * field(i) : 0.0F;
      if (step.hessianType == ScalarTypeOf<float>)
      {
        static_cast<float *>(step.hessians)[element * Fields + i] = entry;
      }
      else
      {
        static_cast<double *>(step.hessians)[element * Fields + i] = entry;
      }
    }
  }
};

/** Vectors and tensors do little work for each store, so they need several in flight. */
template <typename TCombiner>
constexpr int Unrolling = TCombiner::Fields == TCombiner::Outputs ? 4 : 1;

template <bool VExact, typename TCombiner>
__global__ void
__launch_bounds__(Threads, ResidentBlocks)
  CombiningKernel(const LinePass<VExact> pass, const TCombiner combiner, const Destination destination)
{
  extern __shared__ double sharedCells[];
  auto *                   cells = reinterpret_cast<float *>(sharedCells);
  const Lines &            lines = pass.lines;
  const int                warpLines = LinesPerWarp(lines.levels);
  const int                tileLines = Shares / TCombiner::Fields * warpLines;
  const int                pitch = LinePitch(lines.levels);
  const int                span = blockIdx.x % lines.spans;
  const std::int64_t       firstLine = std::int64_t{ blockIdx.x / lines.spans } * tileLines;
  const auto               lineCount = static_cast<int>(Min<std::int64_t>(tileLines, lines.count - firstLine));

  // A warp keeps to one field.
  const int warp = Uniform(threadIdx.x / WarpSize);
  const int field = warp % TCombiner::Fields;
  float *   fieldCells = cells + field * tileLines * pitch;
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (int first = warp / TCombiner::Fields * warpLines; first < lineCount;
       first += Warps / TCombiner::Fields * warpLines)
  {
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int line = first; line < Min(first + warpLines, lineCount); ++line)
    {
      LoadSamples<WarpSize, float>(pass,
                                   field,
                                   firstLine + line,
                                   Span(lines, firstLine + line, span),
                                   threadIdx.x % WarpSize,
                                   fieldCells + line * pitch);
    }
    __syncwarp();
    FilterSpans(pass, field, firstLine + first, span, false, fieldCells + first * pitch);
  }
  __syncthreads();

  VisitScalarType(destination.type, [&](auto zero) {
    if constexpr (IsReal<decltype(zero)> || WritesIntegers<TCombiner>)
    {
      constexpr int Step = Threads / TCombiner::Outputs;
      static_assert(Step % SegmentLength == 0);
      const int component = threadIdx.x % TCombiner::Outputs;
      const int fieldPitch = tileLines * pitch;
      // One run of samples over all the lines, so that short lines leave no thread idle.
      int sample = threadIdx.x / TCombiner::Outputs;
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int line = 0; line < lineCount; ++line)
      {
        const Span   part(lines, firstLine + line, span);
        std::int64_t element = part.start + sample * lines.stride;
        auto * output = static_cast<decltype(zero) *>(destination.data) + element * TCombiner::Outputs + component;
        const float * cell = cells + line * pitch + CellOf(sample);
#pragma unroll(Unrolling <TCombiner>)
        for (; sample < part.count;
             sample += Step, cell += CellStep<Step>, element += Step * lines.stride, output += Threads * lines.stride)
        {
          combiner([&](int i) { return cell[i * fieldPitch]; }, component, output, element);
        }
        sample -= part.count;
      }
    }
  });
}

template <bool VExact, unsigned int VDimension>
void
Combine(const GaussianProgram & program, const PassArguments & arguments, const Destination & destination)
{
  const LinePass<VExact> pass = MakeLinePass<VExact>(program.passes.back(), arguments);
  LaunchCarries(pass, false, arguments.stream);
  const auto launch = [&](const auto & combiner) {
    using Combiner = std::decay_t<decltype(combiner)>;
    if (!WritesIntegers<Combiner> && destination.type != ScalarTypeOf<float> &&
        destination.type != ScalarTypeOf<double>)
    {
      throw Error("Gaussian gradients, Hessians and their measures need an output of float or double.");
    }
    const int          levels = pass.lines.levels;
    const unsigned int blocks = CheckedBlockCount(
      DivideUp<std::int64_t>(pass.lines.count, Shares / Combiner::Fields * LinesPerWarp(levels)) * pass.lines.spans);
    LaunchKernel(CombiningKernel<VExact, Combiner>,
                 blocks,
                 Threads,
                 Shares * LinesPerWarp(levels) * LinePitch(levels) * static_cast<int>(sizeof(float)),
                 arguments.stream,
                 pass,
                 combiner,
                 destination);
  };

  using Combination = GaussianProgram::Combination;
  const auto weights = Cast<float>(program.weights);
  if (destination.step != nullptr)
  {
    launch(MeasureCombiner<VDimension>{
      weights, MeasureEvaluator<VDimension>(destination.step->measure), *destination.step });
  }
  else if (program.combination == Combination::Tensor)
  {
    launch(TensorCombiner<VDimension>{ weights });
  }
  else if (program.combination == Combination::Vector)
  {
    VectorCombiner<VDimension> combiner{};
    for (unsigned int i = 0; i < VDimension * VDimension; ++i)
    {
      combiner.matrix[i / VDimension][i % VDimension] =
        static_cast<float>(program.rotation[i / VDimension][i % VDimension] * program.weights[i % VDimension]);
    }
    launch(combiner);
  }
  else
  {
    launch(ScalarCombiner<VDimension>{ weights, program.combination == Combination::Norm });
  }
}
} // namespace

void
LaunchCombiningPass(const GaussianProgram & program, const PassArguments & arguments, const Destination & destination)
{
  const auto in2D = arguments.exact ? Combine<true, 2> : Combine<false, 2>;
  const auto in3D = arguments.exact ? Combine<true, 3> : Combine<false, 3>;
  (program.dimension == 2 ? in2D : in3D)(program, arguments, destination);
}
} // namespace itk::CudaFeatures::detail
