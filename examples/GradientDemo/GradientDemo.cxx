// SPDX-License-Identifier: Apache-2.0
#include "itkCudaGradientImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>

namespace
{
using Volume = itk::Image<float, 3>;
using Gradients = itk::GradientImageFilter<Volume>::OutputImageType;
using Picture = itk::Image<unsigned char, 2>;

/** Returns the time of the second of two updates, since the first one also starts CUDA or ITK's threads. */
double
MillisecondsOfUpdate(itk::ProcessObject & filter)
{
  filter.Update();
  filter.Modified();
  const auto start = std::chrono::steady_clock::now();
  filter.Update();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/** Returns the largest difference, divided by the length of the longest expected vector. */
double
RelativeError(const Gradients & actual, const Gradients & expected)
{
  double difference = 0;
  double longest = 0;
  for (itk::SizeValueType i = 0; i < expected.GetBufferedRegion().GetNumberOfPixels(); ++i)
  {
    const Gradients::PixelType & vector = expected.GetBufferPointer()[i];
    difference = std::max(difference, (actual.GetBufferPointer()[i] - vector).GetNorm());
    longest = std::max(longest, vector.GetNorm());
  }
  return difference == 0 ? 0 : difference / longest;
}

/** Draws the length of the gradient in the middle slice, with the longest as white. */
Picture::Pointer
MiddleSlice(const Gradients & gradients)
{
  const Gradients::SizeType size = gradients.GetBufferedRegion().GetSize();
  const auto                picture = Picture::New();
  picture->SetRegions(Picture::SizeType{ { size[0], size[1] } });
  picture->Allocate();

  const auto * first = gradients.GetBufferPointer() + size[2] / 2 * size[0] * size[1];
  const auto * end = first + size[0] * size[1];
  const double longest =
    std::max_element(first, end, [](const auto & a, const auto & b) { return a.GetNorm() < b.GetNorm(); })->GetNorm();
  std::transform(first, end, picture->GetBufferPointer(), [longest](const auto & vector) {
    return static_cast<unsigned char>(longest > 0 ? std::lround(255 * vector.GetNorm() / longest) : 0);
  });
  return picture;
}
} // namespace

int
main(int argc, char ** argv)
try
{
  if (argc != 4)
  {
    std::cerr << "Usage: GradientDemo VOLUME GRADIENT PICTURE\n"
                 "Compares the module's gradient of a volume with ITK's, and writes it and a picture of one slice.\n";
    return 2;
  }
  const auto volume = itk::ReadImage<Volume>(argv[1]);
  std::cout << "Read " << argv[1] << ", of size " << volume->GetBufferedRegion().GetSize() << '\n';

  const auto gradient = itk::CudaGradientImageFilter<Volume>::New();
  gradient->SetInput(volume);
  const double time = MillisecondsOfUpdate(*gradient);

  const auto reference = itk::GradientImageFilter<Volume>::New();
  reference->SetInput(volume);
  const double referenceTime = MillisecondsOfUpdate(*reference);

  itk::WriteImage(gradient->GetOutput(), argv[2]);
  itk::WriteImage(MiddleSlice(*gradient->GetOutput()), argv[3]);

  const std::string processor =
    gradient->GetRanOnGPU() ? "the GPU (" + itk::CudaFeatures::DescribeGPU() + ')' : "the CPU";
  std::cout << std::fixed << std::setprecision(1) << "CudaGradientImageFilter: " << time << " ms on " << processor
            << "\nITK's GradientImageFilter: " << referenceTime << " ms on the CPU\n"
            << std::defaultfloat << std::setprecision(2)
            << "Error: " << RelativeError(*gradient->GetOutput(), *reference->GetOutput())
            << " (the largest difference over ITK's longest gradient)\n"
            << "Wrote " << argv[2] << " and " << argv[3] << '\n';
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
