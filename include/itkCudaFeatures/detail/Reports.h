// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Reports_h
#define itkCudaFeatures_detail_Reports_h

#include "CudaImageFeaturesExport.h"

#include <chrono>
#include <string>

// What the module tells the user, through ITK's output window.
namespace itk::CudaFeatures::detail
{
/** Writes to standard error from now on. A program's output window may write to standard output, or open a dialog. */
CudaImageFeatures_EXPORT void
BypassOutputWindow();

/** Whether this is the first call in the process with that topic. */
CudaImageFeatures_EXPORT bool
IsFirstMention(const std::string & topic);

/** Warns once for each topic. */
CudaImageFeatures_EXPORT void
WarnOfFallback(const std::string & topic, const std::string & reason);

CudaImageFeatures_EXPORT void
PrintTrace(const std::string & line);

/** Counts a call of the class `name` that ran as `how` says. If the trace is still on at exit, the sums go to standard
 * error, since the output window may be gone by then. */
CudaImageFeatures_EXPORT void
AddToSummary(const std::string & name, const std::string & how, std::chrono::duration<double> time);

/** The same for one of ITK's own classes. The summary names only the slowest of these. */
CudaImageFeatures_EXPORT void
AddLackingToSummary(const std::string & name, std::chrono::duration<double> time);

/** A name from typeid, as it would be written in a program. */
CudaImageFeatures_EXPORT std::string
                         ReadableTypeName(const char * name);
} // namespace itk::CudaFeatures::detail

#endif
