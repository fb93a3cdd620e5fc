// SPDX-License-Identifier: Apache-2.0
#include "itkCudaGradientImageFilter.h" // needs neither nvcc nor a CUDA header

#include <iostream>
#include <numeric>

#ifdef CUDART_VERSION
#  error "A public header includes CUDA's."
#endif

int
main()
try
{
  const auto image = itk::Image<short, 3>::New();
  image->SetRegions(itk::Size<3>::Filled(4));
  image->Allocate();
  std::iota(image->GetBufferPointer(), image->GetBufferPointer() + 64, short{ 0 });

  auto gradient = itk::CudaGradientImageFilter<itk::Image<short, 3>>::New();
  gradient->SetInput(image);
  gradient->Update();
  std::cout << "Gradient " << gradient->GetOutput()->GetPixel({ { 1, 1, 1 } }) << '\n';
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
