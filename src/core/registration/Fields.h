// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Fields_h
#define CudaImageFeatures_src_Fields_h

#include "CudaImageFeatures/ExponentialField.h"
#include "core/sampling/Loading.h"

// The steps that the warp, the exponential and Demons share.
namespace itk::CudaFeatures::detail
{
/** Throws unless `field` is a displacement field on that grid that the kernels can write. */
void
ValidateRealField(const Grid & grid, const Volume & field);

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
