// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Builders_h
#define CudaImageFeatures_cli_Builders_h

#include "Raster.h"

// Each function appends the filters of one command to a pipeline.
namespace cli
{
class Pipeline;
using Builder = void(Pipeline &);

Builder BuildGradient, BuildGradientMagnitude, BuildLaplacian, BuildDerivative, BuildSobel, BuildJacobianDeterminant,
  BuildVectorGradientMagnitude;
Builder BuildRecursiveGaussian, BuildSmoothing, BuildDiscreteGaussian, BuildGaussianGradient,
  BuildGaussianGradientMagnitude, BuildGaussianLaplacian;
Builder BuildHessian, BuildEigenvalues, BuildObjectness, BuildVesselness, BuildMultiScale;
Builder BuildCanny, BuildLocalExtrema;

/** The dimension of the tensors that an image holds; 0 if its pixels cannot be tensors. */
unsigned int
TensorDimensionOf(const Layout & layout);
} // namespace cli

#endif
