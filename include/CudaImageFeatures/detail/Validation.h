// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Validation_h
#define CudaImageFeatures_detail_Validation_h

#include "CudaImageFeatures/Error.h"
#include "CudaImageFeatures/Geometry.h"

namespace itk::CudaFeatures::detail
{
// Each throws an Error that names the argument and what is wrong with it.

CudaImageFeatures_EXPORT void
ValidatePointer(const void * pointer, std::size_t alignment, const char * name);

CudaImageFeatures_EXPORT void
ValidateSize(const Extent & size, unsigned int dimension, int components, std::size_t componentBytes);

CudaImageFeatures_EXPORT void
ValidateDimension(unsigned int dimension);

CudaImageFeatures_EXPORT void
ValidateSpacing(double spacing, unsigned int axis);

CudaImageFeatures_EXPORT void
ValidateAxis(unsigned int axis, unsigned int dimension);

CudaImageFeatures_EXPORT void
ValidateInputHolds(const void * pixels, const Box & buffer, const Box & request);

CudaImageFeatures_EXPORT void
ValidateScratch(const Scratch & scratch, std::size_t bytesNeeded);
} // namespace itk::CudaFeatures::detail

#endif
