// SPDX-License-Identifier: Apache-2.0
#include "factory/FiniteDifferenceEntries.h"
#include "itkRGBPixel.h"
#include "support/BothPaths.h"

namespace test
{
namespace
{
template <typename TImage>
using FieldOf = Rebind<TImage, itk::Vector<typename TImage::PixelType, TImage::ImageDimension>>;
using Field3D = FieldOf<itk::Image<double, 3>>;

Field3D::Pointer
LinearField(const itk::Matrix<double, 3, 3> & matrix, const Field3D::DirectionType & direction)
{
  auto field = EmptyImage<Field3D>({ { 9, 8, 7 } });
  field->SetDirection(direction);
  Paint(*field, [&matrix](const auto & p) { return matrix * p.GetVectorFromOrigin(); });
  return field;
}

template <typename T>
using GPUVectorFieldsOfEveryType = TypedGPUTest<T>;
TYPED_TEST_SUITE(GPUVectorFieldsOfEveryType, ImageTypes);

TYPED_TEST(GPUVectorFieldsOfEveryType, MatchITK)
{
  using Field = FieldOf<TypeParam>;
  using Real = std::conditional_t<cuda::FitsFloat<typename TypeParam::PixelType>, float, double>;
  for (const bool wholeTexels : { false, true })
  {
    const auto field = NoiseImage<Field>(SmallSize<TypeParam::ImageDimension>(wholeTexels),
                                         std::is_integral_v<typename TypeParam::PixelType> ? 1 : 0.001);
    ExpectMatchesITK<itk::CudaDisplacementFieldJacobianDeterminantFilter<Field, Real>>(field,
                                                                                       DifferenceTolerance<Real>);
    ExpectMatchesITK<itk::CudaVectorGradientMagnitudeImageFilter<Field, Real>>(
      field, DifferenceTolerance<Real>, [](auto & filter) {
        filter.SetUsePrincipleComponents(TypeParam::ImageDimension == 2);
      });
  }
}

using GPUVectorFields = GPUTest;

TEST_F(GPUVectorFields, WeightsAndRoundingToFloat)
{
  const auto field = EmptyImage<Field3D>(SmallSize<3>());
  FillWithNoise(SamplesOf(*field), 500, 501, 1);
  ExpectMatchesITK<itk::CudaDisplacementFieldJacobianDeterminantFilter<Field3D>>(
    field, DifferenceTolerance<float>, [](auto & filter) {
      filter.SetDerivativeWeights(itk::MakeVector(2.0F, 0.0F, 0.5F));
      RequestPart(filter);
    });
  using Colour = itk::Image<itk::RGBPixel<unsigned char>, 2>;
  ExpectMatchesITK<itk::CudaVectorGradientMagnitudeImageFilter<Colour>>(
    NoiseImage<Colour>(), DifferenceTolerance<float>, [](auto & filter) {
      filter.UseImageSpacingOff();
      filter.SetDerivativeWeights(itk::MakeVector(2.0F, 0.5F));
      filter.SetComponentWeights(itk::MakeVector(0.3F, 0.6F, 0.1F));
    });
}

TEST_F(GPUVectorFields, PrincipalComponentsIn3DAreRightWhereITKsAreNot)
{
  for (const auto & slopes : { itk::MakeVector(0.2, 0.1, 0.05),
                               itk::MakeVector(0.01, 0.005, 0.0025),
                               itk::MakeVector(2.0, 2.0, 0.0),
                               itk::MakeVector(1.5, 0.0, 0.0) })
  {
    itk::Matrix<double, 3, 3> matrix;
    for (unsigned int i = 0; i < 3; ++i)
    {
      matrix(i, i) = slopes[i];
    }
    const auto field = LinearField(matrix, EmptyImage<Field3D>({ { 1, 1, 1 } })->GetDirection());
    const auto filter = NewFilter<itk::CudaVectorGradientMagnitudeImageFilter<Field3D, double>>(field);
    EXPECT_NEAR(UpdateOnGPU(*filter).GetPixel(CenterOf(*field)),
                slopes[0] * slopes[0] - slopes[1] * slopes[1],
                1e-12 * slopes[0] * slopes[0]);
    filter->SetComponentWeights(itk::MakeVector(1.0, -1.0, 1.0));
    EXPECT_TRUE(Throws("component 1 is negative", [&] { filter->Update(); }));
  }
}

using Jacobian = BothPathsTest;
INSTANTIATE_ON_BOTH_PATHS(Jacobian);

TEST_P(Jacobian, LinearFieldOnFlippedAndRotatedGrids)
{
  using Matrix = Field3D::DirectionType;
  const auto fromRows = [](const std::array<double, 9> & values) {
    return Matrix(Matrix::InternalMatrixType(values.data()));
  };
  const Matrix matrix = fromRows({ 0.5, 0.1, 0, -0.2, 0.3, 0.1, 0.05, 0, -0.4 });
  const Matrix identity = Matrix::GetIdentity();
  const double c = std::sqrt(0.75);
  for (const Matrix & direction :
       { fromRows({ -1, 0, 0, 0, 1, 0, 0, 0, 1 }), fromRows({ c, -0.5, 0, 0.5, c, 0, 0, 0, 1 }) })
  {
    const auto field = LinearField(matrix, direction);
    const auto filter = NewFilter<itk::CudaDisplacementFieldJacobianDeterminantFilter<Field3D, double>>(field);
    EXPECT_EQ(filter->GetUseImageDirection(), cuda::detail::JacobianOfITKUsesDirection());
    filter->UseImageDirectionOn();
    EXPECT_NEAR(Run(*filter).GetPixel(CenterOf(*field)), vnl_det((identity + matrix).GetVnlMatrix()), 1e-12);
    filter->UseImageDirectionOff();
    EXPECT_NEAR(
      Run(*filter).GetPixel(CenterOf(*field)), vnl_det((identity + matrix * direction).GetVnlMatrix()), 1e-12);
  }
}
} // namespace
} // namespace test
