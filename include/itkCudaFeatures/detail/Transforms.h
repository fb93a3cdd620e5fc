// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Transforms_h
#define itkCudaFeatures_detail_Transforms_h

#include "CudaImageFeatures/Transform.h"
#include "itkTransform.h"

namespace itk::CudaFeatures::detail
{
/** One of ITK's transforms, in the terms of the core. Its fields stay in the transform's own buffers. */
struct DescribedTransform
{
  TransformChain chain;
  /** Says why the kernels cannot apply it, to follow the word "because". It is empty if they can. */
  std::string refusal = {};
  /** Whether the steps round as the transform does. Those of an unknown linear one only have its matrix. */
  bool roundsAlike = true;
};

CudaImageFeatures_EXPORT DescribedTransform
Describe(const Transform<float, 2, 2> & transform);
CudaImageFeatures_EXPORT DescribedTransform
Describe(const Transform<float, 3, 3> & transform);
CudaImageFeatures_EXPORT DescribedTransform
Describe(const Transform<double, 2, 2> & transform);
CudaImageFeatures_EXPORT DescribedTransform
Describe(const Transform<double, 3, 3> & transform);

inline DescribedTransform
Describe(const Object &)
{
  return { {}, "the transform changes the dimension, or has a precision other than float and double" };
}
} // namespace itk::CudaFeatures::detail

#endif
