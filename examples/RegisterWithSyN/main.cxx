// SPDX-License-Identifier: Apache-2.0
#include "Registration.h"
#include "itkCudaImageFeaturesFactory.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"

#include <iostream>

int
main(int argc, char ** argv)
try
{
  if (argc != 4)
  {
    std::cerr << "Usage: RegisterWithSyN FIXED MOVING WARPED\n"
                 "Registers two volumes, by an affine transform and then by SyN, and writes the moving one on the "
                 "fixed grid.\n";
    return 2;
  }
  itk::CudaImageFeaturesFactory::RegisterOneFactory();

  using example::Volume;
  const auto fixed = itk::ReadImage<Volume>(argv[1]);
  const auto moving = itk::ReadImage<Volume>(argv[2]);
  const auto affine = example::Align(fixed, moving);
  const auto syn = example::MakeSyN(fixed, moving, affine);
  syn->Update();

  const auto both = itk::CompositeTransform<double, 3>::New();
  both->AddTransform(affine);
  both->AddTransform(syn->GetModifiableTransform());
  const auto resample = itk::ResampleImageFilter<Volume, Volume>::New();
  resample->SetInput(moving);
  resample->SetTransform(both);
  resample->SetOutputParametersFromImage(fixed);
  itk::WriteImage(resample->GetOutput(), argv[3]);
  std::cout << "Registered with " << syn->GetNameOfClass() << ", to a metric of " << syn->GetCurrentMetricValue()
            << '\n';
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
