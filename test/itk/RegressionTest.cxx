// SPDX-License-Identifier: Apache-2.0
#include "factory/BiasEntries.h"
#include "factory/ComponentEntries.h"
#include "factory/DiffusionEntries.h"
#include "factory/DistanceEntries.h"
#include "factory/FiniteDifferenceEntries.h"
#include "factory/GaussianEntries.h"
#include "factory/HistogramEntries.h"
#include "factory/IntensityEntries.h"
#include "factory/MeasureEntries.h"
#include "factory/MorphologyEntries.h"
#include "factory/NeighborhoodEntries.h"
#include "factory/ShrinkEntries.h"
#include "factory/SmoothingEntries.h"
#include "factory/StatisticsEntries.h"
#include "itkCudaCannyEdgeDetectionImageFilter.h"
#include "itkCudaRelabelComponentImageFilter.h"
#include "itkCudaStructureTensorImageFilter.h"
#include "itkImageFileWriter.h"
#include "itkMetaImageIO.h"
#include "support/BothPaths.h"
#include "support/Resampling.h"
#include "support/Scans.h"
#include "support/Tensors.h"

#include <numeric>

// Real images against baselines that ITK's CPU filters made. A baseline holds a regular sample of the output's values.
namespace test
{
namespace
{
using Baseline = itk::Image<float, 1>;

Baseline::Pointer
Sample(const Samples & samples)
{
  constexpr std::size_t Count = 6000;
  auto                  baseline = Baseline::New();
  baseline->SetRegions(Baseline::SizeType::Filled(Count));
  baseline->Allocate();
  // The stride is a prime, so that it visits every component and every column.
  for (std::size_t i = 0; i < Count; ++i)
  {
    baseline->GetBufferPointer()[i] = static_cast<float>(samples[i * 104'729 % samples.count]);
  }
  return baseline;
}

/** The scan or, for vector pixels, a tenth of its gradient. */
template <typename TImage>
typename TImage::Pointer
InputOf()
{
  if constexpr (std::is_arithmetic_v<typename TImage::PixelType>)
  {
    return RealImage<TImage>();
  }
  else
  {
    const auto gradient =
      NewFilter<itk::GradientImageFilter<Rebind<TImage, float>>>(RealImage<Rebind<TImage, float>>());
    gradient->Update();
    auto field = TImage::New();
    field->CopyInformation(gradient->GetOutput());
    field->SetRegions(gradient->GetOutput()->GetBufferedRegion());
    field->Allocate();
    const Samples values = SamplesOf(*gradient->GetOutput());
    for (std::size_t i = 0; i < values.count; ++i)
    {
      // A shorter vector keeps the last components.
      field->GetBufferPointer()[i / TImage::ImageDimension][i % TImage::PixelType::Dimension] = values[i] / 10;
    }
    return field;
  }
}

class Regression : public BothPathsTest
{
protected:
  template <typename TFilter, typename TConfigure = Defaults>
  static void
  ExpectBaseline(const std::string & name, double tolerance, const TConfigure & configure = {})
  {
    const auto filter = NewFilter<TFilter>(InputOf<typename TFilter::InputImageType>());
    configure(*filter);
    ExpectBaselineOf(*filter, name, tolerance);
  }

  template <typename TFilter>
  static void
  ExpectBaselineOf(TFilter & filter, const std::string & name, double tolerance)
  {
    const std::string file = "Baseline/" + name + std::to_string(TFilter::OutputImageType::ImageDimension) + "D.mha";
    const auto        sample = Sample(SamplesOf(Run(filter)));
    if (!GetParam() && std::getenv("ITK_CUDA_FEATURES_REMAKE_BASELINES") != nullptr)
    {
      Write(sample, file);
    }
    EXPECT_TRUE(IsClose(SamplesOf(*sample), SamplesOf(*Read<Baseline>(file, itk::MetaImageIO::New())), tolerance))
      << file;
  }

  template <typename TImage>
  static void
  ExpectDifferences()
  {
    ExpectBaseline<itk::CudaGradientImageFilter<Rebind<TImage, unsigned char>>>("Gradient", 1e-6);
    ExpectBaseline<itk::CudaGradientMagnitudeImageFilter<TImage, TImage>>("GradientMagnitude", 1e-6);
    ExpectBaseline<itk::CudaLaplacianImageFilter<TImage, TImage>>("Laplacian", 1e-6);
    ExpectBaseline<itk::CudaDerivativeImageFilter<TImage, TImage>>(
      "Derivative", 1e-6, [](auto & filter) { filter.SetDirection(1); });
    ExpectBaseline<itk::CudaSobelEdgeDetectionImageFilter<TImage, TImage>>("Sobel", 1e-6);
  }

  template <typename TImage>
  static void
  ExpectGaussians()
  {
    const auto sigma = [](auto & filter) { filter.SetSigma(2.0); };
    ExpectBaseline<itk::CudaDiscreteGaussianImageFilter<TImage>>(
      "DiscreteGaussian", 1e-5, [](auto & filter) { filter.SetVariance(1.0); });
    ExpectBaseline<itk::CudaSmoothingRecursiveGaussianImageFilter<TImage>>("Smoothing", 1e-5, sigma);
    ExpectBaseline<itk::CudaGradientRecursiveGaussianImageFilter<TImage>>("GaussianGradient", 1e-5, sigma);
    ExpectBaseline<itk::CudaGradientMagnitudeRecursiveGaussianImageFilter<TImage>>("GaussianMagnitude", 1e-5, sigma);
    ExpectBaseline<itk::CudaLaplacianRecursiveGaussianImageFilter<TImage>>("GaussianLaplacian", 1e-5, sigma);
    ExpectBaseline<itk::CudaHessianRecursiveGaussianImageFilter<TImage>>("Hessian", 1e-5, sigma);
  }

  template <typename TImage>
  static void
  ExpectVesselsAndEdges()
  {
    using Hessians = TensorImage<double, TImage::ImageDimension>;
    ExpectBaseline<itk::CudaMultiScaleHessianBasedMeasureImageFilter<TImage, Hessians>>(
      "Objectness", 1e-4, [](auto & filter) {
        filter.SetHessianToMeasureFilter(itk::HessianToObjectnessMeasureImageFilter<Hessians, TImage>::New());
        filter.SetSigmaMinimum(1);
        filter.SetNumberOfSigmaSteps(2);
      });
    ExpectBaseline<itk::CudaCannyEdgeDetectionImageFilter<TImage, TImage>>(
      "Canny", 0, [](auto & filter) { SetCanny(filter); });
  }

  template <typename TImage>
  static void
  ExpectSmoothingThatKeepsEdges()
  {
    using Field = Rebind<TImage, itk::Vector<float, TImage::ImageDimension>>;
    const auto steps = [](auto & filter) {
      filter.SetTimeStep(0.04);
      filter.SetNumberOfIterations(2);
    };
    ExpectBaseline<itk::CudaGradientAnisotropicDiffusionImageFilter<TImage, TImage>>("GradientDiffusion", 1e-5, steps);
    ExpectBaseline<itk::CudaCurvatureAnisotropicDiffusionImageFilter<TImage, TImage>>(
      "CurvatureDiffusion", 5e-5, steps);
    ExpectBaseline<itk::CudaVectorGradientAnisotropicDiffusionImageFilter<Field, Field>>(
      "VectorDiffusion", 1e-5, [](auto & filter) { filter.SetTimeStep(0.04); });
    ExpectBaseline<itk::CudaCurvatureFlowImageFilter<TImage, TImage>>("CurvatureFlow", 1e-5, steps);
    ExpectBaseline<itk::CudaMedianImageFilter<TImage, TImage>>("Median", 0);
    ExpectBaseline<itk::CudaBilateralImageFilter<TImage, TImage>>(
      "Bilateral", 1e-5, [](auto & filter) { filter.SetDomainSigma(0.4); });
  }

  template <typename TImage>
  static void
  ExpectOtherDerivatives()
  {
    using Field = Rebind<TImage, itk::Vector<float, TImage::ImageDimension>>;
    ExpectBaseline<itk::CudaDiscreteGaussianDerivativeImageFilter<TImage, TImage>>(
      "DiscreteDerivative", 1e-5, [](auto & filter) { filter.SetVariance(1.0); });
    ExpectBaseline<itk::CudaDifferenceOfGaussiansGradientImageFilter<TImage, float>>("DifferenceOfGaussians", 0);
    ExpectBaseline<itk::CudaGradientVectorFlowImageFilter<Field, Field>>("GradientVectorFlow", 1e-5);
    ExpectBaseline<itk::CudaLaplacianSharpeningImageFilter<TImage, TImage>>("LaplacianSharpening", 1e-6);
    ExpectBaseline<itk::CudaUnsharpMaskImageFilter<TImage>>("UnsharpMask", 1e-5);
    ExpectBaseline<itk::CudaZeroCrossingImageFilter<TImage, TImage>>("ZeroCrossing", 0);
    ExpectBaseline<itk::CudaZeroCrossingBasedEdgeDetectionImageFilter<TImage, TImage>>("ZeroCrossingEdges", 0);
    ExpectBaseline<itk::CudaStructureTensorImageFilter<TImage>>("StructureTensor", 1e-5);
  }

public:
  template <typename TFilter>
  static void
  SetCanny(TFilter & filter)
  {
    filter.SetVariance(1.0);
    filter.SetLowerThreshold(3);
    filter.SetUpperThreshold(10);
  }

private:
  static void
  Write(const Baseline * baseline, const std::string & file)
  {
    const auto writer = itk::ImageFileWriter<Baseline>::New();
    writer->SetImageIO(itk::MetaImageIO::New());
    writer->SetInput(baseline);
    writer->SetFileName(std::string(TEST_DATA_DIR) + '/' + file);
    writer->UseCompressionOn();
    writer->Update();
  }
};
INSTANTIATE_ON_BOTH_PATHS(Regression);

TEST_P(Regression, Differences2D)
{
  ExpectDifferences<Float2D>();
}
TEST_P(Regression, Differences3D)
{
  ExpectDifferences<Float3D>();
}
TEST_P(Regression, Gaussians2D)
{
  ExpectGaussians<Float2D>();
}
TEST_P(Regression, Gaussians3D)
{
  ExpectGaussians<Float3D>();
}
TEST_P(Regression, VesselsAndEdges2D)
{
  ExpectVesselsAndEdges<Float2D>();
}
TEST_P(Regression, VesselsAndEdges3D)
{
  ExpectVesselsAndEdges<Float3D>();
}

TEST_P(Regression, SmoothingThatKeepsEdges2D)
{
  ExpectSmoothingThatKeepsEdges<Float2D>();
}
TEST_P(Regression, SmoothingThatKeepsEdges3D)
{
  ExpectSmoothingThatKeepsEdges<Float3D>();
}
TEST_P(Regression, OtherDerivatives2D)
{
  ExpectOtherDerivatives<Float2D>();
}
TEST_P(Regression, OtherDerivatives3D)
{
  ExpectOtherDerivatives<Float3D>();
}

// The kernels of N4 and its spline know no dimension.
TEST_P(Regression, BiasCorrection)
{
  ExpectBaseline<itk::CudaN4BiasFieldCorrectionImageFilter<Float2D>>("BiasCorrection", 2e-3);
  using Lattice = itk::Image<itk::Vector<float, 1>, 2>;
  ExpectBaseline<itk::CudaBSplineControlPointImageFilter<Lattice>>("ControlPoints", 1e-5, [](auto & filter) {
    filter.SetSize({ 50, 40 });
  });
}

// The pointwise kernel knows no dimension.
TEST_P(Regression, Intensities)
{
  using Bytes = itk::Image<unsigned char, 2>;
  ExpectBaseline<itk::CudaCastImageFilter<Bytes, Float2D>>("Cast", 0);
  ExpectBaseline<itk::CudaSigmoidImageFilter<Float2D, Float2D>>("Sigmoid", 1e-6, [](auto & filter) {
    filter.SetAlpha(-20);
    filter.SetBeta(150);
    filter.SetOutputMaximum(1);
  });
  ExpectBaseline<itk::CudaRescaleIntensityImageFilter<Float2D, Bytes>>(
    "Rescale", 0, [](auto & filter) { filter.SetOutputMaximum(100); });
  ExpectBaseline<itk::CudaIntensityWindowingImageFilter<Float2D, Bytes>>(
    "Windowing", 0, [](auto & filter) { filter.SetWindowLevel(100, 170); });
  ExpectBaseline<itk::CudaShiftScaleImageFilter<Float2D, Bytes>>("ShiftScale", 0, [](auto & filter) {
    filter.SetShift(-50);
    filter.SetScale(1.7);
  });
  ExpectBaseline<itk::CudaClampImageFilter<Float2D, Bytes>>(
    "Clamp", 0, [](auto & filter) { filter.SetBounds(50, 200); });
  ExpectBaseline<itk::CudaBinaryThresholdImageFilter<Float2D, Bytes>>(
    "BinaryThreshold", 0, [](auto & filter) { filter.SetLowerThreshold(180); });
  ExpectBaseline<itk::CudaVectorMagnitudeImageFilter<itk::Image<itk::Vector<float, 2>, 2>, Float2D>>("VectorMagnitude",
                                                                                                     0);
}

TEST_P(Regression, MatchingAndShrinking)
{
  ExpectBaseline<itk::CudaHistogramMatchingImageFilter<Float2D, Float2D>>("HistogramMatching", 0, [](auto & filter) {
    const auto ramp = EmptyImage<Float2D>(SmallSize<2>());
    std::iota(ramp->GetBufferPointer(), ramp->GetBufferPointer() + SamplesOf(*ramp).count, 0.0F);
    filter.SetReferenceImage(ramp);
    filter.SetNumberOfMatchPoints(7);
  });
  const auto thirds = [](auto & filter) { filter.SetShrinkFactors(3); };
  ExpectBaseline<itk::CudaShrinkImageFilter<Float3D, Float3D>>("Shrink", 0, thirds);
  ExpectBaseline<itk::CudaBinShrinkImageFilter<Float3D, Float3D>>("BinShrink", 0, thirds);
}

TEST_P(Regression, Resampling)
{
  const auto turn = [](auto & filter) {
    filter.SetOutputParametersFromImage(filter.GetInput());
    filter.SetTransform(Turn(*filter.GetInput()));
  };
  ExpectBaseline<Resample<Float2D>>("Resample", 1e-6, turn);
  ExpectBaseline<Resample<Float3D>>("Resample", 1e-5, [&turn](auto & filter) {
    turn(filter);
    filter.SetInterpolator(itk::BSplineInterpolateImageFunction<Float3D>::New());
  });
  ExpectBaseline<itk::CudaExpandImageFilter<Float2D, Float2D>>(
    "Expand", 1e-6, [](auto & filter) { filter.SetExpandFactors(3); });

  const auto scan = RealImage<Float2D>();
  const auto source = New<itk::CudaTransformToDisplacementFieldFilter<Field<2>>>();
  source->SetTransform(Turn(*scan));
  source->SetReferenceImage(scan);
  source->UseReferenceImageOn();
  ExpectBaselineOf(*source, "TransformField", 1e-6);
}

// The kernels of masks know no dimension.
TEST_P(Regression, MasksAndLabels)
{
  using Bytes = itk::Image<unsigned char, 3>;
  using Flat = itk::FlatStructuringElement<3>;
  const auto mask = RealImage<Bytes>();
  std::for_each_n(mask->GetBufferPointer(), SamplesOf(*mask).count, [](auto & pixel) { pixel = pixel > 70 ? 255 : 0; });
  const auto ofMask = [&mask](auto & filter) { filter.SetInput(mask); };
  const auto byBall = [](auto & filter) { filter.SetKernel(Flat::Ball({ { 2, 2, 1 } })); };
  const auto both = [&](auto & filter) {
    ofMask(filter);
    byBall(filter);
  };
  ExpectBaseline<itk::CudaBinaryDilateImageFilter<Bytes, Bytes, Flat>>("BinaryDilate", 0, both);
  ExpectBaseline<itk::CudaBinaryErodeImageFilter<Bytes, Bytes, Flat>>("BinaryErode", 0, both);
  ExpectBaseline<itk::CudaBinaryMorphologicalOpeningImageFilter<Bytes, Bytes, Flat>>("BinaryOpening", 0, both);
  ExpectBaseline<itk::CudaBinaryMorphologicalClosingImageFilter<Bytes, Bytes, Flat>>("BinaryClosing", 0, both);
  ExpectBaseline<itk::CudaGrayscaleDilateImageFilter<Bytes, Bytes, Flat>>("GreyDilate", 0, byBall);
  ExpectBaseline<itk::CudaGrayscaleErodeImageFilter<Bytes, Bytes, Flat>>("GreyErode", 0, byBall);
  ExpectBaseline<itk::CudaMorphologicalGradientImageFilter<Bytes, Bytes, Flat>>("MorphologicalGradient", 0, byBall);
  ExpectBaseline<itk::CudaBinaryContourImageFilter<Bytes, Bytes>>("BinaryContour", 0, ofMask);
  ExpectBaseline<itk::CudaLabelContourImageFilter<Bytes, Bytes>>("LabelContour", 0, ofMask);
  ExpectBaseline<itk::CudaBinaryFillholeImageFilter<Bytes>>("FillHoles", 0, ofMask);
  ExpectBaseline<itk::CudaConnectedComponentImageFilter<Bytes, Rebind<Bytes, std::uint16_t>>>("Components", 0, ofMask);
  ExpectBaseline<itk::CudaConnectedThresholdImageFilter<Bytes, Bytes>>("ConnectedThreshold", 0, [&](auto & filter) {
    filter.SetUpper(60);
    filter.SetSeed(mask->GetBufferedRegion().GetIndex());
  });
  ExpectBaseline<itk::CudaRegionalMaximaImageFilter<Bytes, Bytes>>("RegionalMaxima", 0);
  ExpectBaseline<itk::CudaRegionalMinimaImageFilter<Bytes, Bytes>>("RegionalMinima", 0);
  ExpectBaseline<itk::CudaSignedMaurerDistanceMapImageFilter<Bytes, Float3D>>("SignedDistance", 0, ofMask);
  ExpectBaseline<itk::CudaOtsuThresholdImageFilter<Bytes, Bytes>>("Otsu", 0);
  ExpectBaseline<itk::CudaRelabelComponentImageFilter<Bytes, Bytes>>("Relabel", 0);
}

using GPURealImages = GPUTest;

TEST_F(GPURealImages, EveryCannyVoxelIsITKs)
{
  using Canny = itk::CudaCannyEdgeDetectionImageFilter<Float3D, Float3D>;
  const auto input = RealImage<Float3D>();
  const auto filter = NewFilter<Canny>(input);
  const auto reference = NewReference<Canny>(input);
  Regression::SetCanny(*filter);
  Regression::SetCanny(*reference);
  reference->Update();
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*filter)), SamplesOf(*reference->GetOutput())));
}
} // namespace
} // namespace test
