// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_ExponentialField_h
#define CudaImageFeatures_ExponentialField_h

#include "CudaImageFeatures/LaunchFilter.h"

namespace itk::CudaFeatures
{
/** The exponential of a displacement field by scaling and squaring, for LaunchFilter. The output holds float or double,
 * and the scratch one more such field. */
struct ExponentialFieldParameters
{
  Grid grid;
  /** The field is divided by 2 this many times, and then composed with itself as often. A launcher does not wait for
   * the device, so it cannot choose the number. ITK takes 2 + log2(longest vector / least spacing), rounded up. */
  unsigned int squarings;
  bool         inverse = false;
};

namespace detail
{
/** How the number of squarings follows from x = 2 + log2(longest vector / least spacing). Any but Given waits for the
 * device, and takes the given number as the most. */
enum class SquaringRule
{
  Given,
  /** ITK 5: the next whole number above x. */
  Above,
  /** ITK 6. */
  Ceiling
};

CudaImageFeatures_EXPORT void
Run(const Executor &                   executor,
    const ExponentialFieldParameters & parameters,
    const Volume &                     input,
    const Volume &                     output,
    SquaringRule                       rule = SquaringRule::Given);
} // namespace detail
} // namespace itk::CudaFeatures

#endif
