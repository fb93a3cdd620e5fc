// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_SmoothingOperator_h
#define CudaImageFeatures_src_SmoothingOperator_h

#include "CudaImageFeatures/Demons.h"
#include "core/sampling/Sampling.h"
#include "core/registration/Tuning.h"

namespace itk::CudaFeatures::detail
{
/** All the axes of a short separable kernel in one pass over a field, which repeats its edge.
 *
 * A thread owns one component of a few rows and walks along the last axis. The sums along x read through the cache,
 * and those along the other axes stay in registers. A slice of a 2D field is a single row. */
template <typename TReal, unsigned int VDimension, int VRadius>
struct SmoothingOperator
{
  static constexpr int Taps = 2 * VRadius + 1;
  static constexpr int Rows = VDimension == 3 ? RegistrationTuning::SmoothedRows : 1;
  static constexpr int HaloRows = VDimension == 3 ? VRadius : 0;
  static constexpr int Slices = RegistrationTuning::SmoothedSlices;
  static constexpr int Components = VDimension;

  SmoothingOperator(const FieldSmoothing & smoothing, const Volume & from, const Volume & to)
    : input(static_cast<const TReal *>(from.data))
    , output(static_cast<TReal *>(to.data))
    , width(static_cast<int>(from.box.size[0]))
    , height(VDimension == 3 ? static_cast<int>(from.box.size[1]) : 1)
    , depth(static_cast<int>(from.box.size[VDimension - 1]))
  {
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      for (int tap = 0; tap < Taps; ++tap)
      {
        taps[axis][tap] = static_cast<TReal>(smoothing[axis][tap]);
      }
    }
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  ThreadsOfASlab() const
  {
    return width * Components * DivideUp(height, Rows);
  }

  [[nodiscard]] int
  Slabs() const
  {
    return DivideUp(depth, Slices);
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int thread, int slab) const
  {
    const int          rowPitch = width * Components;
    const std::int64_t slicePitch = rowPitch * height;
    const int          column = thread % rowPitch;
    const int          firstRow = thread / rowPitch * Rows;
    const int          firstSlice = slab * Slices;
    const int          endSlice = Min(firstSlice + Slices, depth);
    // The sums of the slices that still lack taps, the most complete first.
    Vec<Vec<TReal, Rows>, Taps> pending{};
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int slice = firstSlice - VRadius; slice < endSlice + VRadius; ++slice)
    {
      const auto values = SmoothInSlice(input + Clamp(slice, 0, depth - 1) * slicePitch, column, firstRow);
      ITK_CUDA_FEATURES_UNROLL
      for (int row = 0; row < Rows; ++row)
      {
        ITK_CUDA_FEATURES_UNROLL
        for (int k = 0; k < Taps; ++k)
        {
          const TReal term = taps[VDimension - 1][Taps - 1 - k] * values[row];
          pending[k][row] = k + 1 < Taps ? pending[k + 1][row] + term : term;
        }
        if (slice - VRadius >= firstSlice && firstRow + row < height)
        {
          (output + (slice - VRadius) * slicePitch)[(firstRow + row) * rowPitch + column] = pending[0][row];
        }
      }
    }
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vec<TReal, Rows>
                                              SmoothInSlice(const TReal * slice, int column, int firstRow) const
  {
    Vec<TReal, Rows + 2 * HaloRows> alongX{};
    ITK_CUDA_FEATURES_UNROLL
    for (int tap = 0; tap < Taps; ++tap)
    {
      const TReal * values =
        slice + (Clamp(column / Components + tap - VRadius, 0, width - 1) * Components + column % Components);
      ITK_CUDA_FEATURES_UNROLL
      for (int row = 0; row < Rows + 2 * HaloRows; ++row)
      {
        alongX[row] += taps[0][tap] * values[Clamp(firstRow + row - HaloRows, 0, height - 1) * width * Components];
      }
    }
    if constexpr (VDimension == 2)
    {
      return alongX;
    }
    else
    {
      Vec<TReal, Rows> alongY{};
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < Rows * Taps; ++i)
      {
        alongY[i / Taps] += taps[1][i % Taps] * alongX[i / Taps + i % Taps];
      }
      return alongY;
    }
  }

  const TReal *                     input;
  TReal *                           output;
  int                               width;
  int                               height;
  int                               depth;
  Vec<Vec<TReal, Taps>, VDimension> taps{};
};
} // namespace itk::CudaFeatures::detail

#endif
