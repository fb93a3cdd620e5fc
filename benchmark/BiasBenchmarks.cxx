// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/N4.h"
#include "Device.h"
#include "Pipeline.h"
#include "itkBSplineControlPointImageFilter.h"
#include "itkN4BiasFieldCorrectionImageFilter.h"
#include "itkOtsuThresholdImageFilter.h"
#include "itkShrinkImageFilter.h"
#include "support/Pipelines.h"

namespace bench
{
namespace
{
using pipelines::After;
using pipelines::Bytes;
using pipelines::Floats;
using pipelines::ResultOf;
using pipelines::Shorts;

constexpr Extent       Block{ 256, 256, 256 };
constexpr unsigned int Iterations = 50;

template <typename TImage>
typename TImage::Pointer
Halved(const TImage * image)
{
  const auto shrink = After<itk::ShrinkImageFilter<TImage, TImage>>(image);
  shrink->SetShrinkFactors(2);
  return ResultOf(shrink);
}

Floats::Pointer
AsFloats(const Shorts * head)
{
  return ResultOf(After<itk::CastImageFilter<Shorts, Floats>>(head));
}

template <typename TMask>
auto
NewN4(const Floats * image, const TMask * mask, unsigned int levels, unsigned int iterations)
{
  auto n4 = After<itk::N4BiasFieldCorrectionImageFilter<Floats, TMask>>(image);
  n4->SetMaskImage(mask);
  n4->SetNumberOfFittingLevels(levels);
  n4->SetMaximumNumberOfIterations(itk::Array<unsigned int>(levels, iterations));
  return n4;
}

/** The usual program, with ITK's threshold of convergence. */
Floats::Pointer
Corrected(const Shorts * head)
{
  const auto image = AsFloats(head);
  const auto otsu = After<itk::OtsuThresholdImageFilter<Floats, Bytes>>(image);
  otsu->SetInsideValue(0);
  otsu->SetOutsideValue(1);
  return ResultOf(NewN4<Bytes>(Halved<Floats>(image), Halved<Bytes>(ResultOf(otsu)), 3, Iterations));
}

/** The calls of ANTs' program: all pixels count, an observer reads each measure, and the field has the full size.
 * Its 50 iterations on each level would keep ITK busy for a minute. */
auto
FieldAsInANTs(const Shorts * head)
{
  const auto n4 = NewN4<Floats>(Halved<Floats>(AsFloats(head)), nullptr, 4, 5);
  n4->SetConvergenceThreshold(0);
  n4->AddObserver(itk::IterationEvent(), [](const itk::EventObject &) {});
  n4->Update();
  using Lattice = itk::Image<itk::Vector<float, 1>, 3>;
  const auto field = After<itk::BSplineControlPointImageFilter<Lattice>>(n4->GetLogBiasFieldControlPointLattice());
  field->SetSize(head->GetBufferedRegion().GetSize());
  return ResultOf(field);
}

/** Every pixel counts. Noise fills all the bins, and a plateau makes every thread add to the same two. */
void
AddIteration(const std::string & what, unsigned int controlPoints, bool isPlateau)
{
  const N4Parameters parameters{ { Iterations }, Vec<unsigned int, 3>::Filled(controlPoints) };
  const std::size_t  scratchBytes = N4ScratchBytes(parameters, Block);
  const auto         prepare = [=]() -> Timed {
    constexpr std::size_t Bytes = PixelCount(Block) * sizeof(float);
    const auto            input = detail::AllocateOnDevice(Bytes), output = detail::AllocateOnDevice(Bytes);
    const auto            scratch = detail::AllocateOnDevice(scratchBytes);
    FillWithNoise(static_cast<float *>(input.get()), PixelCount(Block));
    Check(cudaMemset(input.get(), 0x41, isPlateau ? Bytes / 10 * 9 : 0));
    Timed timed = [=](std::string & note) {
      note = BytesAVoxel(scratchBytes, 1, Block);
      const N4Images<float> images{ Block,
                                    static_cast<const float *>(input.get()),
                                    static_cast<float *>(output.get()) };
      return Seconds([&] {
               LaunchN4(parameters, images, { scratch.get(), scratchBytes });
               Check(cudaDeviceSynchronize());
             }) /
             Iterations;
    };
    std::string note;
    timed(note);
    return timed;
  };
  Add(Named("N4, " + what + ", an iteration,", Block), 7, prepare, { { Kind::Milliseconds, 0.5 } });
}
} // namespace

void
AddBiasBenchmarks()
{
  // ITK's N4 fails under the global ReleaseDataFlag.
  AddPipeline("Otsu, shrink by 2, N4 with 3 levels of 50", Corrected, { 15, 1, false });
  AddPipeline("shrink by 2, observed N4 with 4 levels of 5, its field", FieldAsInANTs, { 12, 1, false });
  AddIteration("4^3 control points", 4, false);
  AddIteration("11^3 control points", 11, false);
  AddIteration("11^3 control points, a plateau", 11, true);

  const BSplineLatticeParameters cubic;
  AddLaunch(
    Named("spline of 11^3 control points,", Cube),
    [cubic](const Buffers & buffers) {
      LaunchBSplineLattice(cubic, buffers.Input({ 11, 11, 11 }), { buffers.Output(), Cube }, buffers.GetScratch());
    },
    { { Kind::Floor, 0, {}, sizeof(float) * static_cast<double>(PixelCount(Cube)) } });
}
} // namespace bench
