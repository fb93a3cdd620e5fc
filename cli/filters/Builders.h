// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Builders_h
#define CudaImageFeatures_cli_Builders_h

#include "Options.h"

// Each function appends the filters of one command to a pipeline.
namespace cli
{
class Pipeline;
using Builder = void(Pipeline &, const Options &);

Builder BuildGradient, BuildGradientMagnitude, BuildLaplacian, BuildDerivative, BuildSobel, BuildJacobianDeterminant,
  BuildVectorGradientMagnitude, BuildDifferenceOfGaussiansGradient;
Builder BuildRecursiveGaussian, BuildSmoothing, BuildDiscreteGaussian, BuildDiscreteGaussianDerivative,
  BuildGaussianGradient, BuildGaussianGradientMagnitude, BuildGaussianLaplacian, BuildUnsharpMask, BuildStructureTensor;
Builder BuildHessian, BuildEigenvalues, BuildObjectness, BuildVesselness, BuildMultiScale;
Builder BuildCanny, BuildLocalExtrema, BuildZeroCrossing, BuildZeroCrossingEdges;
Builder BuildGradientDiffusion, BuildCurvatureDiffusion, BuildVectorDiffusion, BuildCurvatureFlow,
  BuildGradientVectorFlow, BuildMedian, BuildBilateral, BuildLaplacianSharpening;
Builder BuildClamp, BuildBinaryThreshold, BuildSigmoid, BuildRescale, BuildWindow, BuildShiftScale,
  BuildVectorMagnitude;
Builder BuildDemons, BuildWarp, BuildExponentialField;

// For the commands that are made of others.
void
AppendGradientMagnitude(Pipeline & pipeline, bool useSpacing);

/** The sigmas are in pixels. */
void
AppendDiscreteGaussian(Pipeline & pipeline, const Vector3 & sigmas, double maximumError, unsigned int width);
} // namespace cli

#endif
