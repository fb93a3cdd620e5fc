// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Environment_h
#define CudaImageFeatures_src_Environment_h

#include "CudaImageFeatures/Error.h"

namespace itk::CudaFeatures::detail
{
// `text` is the variable's value, or null. A value that cannot be parsed gives an Error that names the variable.

CudaImageFeatures_EXPORT bool
ParseSwitch(const char * variable, const char * text);

/** Returns bytes, or the largest size_t when the variable is unset or empty. */
CudaImageFeatures_EXPORT std::size_t
                         ParseMebibytes(const char * variable, const char * text);
} // namespace itk::CudaFeatures::detail

#endif
