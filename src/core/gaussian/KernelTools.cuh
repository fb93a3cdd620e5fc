// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_GaussianKernelTools_cuh
#define CudaImageFeatures_src_GaussianKernelTools_cuh

#include "CudaImageFeatures/detail/Launch.cuh"
#include "core/gaussian/Tuning.h"

// Small means by which the Gaussian kernels keep their instructions and registers down.
namespace itk::CudaFeatures::detail
{
/** As many of the blocks that `policy` asks for as a multiprocessor of the architecture being compiled can hold. */
constexpr int
ResidentBlocks(const GaussianTuning::Policy & policy)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
  constexpr int Threads = 1024;
#else
  constexpr int Threads = 1536;
#endif
  return policy.residentBlocks * policy.mostThreads <= Threads ? policy.residentBlocks : Threads / policy.mostThreads;
}

__device__ __forceinline__ unsigned int
ThreadOfBlock()
{
  return threadIdx.y * blockDim.x + threadIdx.x;
}

// Opaque hides where a value comes from. The compiler then computes it once and in that place, and does not keep alive
// what it has read through the same value before.

__device__ __forceinline__ int
Opaque(int value)
{
  asm volatile("" : "+r"(value));
  return value;
}

__device__ __forceinline__ float
Opaque(float value)
{
  asm volatile("" : "+f"(value));
  return value;
}

__device__ __forceinline__ double
Opaque(double value)
{
  asm volatile("" : "+d"(value));
  return value;
}

template <typename T>
__device__ __forceinline__ T *
Opaque(T * pointer)
{
  asm volatile("" : "+l"(pointer));
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

/** `start` moved on by a x b bytes. With the element's size in a constant factor, that is one multiply-add. */
template <typename T>
__device__ __forceinline__ T *
Stepped(T * start, unsigned int a, unsigned int b)
{
  using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return reinterpret_cast<T *>(reinterpret_cast<Byte *>(start) + std::uint64_t{ a } * b);
}

template <int VCount, typename TVisit>
__device__ __forceinline__ void
ForEachBelow(const TVisit & visit)
{
  ITK_CUDA_FEATURES_UNROLL
  for (int i = 0; i < VCount; ++i)
  {
    visit(i);
  }
}

/** VisitScalarType, for a kernel that may know the type to be float. */
template <bool VIsFloat, typename TVisitor>
__device__ __forceinline__ void
VisitType(ScalarType type, const TVisitor & visitor)
{
  if constexpr (VIsFloat)
  {
    visitor(0.0F);
  }
  else
  {
    VisitScalarType(type, visitor);
  }
}

/** Calls `visitor` with a zero of `type`, which is float or double. */
template <typename TVisitor>
__device__ __forceinline__ void
VisitRealType(ScalarType type, const TVisitor & visitor)
{
  if (type == ScalarTypeOf<float>)
  {
    visitor(0.0F);
  }
  else
  {
    visitor(0.0);
  }
}
} // namespace itk::CudaFeatures::detail

#endif
