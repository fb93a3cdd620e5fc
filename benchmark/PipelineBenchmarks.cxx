// SPDX-License-Identifier: Apache-2.0
#include "Report.h"
#include "itkCudaImageFeaturesFactory.h"
#include "itkImageFileReader.h"
#include "itkNiftiImageIO.h"
#include "itkResampleImageFilter.h"
#include "support/Pipelines.h"

// Whole programs in plain ITK, with new filters each time. Only the factory's registration differs.
namespace bench
{
namespace
{
using pipelines::Shorts;

/** The bundled head, resampled to the size of a usual one. */
Shorts::Pointer
Head()
{
  const auto reader = itk::ImageFileReader<Shorts>::New();
  reader->SetImageIO(itk::NiftiImageIO::New());
  reader->SetFileName(HEAD_PATH);
  reader->Update();
  const Shorts &     scan = *reader->GetOutput();
  const itk::Size<3> size{ { 181, 217, 181 } };
  auto               spacing = scan.GetSpacing();
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    spacing[axis] *= static_cast<double>(scan.GetBufferedRegion().GetSize(axis) - 1) / static_cast<double>(size[axis]);
  }
  const auto resample = pipelines::After<itk::ResampleImageFilter<Shorts, Shorts>>(&scan);
  resample->SetOutputParametersFromImage(&scan);
  resample->SetSize(size);
  resample->SetOutputSpacing(spacing);
  Shorts::Pointer head = pipelines::ResultOf(resample);
  head->DisconnectPipeline();
  head->SetSpacing(itk::MakeFilled<Shorts::SpacingType>(1.0));
  return head;
}

enum class Setup
{
  ITK,
  Factory,
  ReleaseFlags
};

template <typename TProgram>
void
AddPipeline(const std::string & what, TProgram program, double faster)
{
  const auto prepare = [program](Setup setup) {
    return [program, setup]() -> Timed {
      Timed timed = [program, setup, head = Head()](std::string &) {
        if (setup != Setup::ITK)
        {
          itk::CudaImageFeaturesFactory::RegisterOneFactory();
        }
        // The global flag would take the pixels of the input too, so each run gets an image of its own over them.
        const auto input = Shorts::New();
        input->Graft(head);
        itk::DataObject::SetGlobalReleaseDataFlag(setup == Setup::ReleaseFlags);
        const double seconds = Seconds([&] { program(input); });
        itk::DataObject::GlobalReleaseDataFlagOff();
        itk::CudaImageFeaturesFactory::UnRegisterOneFactory();
        return seconds;
      };
      if (std::string note; setup != Setup::ITK)
      {
        timed(note);
      }
      return timed;
    };
  };
  Add("pipeline/" + what, 9, prepare(Setup::Factory), { { Target::Kind::Faster, faster, "ITK/" + what } });
  Add("pipeline/" + what + ", with release flags",
      9,
      prepare(Setup::ReleaseFlags),
      { { Target::Kind::Faster, 0, "ITK/" + what } });
  Add("ITK/" + what, faster < 40 ? 5 : 1, prepare(Setup::ITK));
}
} // namespace

void
AddPipelineBenchmarks()
{
  AddPipeline("cast, curvature diffusion, Gaussian magnitude, sigmoid", pipelines::EdgePotential, 40);
  AddPipeline("cast, gradient diffusion, magnitude, rescale", pipelines::Ridges, 40);
  AddPipeline("cast, curvature flow, objectness, rescale, threshold", pipelines::Vessels, 40);
  AddPipeline("median, unsharp mask, windowing", pipelines::Display, 10);
}
} // namespace bench
