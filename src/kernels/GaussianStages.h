// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_GaussianStages_h
#define CudaImageFeatures_src_GaussianStages_h

#include "CudaImageFeatures/MultiScaleMeasure.h"
#include "kernels/GaussianPasses.h"

// A program runs in two stages. The first pass needs whole lines along its axis, which for the composites is the
// outermost; the later passes need whole slices across it. Each stage can therefore work on pieces of a volume.
namespace itk::CudaFeatures::detail
{
struct StageArguments
{
  Extent size;
  int    components;
  void * scratch;
  Stream stream;
};

void
ValidateGaussian(const GaussianProgram & program, const Extent & size, int components);

/** Of a float image between two passes, padded so that the next one is aligned. */
std::size_t
FieldBytes(const Extent & size, int components);

/** Whether the first stage wants the first pixel of the image as its reference. */
bool
NeedsReference(const GaussianProgram & program);

std::size_t
FirstStageBytes(const GaussianProgram & program, const Extent & size, int components);

/** Writes the float fields of the first pass, or the output where there is no other pass. */
void
LaunchFirstStage(const GaussianProgram &     program,
                 const StageArguments &      arguments,
                 const void *                input,
                 ScalarType                  inputType,
                 const void *                reference,
                 const std::vector<void *> & results,
                 ScalarType                  resultType);

std::size_t
SecondStageBytes(const GaussianProgram & program, const Extent & size, int components);

void
LaunchSecondStage(const GaussianProgram &     program,
                  const StageArguments &      arguments,
                  const std::vector<void *> & fields,
                  const Destination &         destination);

/** The Hessian of each scale. */
std::vector<GaussianProgram>
ProgramsOf(const MultiScaleMeasure & measure);

ScaleStep
StepOf(const MultiScaleMeasure & measure, std::size_t scale, const MultiScaleOutputs & outputs);
} // namespace itk::CudaFeatures::detail

#endif
