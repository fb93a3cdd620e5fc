// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Entries_h
#define CudaImageFeatures_src_Entries_h

#include "CudaImageFeatures/Types.h"
#include "itkCudaImageFeaturesFactory.h"
#include "itkImage.h"

// Each entry compiles ITK's CPU filter too, so the families are files of their own, which build in parallel.
namespace itk::CudaFeatures::detail
{
void
AddFiniteDifferenceEntries(CudaImageFeaturesFactory & factory);
void
AddSmoothingEntries(CudaImageFeaturesFactory & factory);
void
AddGaussianEntries(CudaImageFeaturesFactory & factory);
void
AddMeasureEntries(CudaImageFeaturesFactory & factory);
void
AddDiffusionEntries(CudaImageFeaturesFactory & factory);
void
AddNeighborhoodEntries(CudaImageFeaturesFactory & factory);
void
AddIntensityEntries(CudaImageFeaturesFactory & factory);
void
AddRegistrationEntries(CudaImageFeaturesFactory & factory);

/** What scanners and microscopes store, and what results are kept in. For filters with many pairs of types. */
using UsualTypes = TypeList<std::uint8_t, std::int16_t, std::uint16_t, float, double>;

/** The output type of an entry: float, unless the input is double. */
template <typename T>
using UsualReal = std::conditional_t<std::is_same_v<T, double>, double, float>;

/** Calls `add(T{}, dimension)` for each listed type, with 2 and 3 as constants. */
template <typename TAdd, typename... T>
void
ForEachTypeAndDimension(TypeList<T...>, const TAdd & add)
{
  (add(T{}, std::integral_constant<unsigned int, 2>{}), ...);
  (add(T{}, std::integral_constant<unsigned int, 3>{}), ...);
}
} // namespace itk::CudaFeatures::detail

#endif
