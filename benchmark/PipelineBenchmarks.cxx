// SPDX-License-Identifier: Apache-2.0
#include "Pipeline.h"
#include "Report.h"
#include "itkCudaImageFeaturesFactory.h"
#include "itkImageFileReader.h"
#include "itkNiftiImageIO.h"
#include "support/ResamplingPipelines.h"

// Whole programs in plain ITK, with new filters each time. Only the factory's registration differs.
namespace bench
{
namespace
{
using pipelines::Shorts;

enum class Setup
{
  ITK,
  Factory,
  ReleaseFlags
};

template <typename TImage>
typename TImage::Pointer
HeadOf()
{
  typename TImage::Pointer head = pipelines::ResultOf(pipelines::After<itk::CastImageFilter<Shorts, TImage>>(Head()));
  head->DisconnectPipeline();
  return head;
}

/** The global flag would take the pixels of an input too, so each run gets an image of its own over them. */
template <typename TImage>
typename TImage::Pointer
Over(const TImage * image)
{
  auto own = TImage::New();
  own->Graft(image);
  return own;
}

/** Registers the head with itself, moved by a few voxels. */
void
RegisterWithItself(const pipelines::Floats * head)
{
  const auto moving = Over(head);
  moving->SetOrigin(head->GetOrigin() + itk::MakeVector(2.3, -1.6, 1.2));
  pipelines::Registered(head, moving, 20);
}

template <typename TImage>
void
AddPipelineOf(const std::string &                         what,
              const std::function<void(const TImage *)> & program,
              const PipelineTarget &                      target)
{
  const auto prepare = [program](Setup setup) {
    return [program, setup]() -> Timed {
      Timed timed = [program, setup, head = HeadOf<TImage>()](std::string &) {
        if (setup != Setup::ITK)
        {
          itk::CudaImageFeaturesFactory::RegisterOneFactory();
        }
        const auto input = Over<TImage>(head);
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
  Add("pipeline/" + what, 9, prepare(Setup::Factory), { { Target::Kind::Faster, target.faster, "ITK/" + what } });
  if (target.takesReleaseFlags)
  {
    Add("pipeline/" + what + ", with release flags",
        9,
        prepare(Setup::ReleaseFlags),
        { { Target::Kind::Faster, 0, "ITK/" + what }, { Target::Kind::Times, 1, "pipeline/" + what } });
  }
  Add("ITK/" + what, target.runsOfITK, prepare(Setup::ITK));
}
} // namespace

Shorts::Pointer
Head(const itk::Size<3> & size)
{
  const auto reader = itk::ImageFileReader<Shorts>::New();
  reader->SetImageIO(itk::NiftiImageIO::New());
  reader->SetFileName(HEAD_PATH);
  reader->Update();
  const Shorts & scan = *reader->GetOutput();
  auto           spacing = scan.GetSpacing();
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

void
AddPipeline(const std::string &                         what,
            const std::function<void(const Shorts *)> & program,
            const PipelineTarget &                      target)
{
  AddPipelineOf(what, program, target);
}

void
AddPipelineBenchmarks()
{
  AddPipeline("cast, curvature diffusion, Gaussian magnitude, sigmoid", pipelines::EdgePotential, { 40 });
  AddPipeline("cast, gradient diffusion, magnitude, rescale", pipelines::Ridges, { 40 });
  AddPipeline("cast, curvature flow, objectness, rescale, threshold", pipelines::Vessels, { 40 });
  AddPipeline("median, unsharp mask, windowing", pipelines::Display, { 30, 5 });
  AddPipelineOf<pipelines::Bytes>("cast, resample by cubic B-spline, turned", pipelines::CubicTurned, { 50, 5 });
  AddPipelineOf<pipelines::Bytes>("resample bytes linearly, turned", pipelines::LinearTurned, { 4, 5 });
  AddPipelineOf<pipelines::Bytes>("resample bytes by nearest neighbour", pipelines::NearestStraight, { 2, 5 });
  // The global flag would release the images, which this program reads twice.
  AddPipelineOf<pipelines::Floats>(
    "histogram matching, Demons on 3 levels of 20", RegisterWithItself, { 30, 1, false });
}
} // namespace bench
