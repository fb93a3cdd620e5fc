// SPDX-License-Identifier: Apache-2.0
#include "EdgePotential.h"
#include "itkCudaStencilImageFilter.h"

#include <iostream>
#include <numeric>

int
main()
try
{
  using Volume = itk::Image<float, 3>;
  const auto ramp = Volume::New();
  ramp->SetRegions(Volume::SizeType::Filled(4));
  ramp->Allocate();
  std::iota(ramp->GetBufferPointer(), ramp->GetBufferPointer() + 64, 0.0F);

  constexpr double K = 10;
  EdgePotential    potential{};
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    potential.weights[axis] = static_cast<float>(1 / (2 * ramp->GetSpacing()[axis] * K));
  }
  const auto filter = itk::CudaStencilImageFilter<Volume, Volume, EdgePotential>::New();
  filter->SetInput(ramp);
  filter->SetFunctor(potential);
  filter->Update();

  // The gradient is (1, 4, 16), so this is 1 / 3.73.
  std::cout << "Edge potential " << filter->GetOutput()->GetPixel({ { 1, 1, 1 } }) << " on the "
            << (filter->GetRanOnGPU() ? "GPU" : "CPU") << '\n';
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
