// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Bilateral_h
#define CudaImageFeatures_Bilateral_h

#include "CudaImageFeatures/LaunchFilter.h"

#include <optional>

namespace itk::CudaFeatures
{
/** BilateralImageFilter, for LaunchFilter. As in ITK, the range weights are a table of steps that ends at 4 sigma. */
struct BilateralParameters
{
  static constexpr std::int64_t MostRadius = 1024;
  static constexpr std::int64_t MostRangeSamples = 1 << 20;

  Grid grid;
  /** This is in physical units. */
  Vec<double, 3> domainSigma{ 4, 4, 4 };
  double         rangeSigma = 50;
  /** The radius in sigmas, unless one in pixels follows. */
  double                domainMu = 2.5;
  std::optional<Extent> radius = std::nullopt;
  std::int64_t          rangeSamples = 100;
  /** ITK gives a neighbour that is NaN no weight. With this it makes the result NaN. */
  bool propagatesNaN = false;
};

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Executor & executor, const BilateralParameters & parameters, const Volume & input, const Volume & output);
} // namespace detail
} // namespace itk::CudaFeatures

#endif
