// SPDX-License-Identifier: Apache-2.0
#include "cli/Program.h"

#include "itkBilateralImageFilter.h"
#include "itkCannyEdgeDetectionImageFilter.h"
#include "itkCudaFeatures/detail/LinkedITK.h"
#include "itkCurvatureAnisotropicDiffusionImageFilter.h"
#include "itkCurvatureFlowImageFilter.h"
#include "itkDerivativeImageFilter.h"
#include "itkDifferenceOfGaussiansGradientImageFilter.h"
#include "itkDiscreteGaussianDerivativeImageFilter.h"
#include "itkDiscreteGaussianImageFilter.h"
#include "itkDisplacementFieldJacobianDeterminantFilter.h"
#include "itkExponentialDisplacementFieldImageFilter.h"
#include "itkGradientAnisotropicDiffusionImageFilter.h"
#include "itkGradientImageFilter.h"
#include "itkGradientMagnitudeImageFilter.h"
#include "itkGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkGradientRecursiveGaussianImageFilter.h"
#include "itkGradientVectorFlowImageFilter.h"
#include "itkHessian3DToVesselnessMeasureImageFilter.h"
#include "itkHessianToObjectnessMeasureImageFilter.h"
#include "itkLaplacianImageFilter.h"
#include "itkLaplacianRecursiveGaussianImageFilter.h"
#include "itkLaplacianSharpeningImageFilter.h"
#include "itkMedianImageFilter.h"
#include "itkMultiScaleHessianBasedMeasureImageFilter.h"
#include "itkSmoothingRecursiveGaussianImageFilter.h"
#include "itkSobelEdgeDetectionImageFilter.h"
#include "itkUnsharpMaskImageFilter.h"
#include "itkVectorGradientAnisotropicDiffusionImageFilter.h"
#include "itkVectorGradientMagnitudeImageFilter.h"
#include "itkVectorMagnitudeImageFilter.h"
#include "itkZeroCrossingBasedEdgeDetectionImageFilter.h"

#include <set>

