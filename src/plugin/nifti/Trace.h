// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_nifti_Trace_h
#define CudaImageFeatures_src_nifti_Trace_h

#include "CudaImageFeaturesExport.h"

#include <chrono>
#include <string>

namespace itk::CudaFeatures::plugin
{
/** Adds a written file to the trace and its summary. This is in the runtime, which keeps those. */
extern "C" CudaImageFeatures_EXPORT void
itkCudaFeaturesTraceWrite(const std::string & file, const std::string & how, std::chrono::duration<double> time);
} // namespace itk::CudaFeatures::plugin

#endif
