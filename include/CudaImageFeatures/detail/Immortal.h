// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Immortal_h
#define CudaImageFeatures_detail_Immortal_h

namespace itk::CudaFeatures::detail
{
/** A process-wide object that is never destroyed, so that filters in static variables can outlive everything else. */
template <typename T>
T &
Immortal()
{
  static T * const instance = new T();
  return *instance;
}
} // namespace itk::CudaFeatures::detail

#endif
