// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Registrations_h
#define CudaImageFeatures_test_Registrations_h

#include "factory/MetricEntries.h"
#include "itkAffineTransform.h"
#include "support/BothPaths.h"
#include "support/Images.h"

namespace test
{
using Double3D = itk::Image<double, 3>;

/** Without a GPU, these tests run the kernels' steps on the CPU, and not ITK's code. */
class RegistrationTest : public BothPathsTest
{
protected:
  void
  SetUp() override
  {
    BothPathsTest::SetUp();
    cuda::detail::StepDriver::SimulateGPU(!GetParam());
  }

  void
  TearDown() override
  {
    cuda::detail::StepDriver::SimulateGPU(false);
    BothPathsTest::TearDown();
  }
};

/** An image that starts at index 0 and has its middle near the origin of space. It is oblique unless `isStraight`. */
template <typename TImage>
typename TImage::Pointer
CenteredImage(const typename TImage::SizeType & size, bool isStraight = false)
{
  auto image = EmptyImage<TImage>(size);
  image->SetRegions(size);
  if (isStraight)
  {
    auto direction = TImage::DirectionType::GetIdentity();
    direction(0, 0) = -1;
    image->SetDirection(direction);
  }
  const auto middle = image->template TransformIndexToPhysicalPoint<double>(CenterOf(*image));
  image->SetOrigin(image->GetOrigin() - middle.GetVectorFromOrigin() * 1.01);
  return image;
}

/** Smooth waves everywhere, so that the faces matter too. `bend` deforms them, and `contrast` changes their values. */
template <typename TImage>
typename TImage::Pointer
Waves(const typename TImage::SizeType & size, double bend, double contrast = 0, bool isStraight = false)
{
  auto image = CenteredImage<TImage>(size, isStraight);
  Paint(*image, [=](const auto & point) {
    const double z = TImage::ImageDimension == 3 ? point[TImage::ImageDimension - 1] : 0;
    const double x = point[0] + bend * std::sin(point[1] / 5 + 1);
    const double y = point[1] + bend * std::cos((point[0] + z) / 6);
    const double value = std::sin(x / 2.3) * std::cos(y / 3.1 + 0.4) + 0.6 * std::sin((z + 0.5 * x + bend) / 2.7);
    return 30 + 10 * (value + contrast * value * value);
  });
  return image;
}

/** A ball on a grid of its own, some way from the origin. */
template <unsigned int VDimension>
typename itk::ImageMaskSpatialObject<VDimension>::Pointer
BallMask(double radius, double shift)
{
  const auto image = CenteredImage<itk::Image<std::uint8_t, VDimension>>(itk::Size<VDimension>::Filled(41));
  image->SetSpacing(image->GetSpacing() * 1.07);
  Paint(*image, [=](auto point) {
    point[0] -= shift;
    return point.GetVectorFromOrigin().GetNorm() < radius;
  });
  auto mask = itk::ImageMaskSpatialObject<VDimension>::New();
  mask->SetImage(image);
  mask->Update();
  return mask;
}

template <typename TReal, unsigned int VDimension>
typename itk::AffineTransform<TReal, VDimension>::Pointer
SlightAffine(double amount = 1)
{
  auto transform = itk::AffineTransform<TReal, VDimension>::New();
  transform->SetCenter(itk::MakeFilled<itk::Point<TReal, VDimension>>(2));
  auto parameters = transform->GetParameters();
  for (unsigned int i = 0; i < parameters.size(); ++i)
  {
    parameters[i] += amount * std::sin(1 + 2.4 * i) * (i < VDimension * VDimension ? 0.04 : 0.8);
  }
  transform->SetParameters(parameters);
  return transform;
}

/** Makes the module's class, or the one of ITK that it derives from. */
template <typename TCuda>
static typename TCuda::CPUFilterType::Pointer
NewOneOf(bool isOurs)
{
  return isOurs ? New<TCuda>().GetPointer() : New<typename TCuda::CPUFilterType, TCuda>().GetPointer();
}
} // namespace test

#endif
