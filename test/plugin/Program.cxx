// SPDX-License-Identifier: Apache-2.0
#include "itkAbsImageFilter.h"
#include "itkGradientAnisotropicDiffusionImageFilter.h"
#include "itkN4BiasFieldCorrectionImageFilter.h"
#include "itkTextOutput.h"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <iomanip>
#include <iterator>
#include <random>

// A program that is built against ITK alone. It takes the steps that its arguments name, one after another.
namespace
{
using Image = itk::Image<float, 3>;

Image::Pointer
Noise()
{
  auto image = Image::New();
  image->SetRegions(Image::SizeType::Filled(16));
  image->Allocate();
  std::minstd_rand random;
  std::generate_n(image->GetBufferPointer(), image->GetPixelContainer()->Size(), [&] { return random() % 256; });
  return image;
}

/** Prints the filter's class and its result. */
void
Print(itk::ImageSource<Image> & filter)
{
  filter.Update();
  std::cout << filter.GetNameOfClass() << '\n' << std::setprecision(9);
  const Image & output = *filter.GetOutput();
  std::copy_n(
    output.GetBufferPointer(), output.GetPixelContainer()->Size(), std::ostream_iterator<float>(std::cout, " "));
}

/** It stops after 3 iterations, so that large work can be tested quickly. */
void
Diffuse(unsigned int announcedIterations)
{
  const auto filter = itk::GradientAnisotropicDiffusionImageFilter<Image, Image>::New();
  filter->SetInput(Noise());
  filter->SetTimeStep(0.05);
  filter->SetNumberOfIterations(announcedIterations);
  filter->AddObserver(itk::IterationEvent(), [&filter](const itk::EventObject &) { filter->SetNumberOfIterations(3); });
  Print(*filter);
}

/** The module's class refuses an empty mask, and ITK's does not. This too announces more work than it does. */
void
CorrectBiasInEmptyMask()
{
  using Filter = itk::N4BiasFieldCorrectionImageFilter<Image, Image>;
  const auto mask = Noise();
  mask->FillBuffer(0);
  const auto filter = Filter::New();
  filter->SetInput(Noise());
  filter->SetMaskImage(mask);
  filter->SetConvergenceThreshold(0);
  filter->SetMaximumNumberOfIterations(Filter::VariableSizeArrayType(1, 1'000'000));
  filter->AddObserver(itk::IterationEvent(), [&filter](const itk::EventObject &) {
    filter->SetMaximumNumberOfIterations(Filter::VariableSizeArrayType(1, 1));
  });
  Print(*filter);
}

void
RunFilterThatIsLacking()
{
  const auto filter = itk::AbsImageFilter<Image, Image>::New();
  filter->SetInput(Noise());
  filter->Update();
}

int
PrintLibrary(dl_phdr_info * library, std::size_t, void *)
{
  std::cout << library->dlpi_name << '\n';
  return 0;
}

void
Take(const std::string & step)
{
  if (step == "small" || step == "large")
  {
    Diffuse(step == "small" ? 3 : 1'000'000);
  }
  else if (step == "empty-mask")
  {
    CorrectBiasInEmptyMask();
  }
  else if (step == "lacking")
  {
    RunFilterThatIsLacking();
  }
  else if (step == "libraries")
  {
    dl_iterate_phdr(PrintLibrary, nullptr);
  }
  else if (step == "factories")
  {
    for (const itk::ObjectFactoryBase * factory : itk::ObjectFactoryBase::GetRegisteredFactories())
    {
      std::cout << factory->GetNameOfClass() << '\n';
    }
  }
  else if (step == "rehash")
  {
    itk::ObjectFactoryBase::ReHash();
  }
  else if (step == "window")
  {
    // This one writes to standard output.
    itk::OutputWindow::SetInstance(itk::TextOutput::New());
  }
  else if (step == "leave")
  {
    std::filesystem::current_path("/");
  }
  else if (step == "link")
  {
    dlopen(FACTORY_LIBRARY, RTLD_NOW | RTLD_GLOBAL);
  }
  else if (step == "register")
  {
    reinterpret_cast<void * (*)()>(
      dlsym(dlopen(FACTORY_LIBRARY, RTLD_NOW), "_ZN3itk24CudaImageFeaturesFactory18RegisterOneFactoryEv"))();
  }
  else if (step == "second-itk")
  {
    // So would another ITK in the same process look for it.
    std::cout << (dlsym(dlopen(PLUGIN_LIBRARY, RTLD_LAZY), "itkLoad") != nullptr ? "taken" : "passed over") << '\n';
  }
}
} // namespace

int
main(int argc, char * argv[])
try
{
  std::for_each(argv + 1, argv + argc, Take);
  return EXIT_SUCCESS;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