namespace test
{
namespace
{
using Field = itk::Image<itk::Vector<float, 3>, 3>;
using Hessian = itk::HessianRecursiveGaussianImageFilter<Float3D>;
using Hessians = Hessian::OutputImageType;
using Objectness = itk::HessianToObjectnessMeasureImageFilter<Hessians, Float3D>;
using Vesselness = itk::Hessian3DToVesselnessMeasureImageFilter<float>;

/** Each command, with its options, against ITK's filter with its setters. */
class ProgramFilters : public ProgramOnEither
{
protected:
  void
  SetUp() override
  {
    ProgramOnEither::SetUp();
    const auto shorts = FileImage<Short3D>();
    itk::WriteImage(shorts, "in.mha");
    std::copy_n(shorts->GetBufferPointer(), SamplesOf(*shorts).count, volume->GetBufferPointer());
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
constexpr Tolerance Iterations{ 5e-5 };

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
  Expect<itk::DisplacementFieldJacobianDeterminantFilter<Field>>(
    std::string("jacobian-determinant field.nii.gz") +
      (itk::CudaFeatures::detail::JacobianOfITKUsesDirection() ? "" : " --ignore-direction"),
    field,
    { 1e-5 });
  Expect<itk::VectorGradientMagnitudeImageFilter<Field>>(
    "vector-gradient-magnitude --sum-of-squares field.nrrd", field, Differences, [](auto & filter) {
      filter.SetUsePrincipleComponents(false);
    });
  const Loaded rotated = Result("jacobian-determinant --use-direction field.nrrd");
  EXPECT_TRUE(IsIdentical(rotated.Values(), Result("jacobian-determinant field.nrrd").Values()));
  Expect<itk::VectorMagnitudeImageFilter<Field, Float3D>>("vector-magnitude field.nrrd", field, Differences);
  Expect<itk::GradientVectorFlowImageFilter<Field, Field>>(
    "gradient-vector-flow --iterations 3 --noise-level 50 field.nrrd", field, Iterations, [](auto & filter) {
      filter.SetIterationNum(3);
      filter.SetNoiseLevel(50);
    });
  Expect<itk::VectorGradientAnisotropicDiffusionImageFilter<Field, Field>>(
    "vector-diffusion field.nrrd", field, Iterations, [](auto & filter) {
      filter.SetNumberOfIterations(5);
      filter.SetTimeStep(0.7 / 16);
    });
  Expect<itk::ExponentialDisplacementFieldImageFilter<Field, Field>>(
    "exponential-field --inverse --squarings 2 field.nrrd", field, Iterations, [](auto & filter) {
      filter.ComputeInverseOn();
      filter.AutomaticNumberOfIterationsOff();
      filter.SetMaximumNumberOfIterations(2);
    });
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

TEST_P(ProgramFilters, Denoisers)
{
  Expect<itk::GradientAnisotropicDiffusionImageFilter<Float3D, Float3D>>(
    "gradient-diffusion --conductance 2 in.mha", volume, Iterations, [](auto & filter) {
      filter.SetNumberOfIterations(5);
      filter.SetConductanceParameter(2);
      filter.SetTimeStep(0.7 / 16);
    });
  Expect<itk::CurvatureAnisotropicDiffusionImageFilter<Float3D, Float3D>>(
    "curvature-diffusion --iterations 2 --ignore-spacing in.mha", volume, Iterations, [](auto & filter) {
      filter.SetNumberOfIterations(2);
      filter.SetTimeStep(1.0 / 16);
      filter.UseImageSpacingOff();
    });
  Expect<itk::CurvatureFlowImageFilter<Float3D, Float3D>>(
    "curvature-flow in.mha", volume, Iterations, [](auto & filter) {
      filter.SetNumberOfIterations(5);
      filter.SetTimeStep(0.05);
    });
  Expect<itk::MedianImageFilter<Float3D, Float3D>>(
    "median --radius 2,1,0 in.mha", volume, Exact, [](auto & filter) { filter.SetRadius(itk::MakeSize(2, 1, 0)); });
  EXPECT_EQ(Load("out.mha").component, itk::IOComponentEnum::SHORT);
  Expect<itk::BilateralImageFilter<Float3D, Float3D>>(
    "bilateral --domain-sigma 0.5 --range-sigma 20 in.mha", volume, GaussianTolerance, [](auto & filter) {
      filter.SetDomainSigma(0.5);
      filter.SetRangeSigma(20);
    });
}

TEST_P(ProgramFilters, SharpeningAndDiscreteDerivatives)
{
  Expect<itk::UnsharpMaskImageFilter<Float3D>>(
    "unsharp-mask --sigma 2 --amount 1.5 --threshold 3 in.mha", volume, GaussianTolerance, [](auto & filter) {
      filter.SetSigma(2);
      filter.SetAmount(1.5);
      filter.SetThreshold(3);
    });
  Expect<itk::LaplacianSharpeningImageFilter<Float3D, Float3D>>(
    "laplacian-sharpening in.mha", volume, GaussianTolerance);
  Expect<itk::DifferenceOfGaussiansGradientImageFilter<Float3D, float>>(
    "difference-of-gaussians-gradient --width 3 in.mha", volume, Differences, [](auto & filter) {
      filter.SetWidth(3);
    });
  Expect<itk::DiscreteGaussianDerivativeImageFilter<Float3D, Float3D>>(
    "discrete-gaussian-derivative --sigma 2 --order 1,0,2 --normalize in.mha",
    volume,
    GaussianTolerance,
    [](auto & filter) {
      filter.SetVariance(4);
      filter.SetOrder(itk::FixedArray<unsigned int, 3>(std::array<unsigned int, 3>{ 1, 0, 2 }));
      filter.SetNormalizeAcrossScale(true);
    });
  Expect<itk::ZeroCrossingBasedEdgeDetectionImageFilter<Float3D, Float3D>>(
    "zero-crossing-edges --sigma 1.5 in.mha", volume, Exact, [](auto & filter) { filter.SetVariance(2.25); });
}

TEST_P(ProgramFilters, Intensities)
{
  Save("row.nrrd", "NRRD0004\ntype: short\ndimension: 2\nsizes: 4 1\nencoding: ascii\n\n-20 -10 30 80\n");
  for (const auto & [command, expected] : std::map<std::string, Values>{
         { "clamp --lower -15.5 --upper 50", { -15.5, -10, 30, 50 } },
         { "binary-threshold --lower -10 --upper 30", { 0, 255, 255, 0 } },
         { "binary-threshold --lower -9.5 --inside 1 --outside 7", { 7, 7, 1, 1 } },
         { "sigmoid --alpha -10 --beta 30 --maximum 2", { 1.986614, 1.964028, 1, 0.013386 } },
         { "rescale", { 0, 0.1, 0.5, 1 } },
         { "rescale --type uint16", { 0, 6554, 32768, 65535 } },
         { "window --lower -10 --upper 40 --type uint8", { 0, 0, 204, 255 } },
         { "shift-scale --shift 20 --scale -0.5", { 0, -5, -25, -50 } },
         { "zero-crossing", { 0, 1, 0, 0 } } })
  {
    EXPECT_TRUE(IsClose(Result(command + " row.nrrd").Values(), SamplesOf(expected), 2e-5)) << command;
  }
}

TEST_P(ProgramFilters, Registration)
{
  const Lattice lattice{ { 24, 20, 16 }, { { { 0, 1, 0 }, { -1, 0, 0 }, { 0, 0, 1.5 } } } };
  const auto    blobAt = [](double x) {
    return [x](const Point & p) {
      return Values{ 100 * std::exp(-std::pow(std::hypot(p[0] - x, p[1] - 12, p[2] - 11), 2) / 32) };
    };
  };
  SaveFunction("fixed.nrrd", lattice, blobAt(-10));
  SaveFunction("moving.nrrd", lattice, blobAt(-9));
  const Loaded     fixed = Load("fixed.nrrd");
  const double     before = RelativeRMS(Load("moving.nrrd").Values(), fixed.Values());
  std::set<double> displacements;
  for (const std::string variant : { "classic", "symmetric", "diffeomorphic" })
  {
    Filter("demons fixed.nrrd moving.nrrd field.nii --iterations 30 --variant " + variant);
    displacements.insert(Load("field.nii").At(12, 14, 7));
    EXPECT_NEAR(Load("field.nii").At(12, 14, 7), 1, 0.2) << variant;
    const Loaded warped = Result("warp moving.nrrd field.nii");
    EXPECT_LT(RelativeRMS(warped.Values(), fixed.Values()), before / 4) << variant;
    const Loaded chained =
      Result("demons fixed.nrrd moving.nrrd --iterations 30 --variant " + variant + " + warp moving.nrrd");
    EXPECT_TRUE(IsClose(chained.Values(), warped.Values(), 1e-5)) << variant;
  }
  EXPECT_EQ(displacements.size(), 3U);

  // Onto another grid, with the image's type.
  SaveFunction("ramp.nrrd", {}, [](const Point & p) { return Values{ 10 * p[0] }; });
  Filter("clamp ramp.nrrd ramp.mha --type uint8");
  SaveFunction("field.nrrd", { { 4, 2, 2 }, { { { 4, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } } }, [](const Point &) {
    return Values{ 0.77, 0, 0 };
  });
  const Loaded linear = Result("warp ramp.mha field.nrrd --padding 200");
  EXPECT_EQ(linear.component, itk::IOComponentEnum::UCHAR);
  EXPECT_EQ(Values({ linear.At(1, 0, 0), linear.At(3, 1, 1), linear.image->GetSpacing()[0] }), Values({ 48, 200, 4 }));
  EXPECT_EQ(Result("warp ramp.mha field.nrrd --interpolation nearest").At(1, 0, 0), 50);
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
  const auto             save = [&](const auto & image, const char * path) {
    std::copy_n(values->GetBufferPointer(), SamplesOf(*values).count, image->GetBufferPointer());
    itk::WriteImage(image, path);
  };
  save(FileImage<TypeParam>(itk::Size<D>::Filled(7)), "own.mha");
  save(FileImage<itk::Image<double, D>>(itk::Size<D>::Filled(7)), "double.mha");
  for (const std::string & command :
       Split("gradient gradient-magnitude laplacian derivative sobel smooth discrete-gaussian recursive-gaussian "
             "gaussian-gradient gaussian-gradient-magnitude gaussian-laplacian hessian eigenvalues objectness "
             "multiscale local-extrema median gradient-diffusion unsharp-mask structure-tensor rescale"))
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
