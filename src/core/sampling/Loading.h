// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Loading_h
#define CudaImageFeatures_src_Loading_h

#include "CudaImageFeatures/detail/Executor.h"

// Making a volume ready for kernels that read it anywhere.
namespace itk::CudaFeatures::detail
{
/** Throws unless the kernels can sample `volume`, which `name` names in the message, on that grid. */
void
ValidateSampled(const Grid & grid, const Volume & volume, int components, const char * name);

/** Gives `to`, which is on the device, its part of `from`, in its own type. */
void
LoadInto(const Executor & executor, const Volume & from, const Volume & to);

/** `volume` itself if it is on the device and has that type, and else such a copy. */
CudaImageFeatures_EXPORT Volume
LoadAs(const Executor & executor, const Volume & volume, ScalarType type);
} // namespace itk::CudaFeatures::detail

#endif
