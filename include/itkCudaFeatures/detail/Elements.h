// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Elements_h
#define itkCudaFeatures_detail_Elements_h

#include "CudaImageFeatures/Morphology.h"
#include "itkCudaFeatures/detail/ImageGeometry.h"
#include "itkFlatStructuringElement.h"

// ITK's structuring elements, in the types of the core.
namespace itk::CudaFeatures::detail
{
template <typename TKernel>
StructuringElement
ElementOf(const TKernel & kernel)
{
  return { PerAxis<std::int64_t>(kernel.GetRadius()), std::vector<bool>(kernel.Begin(), kernel.End()) };
}

template <typename TKernel>
bool
HasCenter(const TKernel & kernel)
{
  return static_cast<bool>(kernel.GetCenterValue());
}

/** Whether ITK has decomposed the kernel into lines that are not along the axes. It then follows those, which cover
 * other pixels than the kernel's own flags. */
template <typename TKernel>
bool
HasObliqueLines(const TKernel & kernel)
{
  const auto * flat = dynamic_cast<const FlatStructuringElement<TKernel::NeighborhoodDimension> *>(&kernel);
  return flat != nullptr && flat->GetDecomposable() &&
         std::any_of(flat->GetLines().begin(), flat->GetLines().end(), [](const auto & line) {
           return std::count_if(line.begin(), line.end(), [](float length) { return length != 0; }) > 1;
         });
}
} // namespace itk::CudaFeatures::detail

#endif
