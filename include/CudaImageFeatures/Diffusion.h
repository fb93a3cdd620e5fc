// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Diffusion_h
#define CudaImageFeatures_Diffusion_h

#include "CudaImageFeatures/LaunchFilter.h"
#include "CudaImageFeatures/detail/Iteration.h"

#include <optional>

// Smoothing that keeps edges, for LaunchFilter. The output holds float or double, and the scratch one more such image.
namespace itk::CudaFeatures
{
/** The parameters of ITK's AnisotropicDiffusionImageFilter and its subclasses. */
struct AnisotropicDiffusionParameters
{
  enum class Kind
  {
    Gradient,
    Curvature,
    /** This kind takes pixels of any number of components. ITK's average gradient of them ignores the spacing. */
    VectorGradient
  };

  Kind         kind;
  Grid         grid;
  unsigned int iterations = 1;
  /** A step is stable up to the least spacing over 2^(dimension + 1). */
  double timeStep = 0.0625;
  double conductance = 1;
  /** The conductance is relative to the image's average gradient, which is measured once in this many iterations. */
  unsigned int          conductanceScalingUpdateInterval = 1;
  std::optional<double> fixedAverageGradientMagnitude = std::nullopt;
  /** Departs from ITK where its result depends on the axis or on the unit. The flux along an axis is divided by its
   * spacing over the least one, the average gradient of vectors has the spacing, and no constant is an intensity. */
  bool physical = false;
};

struct CurvatureFlowParameters
{
  Grid         grid;
  unsigned int iterations = 1;
  double       timeStep = 0.05;
  /** ITK leaves a pixel alone where its squared gradient is under 1e-9. With this it is left alone where the gradient
   * is lost in the rounding of its value, whatever the unit of that. */
  bool physical = false;
};

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Executor &                       executor,
    const AnisotropicDiffusionParameters & parameters,
    const Volume &                         input,
    const Volume &                         output);

CudaImageFeatures_EXPORT void
Run(const Executor & executor, const CurvatureFlowParameters & parameters, const Volume & input, const Volume & output);

// Single iterations, for a caller that has a loop of its own. They ignore the parameters that concern the loop.

/** Waits for the result. */
CudaImageFeatures_EXPORT double
AverageSquaredGradient(const Alternation & image, const AnisotropicDiffusionParameters & parameters);

CudaImageFeatures_EXPORT void
Step(Alternation & image, const AnisotropicDiffusionParameters & parameters, double averageSquaredGradient);

CudaImageFeatures_EXPORT void
Step(Alternation & image, const CurvatureFlowParameters & parameters);
} // namespace detail
} // namespace itk::CudaFeatures

#endif
