// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_LocalExtrema_h
#define CudaImageFeatures_LocalExtrema_h

#include "CudaImageFeatures/Stencil.h"

#include <cmath>
#include <limits>

namespace itk::CudaFeatures
{
struct Maxima
{
  template <typename T>
  ITK_CUDA_FEATURES_HOST_DEVICE static bool
  Beats(T a, T b)
  {
    return a > b;
  }

  template <typename T>
  ITK_CUDA_FEATURES_HOST_DEVICE static T
  Stronger(T a, T b)
  {
    if constexpr (IsReal<T>)
    {
      return std::fmax(a, b);
    }
    else
    {
      return detail::Max(a, b);
    }
  }

  template <typename T>
  static constexpr T
  Weakest()
  {
    return std::numeric_limits<T>::has_infinity ? static_cast<T>(-1.0 * std::numeric_limits<T>::infinity())
                                                : std::numeric_limits<T>::lowest();
  }
};

struct Minima
{
  template <typename T>
  ITK_CUDA_FEATURES_HOST_DEVICE static bool
  Beats(T a, T b)
  {
    return a < b;
  }

  template <typename T>
  ITK_CUDA_FEATURES_HOST_DEVICE static T
  Stronger(T a, T b)
  {
    if constexpr (IsReal<T>)
    {
      return std::fmin(a, b);
    }
    else
    {
      return detail::Min(a, b);
    }
  }

  template <typename T>
  static constexpr T
  Weakest()
  {
    return std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();
  }
};

/** 1 where a pixel beats the threshold and all its neighbours, and 0 elsewhere. TComparison is Maxima or Minima.
 * NaN neighbours are ignored.
 * For LaunchStencil, with IgnoringOutside() as the boundary. */
template <typename TComparison, typename TInput, unsigned int VDimension>
struct LocalExtremaOperator : StencilOperator<TInput, std::uint8_t, VDimension>
{
  static_assert(std::is_same_v<TComparison, Maxima> || std::is_same_v<TComparison, Minima>,
                "CudaImageFeatures supports the comparisons Maxima and Minima.");

  /** Loads from the tile are the bound, and longer runs share more of them. */
  static constexpr int RunLength = 6;

  explicit LocalExtremaOperator(bool full = true, TInput limit = TComparison::template Weakest<TInput>())
    : threshold(limit)
    , fullyConnected(full)
  {}

  static Boundary<TInput>
  IgnoringOutside()
  {
    return { BoundaryKind::Constant, TComparison::template Weakest<TInput>() };
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE std::uint8_t
                                operator()(const TNeighborhood & at) const
  {
    // Built up plane by plane, so that the pixels of a run share the work.
    const auto stronger = [](TInput a, TInput b) { return TComparison::Stronger(a, b); };
    const auto sides = [&](int dz) {
      return stronger(stronger(at(-1, 0, dz), at(1, 0, dz)), stronger(at(0, -1, dz), at(0, 1, dz)));
    };
    const auto ring = [&](int dz) {
      return stronger(sides(dz),
                      stronger(stronger(at(-1, -1, dz), at(1, -1, dz)), stronger(at(-1, 1, dz), at(1, 1, dz))));
    };
    TInput faces = stronger(threshold, sides(0));
    TInput others = ring(0);
    if constexpr (VDimension == 3)
    {
      faces = stronger(faces, stronger(at(0, 0, -1), at(0, 0, 1)));
      others = stronger(others, stronger(ring(-1), ring(1)));
    }
    return TComparison::Beats(at(0, 0), fullyConnected ? stronger(faces, others) : faces) ? 1 : 0;
  }

  TInput threshold;
  bool   fullyConnected;
};
} // namespace itk::CudaFeatures

#endif
