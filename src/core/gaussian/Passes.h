// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_GaussianPasses_h
#define CudaImageFeatures_src_GaussianPasses_h

#include "CudaImageFeatures/HessianMeasure.h"
#include "CudaImageFeatures/RecursiveGaussian.h"

// The kernels of the recursive Gaussians, one pass at a time.
namespace itk::CudaFeatures::detail
{
struct PassArguments
{
  Extent              size;
  int                 components;
  std::vector<void *> sources;
  ScalarType          sourceType;
  /** A pixel to subtract from the source, or null. */
  const void * reference;
  /** Lines::CarryBytes of scratch. */
  void * carries;
  bool   exact;
  Stream stream;
};

/** One scale of a multiscale measure, which keeps the best so far in the output. */
struct ScaleStep
{
  HessianMeasure measure;
  double         sigma;
  /** At the first scale the outputs hold nothing yet, and the best is this. */
  bool   isFirst;
  double initialBest;
  /** Optional outputs. */
  float *    scales;
  void *     hessians;
  ScalarType hessianType;
};

struct Destination
{
  void *     data;
  ScalarType type;
  /** If not null, the Hessian goes into this measure. */
  const ScaleStep * step;
};

/** Stores each field of the pass. With `wideCells` nothing is rounded to float on the way. */
void
LaunchPass(const GaussianProgram::Pass & pass,
           const PassArguments &         arguments,
           const std::vector<void *> &   destinations,
           ScalarType                    destinationType,
           bool                          wideCells);

/** Runs the program's last pass, along x, and combines its fields before they leave the chip. */
void
LaunchCombiningPass(const GaussianProgram & program, const PassArguments & arguments, const Destination & destination);
} // namespace itk::CudaFeatures::detail

#endif
