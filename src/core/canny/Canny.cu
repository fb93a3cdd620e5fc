// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Canny.h"
#include "CudaImageFeatures/Stencil.cuh"
#include "core/canny/CannyOperators.h"
#include "core/canny/PhysicalCannyOperators.h"

// Hysteresis is a union-find forest, so an edge of any length takes the same three launches. Pixel i is node i + 1.
// Node 0 stands for all the seeds: roots hook onto smaller roots, so whatever touches a seed ends up under it.
namespace itk::CudaFeatures
{
namespace detail
{
namespace
{
using Node = unsigned long long;
constexpr Node Seeds = 0;
constexpr Node NotAnEdge = ~Node{};
constexpr int  Threads = 256;

struct Forest
{
  Node * parents;

  [[nodiscard]] __device__ Node
  ParentOf(Node node) const
  {
    return node == Seeds ? node : *static_cast<volatile Node *>(parents + node - 1);
  }

  /** Shortens the path as it goes. Other threads may do the same: any ancestor is a valid parent. */
  [[nodiscard]] __device__ Node
  RootOf(Node node) const
  {
    for (Node parent = ParentOf(node); parent != node;)
    {
      const Node grandparent = ParentOf(parent);
      if (grandparent != parent)
      {
        *static_cast<volatile Node *>(parents + node - 1) = grandparent;
      }
      node = parent;
      parent = grandparent;
    }
    return node;
  }

  __device__ void
  Join(Node a, Node b) const
  {
    for (a = RootOf(a), b = RootOf(b); a != b;)
    {
      const Node larger = Max(a, b);
      b = Min(a, b);
      const Node found = atomicCAS(parents + larger - 1, larger, b);
      a = found == larger ? b : RootOf(found);
    }
  }
};

__device__ std::int64_t
           ThreadPixel()
{
  return std::int64_t{ blockIdx.x } * Threads + threadIdx.x;
}

template <typename TReal>
__global__ void
PlantKernel(const TReal * strength, TReal lower, TReal upper, bool roundsToFloat, std::int64_t count, Forest forest)
{
  if (const std::int64_t i = ThreadPixel(); i < count)
  {
    // ITK rounds to float when it looks for seeds.
    const TReal ofSeed = roundsToFloat ? static_cast<float>(strength[i]) : strength[i];
    forest.parents[i] = ofSeed > upper ? Seeds : strength[i] > lower ? i + 1 : NotAnEdge;
  }
}

/** Joins each pixel with the 13 neighbours that come before it. */
__global__ void
JoinKernel(Extent size, Forest forest)
{
  const std::int64_t i = ThreadPixel();
  if (i >= PixelCount(size) || forest.ParentOf(i + 1) == NotAnEdge)
  {
    return;
  }
  const Extent index{ i % size[0], i / size[0] % size[1], i / size[0] / size[1] };
  for (int k = 0; k < 13; ++k)
  {
    const std::int64_t neighbor = ResolveOffset<std::int64_t>(
      { index[0] + k % 3 - 1, index[1] + k / 3 % 3 - 1, index[2] + k / 9 - 1 }, size, BoundaryKind::Constant);
    if (neighbor >= 0 && forest.ParentOf(neighbor + 1) != NotAnEdge)
    {
      forest.Join(i + 1, neighbor + 1);
    }
  }
}

template <typename TReal>
__global__ void
MarkKernel(Forest forest, std::int64_t count, TReal * edges)
{
  if (const std::int64_t i = ThreadPixel(); i < count)
  {
    edges[i] = forest.ParentOf(i + 1) != NotAnEdge && forest.RootOf(i + 1) == Seeds ? 1 : 0;
  }
}
} // namespace
} // namespace detail

template <typename TReal, unsigned int VDimension>
void
LaunchCanny(const CannyParameters<TReal, VDimension> & parameters,
            const ImageView<const TReal> &             input,
            TReal *                                    edges,
            TReal *                                    strength,
            const Scratch &                            scratch,
            Stream                                     stream)
{
  using namespace detail;
  ValidatePointer(strength, sizeof(TReal), "strength");
  ValidateScratch(scratch, ScratchBytes(parameters, input.size));
  if (input.components != 1)
  {
    throw Error("Canny edges need scalar pixels.");
  }
  const std::int64_t count = PixelCount(input.size);
  const unsigned int blocks = CheckedBlockCount(DivideUp<std::int64_t>(count, Threads));

  // `edges` holds the smoothed image at first. The scratch serves the smoothing, then the pairs, then the forest.
  LaunchSeparable(
    SeparableKernel<TReal, TReal, VDimension>{ parameters.taps, {}, {}, true }, input, edges, scratch, stream);
  const auto findStrength = [&](const auto & curvature, const auto & maxima) {
    LaunchStencil(curvature, { edges, input.size }, static_cast<Vec<TReal, 2> *>(scratch.data), stream);
    LaunchStencil(maxima, { static_cast<const TReal *>(scratch.data), input.size, 2 }, strength, stream);
  };
  if (const auto & grid = parameters.grid)
  {
    findStrength(PhysicalCurvatureOperator<TReal, VDimension>(*grid),
                 PhysicalStrengthOperator<TReal, VDimension>(*grid));
  }
  else
  {
    findStrength(CannyCurvatureOperator<TReal, VDimension>(), CannyStrengthOperator<TReal, VDimension>());
  }
  const Forest forest{ static_cast<Node *>(scratch.data) };
  LaunchKernel(PlantKernel<TReal>,
               blocks,
               Threads,
               0,
               stream,
               strength,
               parameters.lowerThreshold,
               parameters.upperThreshold,
               !parameters.grid,
               count,
               forest);
  LaunchKernel(JoinKernel, blocks, Threads, 0, stream, input.size, forest);
  LaunchKernel(MarkKernel<TReal>, blocks, Threads, 0, stream, forest, count, edges);
}
} // namespace itk::CudaFeatures

// Convolution.cu has these.
#define DECLARE_CONVOLUTION(...) \
  extern ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(, itk::CudaFeatures::ConvolutionOperator<__VA_ARGS__>);
DECLARE_CONVOLUTION(float, float, 2, float)
DECLARE_CONVOLUTION(float, float, 3, float)

#define INSTANTIATE_IN(T, D)                                             \
  DECLARE_CONVOLUTION(T, T, D)                                           \
  template CudaImageFeatures_EXPORT void itk::CudaFeatures::LaunchCanny( \
    const CannyParameters<T, D> &, const ImageView<const T> &, T *, T *, const Scratch &, Stream);
#define INSTANTIATE(T) INSTANTIATE_IN(T, 2) INSTANTIATE_IN(T, 3)
ITK_CUDA_FEATURES_FOR_EACH_REAL(INSTANTIATE)
