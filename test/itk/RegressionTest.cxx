// SPDX-License-Identifier: Apache-2.0
#include "itkCudaCannyEdgeDetectionImageFilter.h"
#include "itkCudaDerivativeImageFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaGradientImageFilter.h"
#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaGradientRecursiveGaussianImageFilter.h"
#include "itkCudaHessianRecursiveGaussianImageFilter.h"
#include "itkCudaLaplacianImageFilter.h"
#include "itkCudaLaplacianRecursiveGaussianImageFilter.h"
#include "itkCudaMultiScaleHessianBasedMeasureImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "itkCudaSobelEdgeDetectionImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkMetaImageIO.h"
#include "itkNiftiImageIO.h"
#include "itkPNGImageIO.h"
#include "support/BothPaths.h"
#include "support/Tensors.h"

// Real images against baselines that ITK's CPU filters made. A baseline holds a regular sample of the output's values.
namespace test
{
namespace
{
using Baseline = itk::Image<float, 1>;

template <typename TImage>
typename TImage::Pointer
Read(const std::string & name, itk::ImageIOBase * io)
{
  const auto reader = itk::ImageFileReader<TImage>::New();
  reader->SetImageIO(io);
  reader->SetFileName(std::string(TEST_DATA_DIR) + '/' + name);
  reader->Update();
  typename TImage::Pointer image = reader->GetOutput();
  image->DisconnectPipeline();
  return image;
}

template <typename TImage>
typename TImage::Pointer
RealImage()
{
  auto image = TImage::ImageDimension == 2
                 ? Read<TImage>("Input/BrainProtonDensitySlice.png", itk::PNGImageIO::New())
                 : Read<TImage>("Input/KmeansTest_T1UCharRaw.nii.gz", itk::NiftiImageIO::New());
  MakeOblique(*image);
  return image;
}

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

class Regression : public BothPathsTest
{
protected:
  template <typename TFilter, typename TConfigure = Defaults>
  static void
  ExpectBaseline(const std::string & name, double tolerance, const TConfigure & configure = {})
  {
    const auto        input = RealImage<typename TFilter::InputImageType>();
    const std::string file = "Baseline/" + name + std::to_string(input->GetImageDimension()) + "D.mha";
    if (std::getenv("ITK_CUDA_FEATURES_REMAKE_BASELINES") != nullptr)
    {
      const auto reference = NewReference<TFilter>(input);
      configure(*reference);
      reference->Update();
      Write(Sample(SamplesOf(*reference->GetOutput())), file);
    }
    const auto filter = NewFilter<TFilter>(input);
    configure(*filter);
    EXPECT_TRUE(IsClose(SamplesOf(*Sample(SamplesOf(Run(*filter)))),
                        SamplesOf(*Read<Baseline>(file, itk::MetaImageIO::New())),
                        tolerance))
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
