// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Reports_h
#define itkCudaFeatures_detail_Reports_h

#include "CudaImageFeaturesExport.h"

#include <string>

// What the module tells the user, through ITK's output window.
namespace itk::CudaFeatures::detail
{
/** Whether this is the first call in the process with that topic. */
CudaImageFeatures_EXPORT bool
IsFirstMention(const std::string & topic);

/** Warns once for each topic. */
CudaImageFeatures_EXPORT void
WarnOfFallback(const std::string & topic, const std::string & reason);

CudaImageFeatures_EXPORT void
PrintTrace(const std::string & line);

/** A name from typeid, as it would be written in a program. */
CudaImageFeatures_EXPORT std::string
                         ReadableTypeName(const char * name);
} // namespace itk::CudaFeatures::detail

#endif
