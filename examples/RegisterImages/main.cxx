// SPDX-License-Identifier: Apache-2.0
#include "itkCudaDiffeomorphicDemonsRegistrationFilter.h"
#include "itkCudaDisplacementFieldJacobianDeterminantFilter.h"
#include "itkCudaWarpImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"

#include <iostream>

int
main(int argc, char ** argv)
try
{
  if (argc != 6)
  {
    std::cerr << "Usage: RegisterImages FIXED MOVING FIELD WARPED JACOBIAN\n"
                 "Registers two volumes that share a grid and a contrast, and writes the last three files.\n";
    return 2;
  }
  using Volume = itk::Image<float, 3>;
  using Field = itk::Image<itk::Vector<float, 3>, 3>;
  const auto fixed = itk::ReadImage<Volume>(argv[1]);
  const auto moving = itk::ReadImage<Volume>(argv[2]);

  const auto demons = itk::CudaDiffeomorphicDemonsRegistrationFilter<Volume, Volume, Field>::New();
  demons->SetFixedImage(fixed);
  demons->SetMovingImage(moving);
  demons->SetNumberOfIterations(50);
  demons->SetStandardDeviations(1.5);
  // This observer reads no pixels, so the field need not come to the host for it.
  demons->ObserversReadOutputOff();
  demons->AddObserver(itk::IterationEvent(), [&demons](const itk::EventObject &) {
    std::cout << "Iteration " << demons->GetElapsedIterations() << ": metric " << demons->GetMetric() << '\n';
  });
  itk::WriteImage(demons->GetOutput(), argv[3]);

  const auto warp = itk::CudaWarpImageFilter<Volume, Volume, Field>::New();
  warp->SetInput(moving);
  warp->SetDisplacementField(demons->GetOutput());
  warp->SetOutputParametersFromImage(fixed);
  itk::WriteImage(warp->GetOutput(), argv[4]);

  const auto jacobian = itk::CudaDisplacementFieldJacobianDeterminantFilter<Field>::New();
  jacobian->SetInput(demons->GetOutput());
  itk::WriteImage(jacobian->GetOutput(), argv[5]);

  std::cout << "Registered on the " << (demons->GetRanOnGPU() ? "GPU" : "CPU") << '\n';
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
