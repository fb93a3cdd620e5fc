// SPDX-License-Identifier: Apache-2.0
#include "itkCudaGradientImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"

#include <iostream>

int
main(int argc, char ** argv)
try
{
  if (argc != 3)
  {
    std::cerr << "Usage: GradientOfFile <input> <output>\n";
    return 2;
  }
  using Volume = itk::Image<float, 3>;
  const auto gradient = itk::CudaGradientImageFilter<Volume>::New();
  gradient->SetInput(itk::ReadImage<Volume>(argv[1]));
  itk::WriteImage(gradient->GetOutput(), argv[2]);
  std::cout << "Wrote " << gradient->GetOutput()->GetBufferedRegion().GetSize() << " gradients from the "
            << (gradient->GetRanOnGPU() ? "GPU" : "CPU") << '\n';
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
