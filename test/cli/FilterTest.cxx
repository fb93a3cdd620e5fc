// SPDX-License-Identifier: Apache-2.0
#include "cli/Program.h"

#include "itkCannyEdgeDetectionImageFilter.h"
#include "itkDerivativeImageFilter.h"
#include "itkDiscreteGaussianImageFilter.h"
#include "itkDisplacementFieldJacobianDeterminantFilter.h"
#include "itkGradientImageFilter.h"
#include "itkGradientMagnitudeImageFilter.h"
#include "itkGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkGradientRecursiveGaussianImageFilter.h"
#include "itkHessian3DToVesselnessMeasureImageFilter.h"
#include "itkHessianToObjectnessMeasureImageFilter.h"
#include "itkLaplacianImageFilter.h"
#include "itkLaplacianRecursiveGaussianImageFilter.h"
#include "itkMultiScaleHessianBasedMeasureImageFilter.h"
#include "itkSmoothingRecursiveGaussianImageFilter.h"
#include "itkSobelEdgeDetectionImageFilter.h"
#include "itkVectorGradientMagnitudeImageFilter.h"

namespace test
{
namespace
{
using Field = itk::Image<itk::Vector<float, 3>, 3>;
using Hessian = itk::HessianRecursiveGaussianImageFilter<Float3D>;
using Hessians = Hessian::OutputImageType;
using Objectness = itk::HessianToObjectnessMeasureImageFilter<Hessians, Float3D>;
using Vesselness = itk::Hessian3DToVesselnessMeasureImageFilter<float>;

/** Each command, with its options, against ITK's filter with its setters. The parameter is whether to use the GPU. */
class ProgramFilters
  : public GPUProgram
  , public ::testing::WithParamInterface<bool>
{
protected:
  void
  SetUp() override
  {
    if (GetParam())
    {
      GPUProgram::SetUp();
    }
    const auto shorts = FileImage<Short3D>();
    itk::WriteImage(shorts, "in.mha");
    std::copy_n(shorts->GetBufferPointer(), SamplesOf(*shorts).count, volume->GetBufferPointer());
  }

  /** Writes out.mha. */
  static Loaded
  Result(const std::string & command)
  {
    const Finished finished = Run(Split(command + " out.mha" + (GetParam() ? "" : " --cpu")));
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_NE(finished.out.find(GetParam() ? "on the GPU" : "on the CPU"), std::string::npos) << command;
    return Load("out.mha");
  }

  template <typename TFilter, typename TConfigure = Defaults>
  void
  Expect(const std::string &                      command,
         const typename TFilter::InputImageType * input,
         Tolerance                                tolerance,
         const TConfigure &                       configure = {})
  {
    const auto reference = NewFilter<TFilter>(input);
    configure(*reference);
    reference->Update();
    const Loaded result = Result(command);
    const auto   expected = DoublesOf(*reference->GetOutput());
    EXPECT_TRUE(IsClose(result.Values(), SamplesOf(expected), tolerance.error)) << command;
    EXPECT_NE(std::count(expected.begin(), expected.end(), 0.0), static_cast<std::ptrdiff_t>(expected.size()))
      << command;
    EXPECT_TRUE(HasGeometryOf(*result.image, *volume)) << command;
  }

  Float3D::Pointer volume = FileImage<Float3D>();
};
INSTANTIATE_TEST_SUITE_P(GPU, ProgramFilters, ::testing::Values(true));
INSTANTIATE_TEST_SUITE_P(CPU, ProgramFilters, ::testing::Values(false));

constexpr Tolerance Differences = DifferenceTolerance<float>;

TEST_P(ProgramFilters, Differences)
{
  using Gradient = itk::GradientImageFilter<Float3D>;
  Expect<Gradient>("gradient in.mha", volume, Differences);
  Expect<Gradient>("gradient --ignore-spacing --ignore-direction in.mha", volume, Differences, [](auto & filter) {
    filter.UseImageSpacingOff();
    filter.UseImageDirectionOff();
  });
  Expect<itk::GradientMagnitudeImageFilter<Float3D, Float3D>>("gradient-magnitude in.mha", volume, Differences);
  Expect<itk::LaplacianImageFilter<Float3D, Float3D>>("laplacian in.mha", volume, Differences);
  Expect<itk::SobelEdgeDetectionImageFilter<Float3D, Float3D>>("sobel in.mha", volume, Differences);
  Expect<itk::DerivativeImageFilter<Float3D, Float3D>>(
    "derivative --axis 2 --order 2 in.mha", volume, Differences, [](auto & filter) {
      filter.SetDirection(2);
      filter.SetOrder(2);
    });
}

TEST_P(ProgramFilters, VectorFields)
{
  const auto field = FileImage<Field>(SmallSize<3>(), 1);
  itk::WriteImage(field, "field.nii.gz");
  itk::WriteImage(field, "field.nrrd");
  // NIfTI rounds the spacing to float.
  Expect<itk::DisplacementFieldJacobianDeterminantFilter<Field>>("jacobian-determinant field.nii.gz", field, { 1e-5 });
  Expect<itk::VectorGradientMagnitudeImageFilter<Field>>(
    "vector-gradient-magnitude --sum-of-squares field.nrrd", field, Differences, [](auto & filter) {
      filter.SetUsePrincipleComponents(false);
    });
  const Loaded rotated = Result("jacobian-determinant --use-direction field.nrrd");
  EXPECT_FALSE(IsClose(rotated.Values(), Result("jacobian-determinant --ignore-direction field.nrrd").Values(), 0.01));
}

TEST_P(ProgramFilters, Gaussians)
{
  const auto sigmas = itk::MakeVector(1.0, 2.0, 3.0);
  const auto normalized = [](auto & filter) {
    filter.SetSigma(2);
    filter.SetNormalizeAcrossScale(true);
  };
  Expect<itk::SmoothingRecursiveGaussianImageFilter<Float3D>>(
    "smooth --sigma 1,2,3 in.mha", volume, GaussianTolerance, [&](auto & filter) { filter.SetSigmaArray(sigmas); });
  Expect<itk::DiscreteGaussianImageFilter<Float3D>>(
    "discrete-gaussian --sigma 1,2,3 --maximum-error 0.001 --maximum-kernel-width 6 in.mha",
    volume,
    GaussianTolerance,
    [&](auto & filter) {
      filter.SetSigmaArray(sigmas);
      filter.SetMaximumError(0.001);
      filter.SetMaximumKernelWidth(6);
    });
  Expect<itk::RecursiveGaussianImageFilter<Float3D>>(
    "recursive-gaussian --sigma 2 --normalize --axis 1 --order 2 in.mha",
    volume,
    GaussianTolerance,
    [&](auto & filter) {
      normalized(filter);
      filter.SetDirection(1);
      filter.SetSecondOrder();
    });
  Expect<itk::GradientRecursiveGaussianImageFilter<Float3D>>(
    "gaussian-gradient --sigma 2 --normalize in.mha", volume, GaussianTolerance, normalized);
  Expect<itk::GradientMagnitudeRecursiveGaussianImageFilter<Float3D>>(
    "gaussian-gradient-magnitude --sigma 2 --normalize in.mha", volume, GaussianTolerance, normalized);
  Expect<itk::LaplacianRecursiveGaussianImageFilter<Float3D>>(
    "gaussian-laplacian --sigma 2 --normalize in.mha", volume, GaussianTolerance, normalized);
  Expect<Hessian>("hessian --sigma 2 --normalize in.mha", volume, GaussianTolerance, normalized);
  EXPECT_EQ(Result("smooth --keep-type in.mha").component, itk::IOComponentEnum::SHORT);
}

TEST_P(ProgramFilters, Measures)
{
  const auto hessian = NewFilter<Hessian>(volume);
  hessian->Update();
  const Hessians * tensors = hessian->GetOutput();
  itk::WriteImage(tensors, "tensors.nrrd");

  using Eigenvalues = itk::SymmetricEigenAnalysisImageFilter<Hessians, itk::Image<itk::FixedArray<double, 3>, 3>>;
  Expect<Eigenvalues>("eigenvalues in.mha", tensors, MeasureTolerance, [](auto & filter) {
    filter.SetDimension(3);
    filter.OrderEigenValuesBy(itk::EigenValueOrderEnum::OrderByValue);
  });
  Expect<Eigenvalues>("eigenvalues --by-magnitude tensors.nrrd", tensors, Differences, [](auto & filter) {
    filter.SetDimension(3);
    filter.OrderEigenValuesBy(itk::EigenValueOrderEnum::OrderByMagnitude);
  });
  Expect<Objectness>("objectness --object-dimension 2 --alpha 0.4 --beta 0.7 --gamma 3 --dark --unscaled tensors.nrrd",
                     tensors,
                     MeasureTolerance,
                     [](auto & filter) {
                       filter.SetObjectDimension(2);
                       filter.SetAlpha(0.4);
                       filter.SetBeta(0.7);
                       filter.SetGamma(3);
                       filter.BrightObjectOff();
                       filter.ScaleObjectnessMeasureOff();
                     });
  Expect<Vesselness>("vesselness --alpha1 0.7 --alpha2 1.5 in.mha", tensors, MeasureTolerance, [](auto & filter) {
    filter.SetAlpha1(0.7);
    filter.SetAlpha2(1.5);
  });
  Expect<itk::MultiScaleHessianBasedMeasureImageFilter<Float3D, Hessians>>(
    "multiscale --measure vesselness --sigma-min 1.5 --sigma-max 3 --steps 3 in.mha",
    volume,
    MeasureTolerance,
    [](auto & filter) {
      filter.SetHessianToMeasureFilter(Vesselness::New());
      filter.SetSigmaMinimum(1.5);
      filter.SetSigmaMaximum(3);
      filter.SetNumberOfSigmaSteps(3);
    });
}

TEST_P(ProgramFilters, Canny)
{
  Expect<itk::CannyEdgeDetectionImageFilter<Float3D, Float3D>>(
    "canny --sigma 1.5 --lower 0.5 --upper 1.5 in.mha", volume, { 0 }, [](auto & filter) {
      filter.SetVariance(2.25);
      filter.SetLowerThreshold(0.5);
      filter.SetUpperThreshold(1.5);
    });
  EXPECT_EQ(Load("out.mha").component, itk::IOComponentEnum::UCHAR);
}

TEST_P(ProgramFilters, ExtremaWithThresholdsThatThePixelTypeLacks)
{
  const auto image = FileImage<Byte2D>({ { 9, 3 } });
  image->FillBuffer(10);
  image->SetPixel({ { 1, 1 } }, 20);
  image->SetPixel({ { 4, 1 } }, 30);
  image->SetPixel({ { 7, 1 } }, 0);
  itk::WriteImage(image, "peaks.mha");
  const auto marked = [](const std::string & options) {
    const auto values = DoublesOf(*Result("local-extrema peaks.mha " + options).image);
    return std::vector<double>{ values[10], values[13], values[16] };
  };
  EXPECT_EQ(marked(""), std::vector<double>({ 1, 1, 0 }));
  EXPECT_EQ(marked("--threshold 19.5"), std::vector<double>({ 1, 1, 0 }));
  EXPECT_EQ(marked("--threshold 20"), std::vector<double>({ 0, 1, 0 }));
  EXPECT_EQ(marked("--threshold 266"), std::vector<double>({ 0, 0, 0 }));
  EXPECT_EQ(marked("--threshold -1"), std::vector<double>({ 1, 1, 0 }));
  EXPECT_EQ(marked("--minima --threshold 0.5"), std::vector<double>({ 0, 0, 1 }));
  EXPECT_EQ(marked("--minima --threshold -1"), std::vector<double>({ 0, 0, 0 }));
}

template <typename TImage>
class ProgramTypes : public ProgramTest
{};
TYPED_TEST_SUITE(ProgramTypes, ImageTypes);

TYPED_TEST(ProgramTypes, GiveTheResultOfTheSameValuesAsDoubles)
{
  constexpr unsigned int D = TypeParam::ImageDimension;
  const auto             values = FileImage<itk::Image<unsigned char, D>>(itk::Size<D>::Filled(7));
  const auto             save = [&](auto image, const char * path) {
    std::copy_n(values->GetBufferPointer(), SamplesOf(*values).count, image->GetBufferPointer());
    itk::WriteImage(image, path);
  };
  save(FileImage<TypeParam>(itk::Size<D>::Filled(7)), "own.mha");
  save(FileImage<itk::Image<double, D>>(itk::Size<D>::Filled(7)), "double.mha");
  for (const std::string & command :
       Split("gradient gradient-magnitude laplacian derivative sobel smooth discrete-gaussian recursive-gaussian "
             "gaussian-gradient gaussian-gradient-magnitude gaussian-laplacian hessian eigenvalues objectness "
             "multiscale local-extrema"))
  {
    ASSERT_TRUE(this->Succeeds({ command, "own.mha", "a.mha" })) << command;
    ASSERT_TRUE(this->Succeeds({ command, "double.mha", "b.mha" })) << command;
    EXPECT_TRUE(IsClose(this->Load("a.mha").Values(), this->Load("b.mha").Values(), MeasureTolerance.error)) << command;
  }
  for (const char * command : { "smooth", "discrete-gaussian" })
  {
    ASSERT_TRUE(this->Succeeds({ command, "own.mha", "a.mha", "--keep-type" }));
    EXPECT_EQ(this->Load("a.mha").component, this->Load("own.mha").component);
  }
}
} // namespace
} // namespace test
