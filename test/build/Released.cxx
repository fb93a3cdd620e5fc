// SPDX-License-Identifier: Apache-2.0
// A program against the released interface that the manual shows. It must build and pass unchanged.
#include "CudaImageFeatures/Canny.h"
#include "CudaImageFeatures/Convolution.h"
#include "CudaImageFeatures/DiscreteGaussian.h"
#include "CudaImageFeatures/Error.h"
#include "CudaImageFeatures/FunctorStencil.h"
#include "CudaImageFeatures/Geometry.h"
#include "CudaImageFeatures/Gradient.h"
#include "CudaImageFeatures/HessianMeasure.h"
#include "CudaImageFeatures/JacobianDeterminant.h"
#include "CudaImageFeatures/Laplacian.h"
#include "CudaImageFeatures/LocalExtrema.h"
#include "CudaImageFeatures/MultiScaleMeasure.h"
#include "CudaImageFeatures/RecursiveGaussian.h"
#include "CudaImageFeatures/Runtime.h"
#include "CudaImageFeatures/Sobel.h"
#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/Types.h"
#include "CudaImageFeatures/VectorGradientMagnitude.h"
#include "itkCudaCannyEdgeDetectionImageFilter.h"
#include "itkCudaDerivativeImageFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaDisplacementFieldJacobianDeterminantFilter.h"
#include "itkCudaFeaturesGaussianImageFilter.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkCudaGradientImageFilter.h"
#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaGradientRecursiveGaussianImageFilter.h"
#include "itkCudaHessian3DToVesselnessMeasureImageFilter.h"
#include "itkCudaHessianRecursiveGaussianImageFilter.h"
#include "itkCudaHessianToObjectnessMeasureImageFilter.h"
#include "itkCudaImageFeaturesFactory.h"
#include "itkCudaLaplacianImageFilter.h"
#include "itkCudaLaplacianRecursiveGaussianImageFilter.h"
#include "itkCudaLocalExtremaImageFilter.h"
#include "itkCudaMultiScaleHessianBasedMeasureImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "itkCudaSobelEdgeDetectionImageFilter.h"
#include "itkCudaStencilImageFilter.h"
#include "itkCudaSymmetricEigenAnalysisImageFilter.h"
#include "itkCudaVectorGradientMagnitudeImageFilter.h"

#include <iostream>
#include <numeric>

namespace
{
namespace cuda = itk::CudaFeatures;
using Volume = itk::Image<float, 3>;
using Hessians = itk::Image<itk::SymmetricSecondRankTensor<double, 3>, 3>;

void
Expect(bool holds, const char * what)
{
  if (!holds)
  {
    throw std::runtime_error(std::string("Wrong: ") + what);
  }
}

/** A user's own subclass of the base, through its protected interface. */
class OwnMagnitude : public itk::CudaFeaturesImageFilter<itk::GradientMagnitudeImageFilter<Volume, Volume>>
{
public:
  using Pointer = itk::SmartPointer<OwnMagnitude>;
  itkFactorylessNewMacro(OwnMagnitude);

protected:
  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    return {};
  }
  [[nodiscard]] bool
  GetNeedsHostPixels() const override
  {
    return false;
  }
  void
  GenerateDataOnGPU(const GPUUpdate & update) override
  {
    RunStencil(update,
               cuda::GradientMagnitudeOperator<InputComponent, OutputComponent, Dimension>(),
               { cuda::BoundaryKind::ZeroFlux });
  }
};

template <typename TFilter>
auto
CenterAfter(const itk::SmartPointer<TFilter> & filter, const typename TFilter::InputImageType * input)
{
  filter->SetInput(input);
  filter->SetDevice(cuda::CurrentDevice);
  filter->GPUEnabledOn();
  filter->Update();
  Expect(filter->GetRanOnGPU() == cuda::WhyNoGPU().empty(), "where a filter ran");
  return filter->GetOutput()->GetPixel({ { 16, 16, 16 } });
}

