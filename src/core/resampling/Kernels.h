// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_resampling_Kernels_h
#define CudaImageFeatures_src_resampling_Kernels_h

#include "core/resampling/Dispatch.h"

// The kernels of this family, but for the prefilter's. All volumes are on the device.
namespace itk::CudaFeatures::detail
{
/** The pixels that one launch computes. */
struct Patch
{
  /** This counts from the start of the output. */
  Box    region;
  Stream stream;
};

void
LaunchTables(const CoordinateTables & tables, const ExactChain & chain, Stream stream);

void
LaunchGather(const ResampleParameters & parameters,
             const LinearLocator &      locator,
             const GatherVolumes &      volumes,
             const Patch &              patch);

void
LaunchGather(const ResampleParameters & parameters,
             const ChainLocator &       locator,
             const GatherVolumes &      volumes,
             const Patch &              patch);

void
LaunchDisplacements(const TransformFieldOperator & compute, const Patch & patch);
} // namespace itk::CudaFeatures::detail

#endif
