// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Fields_h
#define CudaImageFeatures_src_Fields_h

#include "CudaImageFeatures/ExponentialField.h"

// The steps that the warp, the exponential and Demons share.
namespace itk::CudaFeatures::detail
{
/** Throws unless the kernels can sample `volume`, which `name` names in the message, on that grid. */
void
ValidateSampled(const Grid & grid, const Volume & volume, int components, const char * name);

/** Throws unless `field` is a displacement field on that grid that the kernels can write. */
void
ValidateRealField(const Grid & grid, const Volume & field);

/** Gives `to`, which is on the device, its part of `from`, in its own type. */
void
LoadInto(const Executor & executor, const Volume & from, const Volume & to);

/** `volume` itself if it is on the device and has that type, and else such a copy. */
Volume
LoadAs(const Executor & executor, const Volume & volume, ScalarType type);

/** Returns the number of squarings that `rule` gives a field on the device. */
unsigned int
CountSquarings(const Executor & executor,
               const Grid &     grid,
               const Volume &   field,
               SquaringRule     rule,
               unsigned int     most);

/** Composes `field` with itself that many times. The two volumes change places each time. */
void
Square(const Executor & executor, const Grid & grid, unsigned int times, Volume & field, Volume & spare);

/** Returns 2^-squarings, by which a field is scaled before it is squared. */
double
ScaleBefore(unsigned int squarings);
} // namespace itk::CudaFeatures::detail

#endif
