// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Rates_h
#define CudaImageFeatures_src_Rates_h

#include <algorithm>
#include <string_view>

// All the constants from which the plug-in forecasts times. They are from an H100 and 16 Xeon cores.
namespace itk::CudaFeatures::plugin
{
/** What CUDA adds to a process, at its start and at its exit. */
inline constexpr double SecondsToStart = 0.4;

/** A start that is never repaid may slow a program by this share. */
inline constexpr double AllowedLoss = 0.15;

/** The GPU takes this for each update, and this for each component that goes up or down. */
inline constexpr double SecondsOfUpdate = 1e-4;
inline constexpr double SecondsOfTransfer = 0.5e-9;

/** ITK is counted on for this share of the times below, since processors and images differ. */
inline constexpr double Caution = 0.7;

/** The nanoseconds that ITK takes for a step on one pixel. A step is the whole filter, unless factory/Effort.h
 * counts iterations or taps. */
struct Rate
{
  std::string_view kind;
  double           onOneThread;
  double           onSixteen;
};

/** A filter with no row is taken for a small stencil. */
inline constexpr Rate DefaultRate{ "", 10, 2 };

inline constexpr Rate Rates[]{
  { "BSplineControlPointImageFilter", 61, 5.3 },
  { "BilateralImageFilter", 7.5, 0.95 },
  { "BinaryContourImageFilter", 18, 5.9 },
  { "BinaryDilateImageFilter", 57, 54 },
  { "BinaryErodeImageFilter", 120, 100 },
  { "BinaryFillholeImageFilter", 42, 42 },
  { "BinaryMorphologicalClosingImageFilter", 160, 150 },
  { "BinaryMorphologicalOpeningImageFilter", 160, 150 },
  { "ConnectedComponentImageFilter", 12, 9.8 },
  { "CurvatureAnisotropicDiffusionImageFilter", 310, 60 },
  { "CurvatureFlowImageFilter", 95, 11 },
  { "DemonsRegistrationFilter", 180, 21 },
  { "DerivativeImageFilter", 15, 3.9 },
  { "DiffeomorphicDemonsRegistrationFilter", 360, 39 },
  { "DifferenceOfGaussiansGradientImageFilter", 25, 25 },
  { "DiscreteGaussianDerivativeImageFilter", 32, 12 },
  { "DiscreteGaussianImageFilter", 3.5, 0.4 },
  { "DisplacementFieldJacobianDeterminantFilter", 70, 7.3 },
  { "ExpandImageFilter", 7.4, 0.76 },
  { "ExponentialDisplacementFieldImageFilter", 320, 34 },
  { "FastSymmetricForcesDemonsRegistrationFilter", 190, 26 },
  { "GradientAnisotropicDiffusionImageFilter", 210, 48 },
  { "GradientImageFilter", 51, 4.5 },
  { "GradientMagnitudeImageFilter", 47, 4.4 },
  { "GradientMagnitudeRecursiveGaussianImageFilter", 330, 19 },
  { "GradientRecursiveGaussianImageFilter", 390, 63 },
  { "GradientVectorFlowImageFilter", 330, 100 },
  { "HausdorffDistanceImageFilter", 210, 28 },
  { "Hessian3DToVesselnessMeasureImageFilter", 350, 33 },
  { "HessianRecursiveGaussianImageFilter", 780, 160 },
  { "HessianToObjectnessMeasureImageFilter", 340, 25 },
  { "HistogramMatchingImageFilter", 61, 55 },
  { "LabelContourImageFilter", 61, 4.6 },
  { "LaplacianImageFilter", 86, 9.7 },
  { "LaplacianRecursiveGaussianImageFilter", 310, 19 },
  { "LaplacianSharpeningImageFilter", 110, 12 },
  { "MedianImageFilter", 14, 1.1 },
  { "MultiScaleHessianBasedMeasureImageFilter", 1300, 190 },
  { "N4BiasFieldCorrectionImageFilter", 110, 15 },
  { "RecursiveGaussianImageFilter", 21, 2 },
  { "RegionalMaximaImageFilter", 12, 10 },
  { "RegionalMinimaImageFilter", 12, 10 },
  { "ResampleImageFilter", 21, 2.4 },
  { "RescaleIntensityImageFilter", 3.8, 1.8 },
  { "SigmoidImageFilter", 15, 1.2 },
  { "SignedMaurerDistanceMapImageFilter", 100, 12 },
  { "SmoothingRecursiveGaussianImageFilter", 110, 8.5 },
  { "SobelEdgeDetectionImageFilter", 280, 33 },
  { "SymmetricEigenAnalysisImageFilter", 480, 58 },
  { "TransformToDisplacementFieldFilter", 16, 2 },
  { "UnsharpMaskImageFilter", 110, 8.9 },
  { "VectorGradientAnisotropicDiffusionImageFilter", 570, 120 },
  { "WarpImageFilter", 49, 4.1 },
  { "ZeroCrossingBasedEdgeDetectionImageFilter", 210, 23 },
  { "ZeroCrossingImageFilter", 58, 4.8 },
  // These are parts of filters.
  { "EvaluationOfMetric", 50e3, 200e3 },
  { "GaussianTap", 12, 1.2 },
  { "GreySection", 6, 0.55 },
  { "GreyTap", 2.5, 0.22 },
  { "IterationOfSyN", 3700, 370 },
  { "Label", 23, 2.5 },
  { "LevelOfSyN", 500, 50 },
  { "Linear", 13, 0.8 },
  { "NonlinearTransform", 82, 7.9 },
  { "PixelInMaskOfN4", 3900, 260 },
  { "PixelOfLinearPyramid", 1200, 120 },
  { "PointOfMetric", 600, 60 },
  { "SincTap", 13, 1.2 },
  { "SplineTap", 3.9, 0.5 },
};

inline double
SecondsOfStep(std::string_view kind, double threads)
{
  const Rate * found =
    std::find_if(std::begin(Rates), std::end(Rates), [&](const Rate & row) { return row.kind == kind; });
  const Rate & rate = found != std::end(Rates) ? *found : DefaultRate;
  // This is Amdahl's law through the two measurements, which may promise more than many threads can give.
  const double nanoseconds = rate.onSixteen + (rate.onOneThread - rate.onSixteen) * (16 / threads - 1) / 15;
  return Caution * 1e-9 * std::max(nanoseconds, rate.onOneThread / threads);
}
} // namespace itk::CudaFeatures::plugin

#endif
