// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_benchmark_Textbook_h
#define CudaImageFeatures_benchmark_Textbook_h

#include "CudaImageFeatures/Geometry.h"

namespace bench
{
/** The gradient as textbooks do it: a copy to a 3D array, then a thread for each voxel. It waits for the result. */
void
TextbookGradient(const float * input, const itk::CudaFeatures::Extent & size, float * output);

/** Noise between 0 and 4096. */
void
FillWithNoise(float * values, std::size_t count);
} // namespace bench

#endif
