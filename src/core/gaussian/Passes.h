// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_GaussianPasses_h
#define CudaImageFeatures_src_GaussianPasses_h

#include "CudaImageFeatures/HessianMeasure.h"
#include "core/gaussian/Schedule.h"

// The launchers of the recursive Gaussians, one pass at a time.
namespace itk::CudaFeatures::detail
{
/** Images of one size and type on the device, each from the first element that a pass covers. */
struct Buffers
{
  std::vector<void *> data;
  ScalarType          type;
  /** The whole buffers have this size, which gives their pitches. */
  Extent size;
};

struct PassArguments
{
  Buffers sources;
  Buffers destinations;
  /** The pass filters a box of this size. */
  Extent size;
  int    components;
  /** Along each axis, whether the sources hold a further pixel of the image. If not, the last difference is zero. */
  Vec<bool, 3> continues;
  /** This points to scratch of the size that CarryBytes gives. */
  void * carries;
  Stream stream;
};

inline std::pair<ScheduledPass, PassArguments>
OneFieldOf(const ScheduledPass & pass, PassArguments arguments, std::size_t field)
{
  arguments.destinations.data = { arguments.destinations.data[field] };
  return { { pass.axis, { pass.fields[field] } }, arguments };
}

enum class Precision
{
  Float,
  Double,
  /** The pass runs in double, and each result is rounded to float before it takes the destination's type, as in ITK's
     composites. */
  DoubleThroughFloat
};

/** One scale of a multiscale measure, which keeps the best so far in the destination. */
struct ScaleStep
{
  HessianMeasure measure;
  float          sigma;
  /** At the first scale the outputs hold nothing yet, and the best is this. */
  bool   isFirst;
  double initialBest;
  /** Either of these outputs may be null. */
  float *    scales;
  void *     hessians;
  ScalarType hessianType;
};

/** Stores each field of a pass whose lines lie side by side. */
void
LaunchColumnPass(const ScheduledPass & pass, const PassArguments & arguments, Precision precision);

/** Stores each field of a pass along x. */
void
LaunchRowPass(const ScheduledPass & pass, const PassArguments & arguments, Precision precision);

/** Runs the last pass of `program`, along x, and combines its fields before they leave the chip. */
void
LaunchCombiningPass(const GaussianProgram & program, const ScheduledPass & pass, const PassArguments & arguments);

/** Runs the last pass of a Hessian, and turns its fields into their eigenvalues before they leave the chip. */
void
LaunchEigenvaluePass(const GaussianProgram & program,
                     const ScheduledPass &   pass,
                     const PassArguments &   arguments,
                     bool                    byMagnitude);

/** Runs the last pass of a Hessian, and turns its fields into a measure before they leave the chip. */
void
LaunchMeasuringPass(const GaussianProgram & program,
                    const ScheduledPass &   pass,
                    const PassArguments &   arguments,
                    const ScaleStep &       step);
} // namespace itk::CudaFeatures::detail

#endif
