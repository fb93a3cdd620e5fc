// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_LinkedITK_h
#define itkCudaFeatures_detail_LinkedITK_h

#include "CudaImageFeatures/ExponentialField.h"

// What differs between versions of ITK. The previews of ITK 6 have some of it and lack the rest, so each is tested for:
// in the interface where it shows there, and else by filtering a few pixels, once in a process.
namespace itk::CudaFeatures::detail
{
template <typename TFilter, typename = void>
inline constexpr bool ShowsBoundaryCondition = false;

template <typename TFilter>
inline constexpr bool
  ShowsBoundaryCondition<TFilter, std::void_t<decltype(std::declval<const TFilter &>().GetBoundaryCondition())>> = true;

template <typename TFilter, typename = void>
inline constexpr bool ChoosesSobelWeights = false;

template <typename TFilter>
inline constexpr bool
  ChoosesSobelWeights<TFilter,
                      std::void_t<decltype(std::declval<const TFilter &>().GetUseLegacyOperatorCoefficients())>> = true;

CudaImageFeatures_EXPORT bool
JacobianOfITKUsesDirection();

CudaImageFeatures_EXPORT SquaringRule
SquaringRuleOfITK();
} // namespace itk::CudaFeatures::detail

#endif
