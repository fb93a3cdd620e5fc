// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Displacement_h
#define itkCudaFeatures_detail_Displacement_h

#include "CudaImageFeatures/Warp.h"
#include "itkCudaFeatures/detail/ImageGeometry.h"
#include "itkCudaFeatures/detail/LinkedITK.h"

#include <typeinfo>

// What the filters with displacement fields share.
namespace itk::CudaFeatures::detail
{
template <unsigned int VDimension>
PlacedGrid
PlacedGridOf(const ImageBase<VDimension> & image)
{
  return { GridOf(image, true, true), PerAxis<double>(image.GetOrigin()) };
}

/** A subclass of an interpolator may compute anything. */
template <typename TExact, typename TObject>
bool
IsExactly(const TObject * object)
{
  return object != nullptr && typeid(*object) == typeid(TExact);
}
} // namespace itk::CudaFeatures::detail

#endif
