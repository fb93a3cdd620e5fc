// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Conversion_h
#define CudaImageFeatures_detail_Conversion_h

#include "CudaImageFeatures/detail/Executor.h"

namespace itk::CudaFeatures::detail
{
/** The same job for a `compute` that knows only these component types. Volumes of another are cast on the device, in
 * the scratch, so a kernel need not be compiled for every type. */
CudaImageFeatures_EXPORT Job
Converting(const Job & job, ScalarType inputType, ScalarType outputType);

/** Queues a cast between two volumes of one size that are on the device. */
CudaImageFeatures_EXPORT void
QueueCast(const Volume & from, const Volume & to, Stream stream);
} // namespace itk::CudaFeatures::detail

#endif