void
UseFilters()
{
  const auto ramp = Volume::New();
  ramp->SetRegions(Volume::SizeType::Filled(32));
  ramp->Allocate();
  std::iota(ramp->GetBufferPointer(), ramp->GetBufferPointer() + 32 * 32 * 32, 0.0F);
  Expect(CenterAfter(itk::CudaGradientImageFilter<Volume>::New(), ramp)[1] == 32, "the gradient");
  Expect(std::abs(CenterAfter(OwnMagnitude::New(), ramp) - 1024.5) < 0.01, "a subclass");
  Expect(std::abs(CenterAfter(itk::CudaDiscreteGaussianImageFilter<Volume>::New(), ramp) - 16912) < 0.01,
         "the discrete Gaussian");
  const auto gaussian = itk::CudaGradientRecursiveGaussianImageFilter<Volume>::New();
  gaussian->ApproximateOn();
  Expect(std::abs(CenterAfter(gaussian, ramp)[2] - 1024) < 1, "the Gaussian gradient");
  const auto canny = itk::CudaCannyEdgeDetectionImageFilter<Volume, Volume>::New();
  canny->SetUpperThreshold(2000);
  Expect(CenterAfter(canny, ramp) == 0 && canny->GetNonMaximumSuppressionImage()->GetBufferPointer() != nullptr,
         "Canny");
  const auto extrema = itk::CudaLocalExtremaImageFilter<Volume>::New();
  Expect(CenterAfter(extrema, ramp) == 0 && extrema->GetIndices().size() == 1, "the extrema");

  itk::CudaImageFeaturesFactory::RegisterOneFactory()->Override<OwnMagnitude>();
  const auto scales = itk::MultiScaleHessianBasedMeasureImageFilter<Volume, Hessians>::New();
  Expect(std::string(scales->GetNameOfClass()) == "CudaMultiScaleHessianBasedMeasureImageFilter", "the factory");
  itk::CudaImageFeaturesFactory::UnRegisterOneFactory();
}

/** Each launcher must link, and refuse a null pointer. */
void
UseLaunchers()
{
  const auto refuses = [](const auto & launch) {
    try
    {
      launch();
    }
    catch (const cuda::Error &)
    {
      return;
    }
    Expect(false, "a launcher took a null pointer");
  };
  const cuda::Extent                 size{ 8, 8, 8 };
  const cuda::ImageView<const float> none{ nullptr, size };
  float *                            out = nullptr;
  const cuda::Grid                   grid{ 3, { 1, 2, 3 }, cuda::Identity<double, 3>() };
  cuda::GaussianProgram              program = cuda::HessianRecursiveGaussian(grid, 2, true);
  program.approximate = true;
  const cuda::MultiScaleMeasure measure{ grid, { 1, 2 }, { cuda::HessianMeasure::Kind::Vesselness }, true, false };
  const cuda::SeparableKernel<float, float, 3> kernel{ { { 1 }, { 1 } }, {}, {}, true };
  const cuda::CannyParameters<float, 3>        canny{ kernel.taps, 1, 2 };
  Expect(program.OutputsPerComponent() == 6 && program.passes.front().fields.front().recursion.sigmaInPixels > 0,
         "a program");
  Expect(cuda::ScratchBytes(program, size) > 0 && cuda::ScratchBytes(measure, size) > 0 &&
           cuda::ScratchBytes(kernel, size) > 0 && cuda::ScratchBytes(canny, size) > 0,
         "the scratch");
  refuses([&] { cuda::LaunchRecursiveGaussian(program, none, out, cuda::Scratch{}); });
  refuses([&] { cuda::LaunchMultiScaleMeasure(measure, none, out, {}, nullptr, out, out); });
  refuses([&] { cuda::LaunchSeparable(kernel, none, out, {}); });
  refuses([&] { cuda::LaunchCanny(canny, none, out, out, {}); });
  refuses([&] { cuda::LaunchStencil(cuda::LaplacianOperator<float, float, 3>(), none, out); });
  refuses([&] { cuda::LaunchStencil(cuda::SobelOperator<float, float, 3>(), none, out); });
  refuses([&] { cuda::LaunchStencil(cuda::ConvolutionOperator<float, float, 3, float>(0, { 1 }), none, out); });
  refuses([&] { cuda::LaunchStencil(cuda::JacobianDeterminantOperator<float, float, 3>(), none, out); });
  refuses([&] { cuda::LaunchStencil(cuda::VectorGradientMagnitudeOperator<float, float, 3>(true), none, out); });
  refuses([&] { cuda::LaunchStencil(cuda::HessianMeasureOperator<float, float, 3>({}), none, out); });
}

void
UseSettings()
{
  cuda::SetRequireGPU(cuda::GetRequireGPU());
  cuda::SetMemoryLimitInBytes(cuda::NoMemoryLimit);
  cuda::ReleaseCachedMemory();
  cuda::ResetStatistics();
  const auto [up, down, peak, held, pinned] = cuda::GetStatistics();
  Expect(up + down + peak + held + pinned == 0 && cuda::GetMemoryLimitInBytes() == cuda::NoMemoryLimit,
         "the statistics");
  const cuda::OutOfMemoryError error(2, 1);
  Expect(error.BytesNeeded() == 2 && error.BytesAvailable() == 1, "the error");
}
} // namespace

int
main()
try
{
  UseFilters();
  UseLaunchers();
  UseSettings();
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
