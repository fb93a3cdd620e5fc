// SPDX-License-Identifier: Apache-2.0
#include "itkCudaGradientImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkRGBPixel.h"
#include "itkTimeProbe.h"

#include <algorithm>
#include <iostream>

namespace
{
using Volume = itk::Image<float, 3>;
using GradientFilter = itk::CudaGradientImageFilter<Volume>;
using Preview = itk::Image<itk::RGBPixel<unsigned char>, 2>;

/** The middle slice, with the size of each component as a colour. */
Preview::Pointer
MakePreview(const GradientFilter::OutputImageType & gradient)
{
  const auto               size = gradient.GetBufferedRegion().GetSize();
  const itk::SizeValueType count = size[0] * size[1];
  const auto *             slice = gradient.GetBufferPointer() + size[2] / 2 * count;
  const auto *             steepest =
    std::max_element(slice, slice + count, [](const auto & a, const auto & b) { return a.GetNorm() < b.GetNorm(); });
  // Twice as bright as would fit, since most edges are far weaker than the strongest.
  const double scale = steepest->GetNorm() > 0 ? 2 * 255 / steepest->GetNorm() : 0;

  auto preview = Preview::New();
  preview->SetRegions(Preview::SizeType{ { size[0], size[1] } });
  preview->Allocate();
  for (itk::SizeValueType i = 0; i < count; ++i)
  {
    for (unsigned int c = 0; c < 3; ++c)
    {
      preview->GetBufferPointer()[i][c] = static_cast<unsigned char>(std::min(255.0, scale * std::abs(slice[i][c])));
    }
  }
  return preview;
}

Volume::Pointer
ReadVolume(const std::string & path)
{
  const auto reader = itk::ImageFileReader<Volume>::New();
  reader->SetFileName(path);
  reader->UpdateOutputInformation();
  // ITK would quietly turn colours into grey, and keep the first time point of a series.
  const itk::ImageIOBase & io = *reader->GetImageIO();
  if (static_cast<itk::SizeValueType>(io.GetImageSizeInComponents()) !=
      reader->GetOutput()->GetLargestPossibleRegion().GetNumberOfPixels())
  {
    throw std::runtime_error(path + " holds colours, vectors or a time series, not one scalar volume.");
  }
  reader->Update();
  return reader->GetOutput();
}

double
Milliseconds(GradientFilter & filter)
{
  itk::TimeProbe clock;
  filter.Modified();
  clock.Start();
  filter.Update();
  clock.Stop();
  return 1000 * clock.GetTotal();
}
} // namespace

int
main(int argc, char ** argv)
{
  if (argc != 4)
  {
    std::cerr << "Usage: GradientDemo <volume> <gradient.nrrd> <preview.png>\n";
    return 2;
  }
  try
  {
    const auto gradient = GradientFilter::New();
    gradient->SetInput(ReadVolume(argv[1]));
    const double first = Milliseconds(*gradient);
    const double second = Milliseconds(*gradient);
    itk::WriteImage(gradient->GetOutput(), argv[2]);
    itk::WriteImage(MakePreview(*gradient->GetOutput()), argv[3]);

    std::cout << "The gradient of " << gradient->GetOutput()->GetBufferedRegion().GetSize() << " voxels ran on "
              << (gradient->GetRanOnGPU() ? "the GPU (" + itk::CudaFeatures::DescribeGPU() + ')' : "the CPU") << ".\n"
              << "It took " << second << " ms, and " << first << " ms the first time.\n"
              << "Wrote " << argv[2] << " and " << argv[3] << ".\n";
    return 0;
  }
  catch (const itk::ExceptionObject & error)
  {
    std::cerr << error.GetDescription() << '\n';
  }
  catch (const std::exception & error)
  {
    std::cerr << error.what() << '\n';
  }
  return 1;
}
