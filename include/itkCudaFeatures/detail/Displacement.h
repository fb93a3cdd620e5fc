// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Displacement_h
#define itkCudaFeatures_detail_Displacement_h

#include "CudaImageFeatures/Warp.h"
#include "itkCudaFeatures/detail/ImageGeometry.h"
#include "itkCudaFeatures/detail/LinkedITK.h"

#include <string_view>
#include <typeinfo>

// What the filters that sample an image at other points share.
namespace itk::CudaFeatures::detail
{
/** ImageBase has no getter for the inverse that it keeps, and no other inverse has the same last bits. */
template <unsigned int VDimension>
struct InverseAccess : ImageBase<VDimension>
{
  using ImageBase<VDimension>::m_PhysicalPointToIndex;
};

template <unsigned int VDimension>
PlacedGrid
PlacedGridOf(const ImageBase<VDimension> & image)
{
  const auto &      inverse = image.*&InverseAccess<VDimension>::m_PhysicalPointToIndex;
  Matrix<double, 3> indexPerPoint = Identity<double, 3>();
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    std::copy_n(inverse[axis], VDimension, indexPerPoint[axis].values);
  }
  return { GridOf(image, true, true), PerAxis<double>(image.GetOrigin()), indexPerPoint };
}

/** A subclass of an interpolator may compute anything. */
template <typename TExact, typename TObject>
bool
IsExactly(const TObject * object)
{
  return object != nullptr && typeid(*object) == typeid(TExact);
}

/** Like IsExactly, for any instantiation of the class template of that name. */
inline bool
IsInstanceOf(const LightObject * object, std::string_view name)
{
  // A subclass that does not give its own name still has a type of its own.
  return object != nullptr && object->GetNameOfClass() == name &&
         std::string_view(typeid(*object).name()).find(name) != std::string_view::npos;
}
} // namespace itk::CudaFeatures::detail

#endif
