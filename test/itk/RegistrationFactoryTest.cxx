// SPDX-License-Identifier: Apache-2.0
#include "itkCudaImageFeaturesFactory.h"
#include "itkMultiResolutionPDEDeformableRegistration.h"
#include "support/Fields.h"

namespace test
{
namespace
{
using GPURegistrationFactory = GPUTest;

TEST_F(GPURegistrationFactory, ServesTheMultiResolutionRegistration)
{
  const auto run = [](const std::string & expectedFilter) {
    const auto registration = itk::MultiResolutionPDEDeformableRegistration<Float3D, Float3D, Field<3>>::New();
    EXPECT_EQ(registration->GetRegistrationFilter()->GetNameOfClass(), expectedFilter);
    registration->SetFixedImage(PatternImage<Float3D>(0));
    registration->SetMovingImage(PatternImage<Float3D>(3));
    registration->Update();
    return Field<3>::Pointer(registration->GetOutput());
  };
  const auto expected = run("DemonsRegistrationFilter");
  itk::CudaImageFeaturesFactory::RegisterOneFactory();
  Field<3>::Pointer actual;
  EXPECT_NO_THROW(actual = run("CudaDemonsRegistrationFilter"));
  itk::CudaImageFeaturesFactory::UnRegisterOneFactory();
  ASSERT_NE(actual, nullptr);
  EXPECT_TRUE(IsCloseField(*actual, *expected, SeveralLevelsTolerance));
}
} // namespace
} // namespace test
