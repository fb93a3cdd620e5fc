// SPDX-License-Identifier: Apache-2.0
#include "Report.h"
#include "itkCudaBilateralImageFilter.h"
#include "itkCudaBinShrinkImageFilter.h"
#include "itkCudaCannyEdgeDetectionImageFilter.h"
#include "itkCudaDerivativeImageFilter.h"
#include "itkCudaDisplacementFieldJacobianDeterminantFilter.h"
#include "itkCudaGradientImageFilter.h"
#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaGradientRecursiveGaussianImageFilter.h"
#include "itkCudaGradientVectorFlowImageFilter.h"
#include "itkCudaHistogramMatchingImageFilter.h"
#include "itkCudaLaplacianImageFilter.h"
#include "itkCudaMultiScaleHessianBasedMeasureImageFilter.h"
#include "itkCudaShrinkImageFilter.h"
#include "itkCudaSobelEdgeDetectionImageFilter.h"
#include "itkCudaVectorGradientMagnitudeImageFilter.h"
#include "itkTimeProbe.h"

#include <cuda_runtime_api.h>

// From an itk::Image to an itk::Image, beside ITK's own filters on all the cores.
namespace bench
{
namespace
{
using Kind = Target::Kind;
using Volume = itk::Image<float, 3>;
using Field = itk::Image<itk::Vector<float, 3>, 3>;
using Gradient = itk::CudaGradientImageFilter<Volume>;
constexpr const char * Link = "host/download of 1.6 GB to pinned memory";
constexpr const char * ShortLink = "host/download of 0.2 GB to pinned memory";

template <typename TImage>
typename TImage::Pointer
Noise(itk::SizeValueType length)
{
  auto image = TImage::New();
  image->SetRegions(TImage::SizeType::Filled(length));
  image->Allocate();
  auto *                   values = reinterpret_cast<float *>(image->GetBufferPointer());
  const itk::SizeValueType slice =
    image->GetBufferedRegion().GetNumberOfPixels() / length * image->GetNumberOfComponentsPerPixel();
  itk::MultiThreaderBase::New()->ParallelizeArray(
    0,
    length,
    [=](itk::SizeValueType z) {
      for (std::uint64_t i = z * slice; i < (z + 1) * slice; ++i)
      {
        const std::uint64_t mixed = i * 0x9e3779b97f4a7c15U;
        values[i] = static_cast<float>((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U >> 52);
      }
    },
    nullptr);
  return image;
}

enum class Use
{
  /** A new filter and a new output each time. Freeing the output is not timed. */
  Fresh,
  /** As Fresh, but every earlier output is still in use, so that each new one has new pages. */
  First,
  Repeated,
  /** As Fresh, but no run warms it up. */
  Cold
};

const auto defaults = [](itk::ProcessObject &) {};

template <typename TFilter, typename TConfigure>
void
AddFilter(const std::string &         name,
          itk::SizeValueType          length,
          Use                         use,
          int                         repetitions,
          const TConfigure &          configure,
          const std::vector<Target> & targets = {})
{
  const auto prepare = [=]() -> Timed {
    const auto input = Noise<typename TFilter::InputImageType>(length);
    const auto make = [input, configure] {
      auto filter = TFilter::New();
      filter->SetInput(input);
      configure(*filter);
      return filter;
    };
    Timed timed = [=, kept = use == Use::Repeated ? make() : nullptr, held = std::vector<typename TFilter::Pointer>()](
                    std::string & note) mutable {
      const auto filter = kept ? kept : make();
      filter->Modified();
      if (use == Use::First)
      {
        held.push_back(filter);
      }
      double              seconds = 0;
      const std::uint64_t peak = PeakDeviceBytes([&] { seconds = Seconds([&filter] { filter->Update(); }); }) >> 20;
      note = peak > 0 ? std::to_string(peak) + " MiB on the device" : "";
      return seconds;
    };
    std::string note;
    for (int i = 0; i < (use == Use::Cold ? 0 : 2); ++i)
    {
      timed(note);
    }
    return timed;
  };
  Add(name, repetitions, prepare, targets);
}

/** Our filter with a new output, and ITK's, which is slow enough to need few runs. */
template <typename TFilter, typename TConfigure = decltype(defaults)>
void
AddPair(const std::string & what,
        itk::SizeValueType  length,
        double              faster,
        const TConfigure &  configure = defaults,
        std::vector<Target> targets = {})
{
  const std::string name = what + ' ' + std::to_string(length) + "^3";
  const bool        quick = std::is_same_v<TFilter, Gradient> && length <= 512;
  const int         repetitions = length <= 128 ? 21 : 5;
  targets.push_back({ Kind::Faster, faster, "ITK/" + name });
  AddFilter<TFilter>("host/" + name, length, Use::Fresh, repetitions, configure, targets);
  AddFilter<typename TFilter::CPUFilterType>(
    "ITK/" + name, length, quick ? Use::Fresh : Use::Cold, quick ? repetitions : 1, configure);
}

Timed
PrepareDownload(std::size_t bytes)
{
  void * memory = nullptr;
  Check(cudaMallocHost(&memory, bytes));
  return [bytes,
          host = std::shared_ptr<void>(memory, cudaFreeHost),
          device = itk::CudaFeatures::detail::AllocateOnDevice(bytes)](std::string &) {
    return Seconds([&] { Check(cudaMemcpy(host.get(), device.get(), bytes, cudaMemcpyDeviceToHost)); });
  };
}

/** Times a plain copy, which is less work than any filter from a float volume to a new one. */
Timed
PrepareHostCopy()
{
  constexpr std::int64_t Length = 512;
  return [input = Noise<Volume>(Length)](std::string &) {
    const auto output = itk::CudaFeatures::detail::MakeHostVolume({ {}, { Length, Length, Length } },
                                                                  { itk::CudaFeatures::ScalarTypeOf<float> });
    const auto copySlice = [&](itk::SizeValueType z) {
      const std::size_t offset = z * Length * Length;
      std::copy_n(input->GetBufferPointer() + offset, Length * Length, static_cast<float *>(output.data) + offset);
    };
    const auto threader = itk::MultiThreaderBase::New();
    return Seconds([&] { threader->ParallelizeArray(0, Length, copySlice, nullptr); });
  };
}

/** Times the middle one of three filters, whose input and output stay on the device. */
Timed
PrepareChain()
{
  using Magnitude = itk::CudaGradientMagnitudeImageFilter<Volume, Volume>;
  return [input = Noise<Volume>(512)](std::string &) {
    const auto first = Magnitude::New();
    const auto middle = itk::CudaGradientMagnitudeRecursiveGaussianImageFilter<Volume>::New();
    const auto last = Magnitude::New();
    first->SetInput(input);
    middle->SetInput(first->GetOutput());
    last->SetInput(middle->GetOutput());
    first->ReleaseDataFlagOn();
    middle->ReleaseDataFlagOn();
    middle->SetSigma(2);
    itk::TimeProbe probe;
    middle->ObserversReadOutputOff();
    middle->AddObserver(itk::StartEvent(), [&probe](const itk::EventObject &) { probe.Start(); });
    middle->AddObserver(itk::EndEvent(), [&probe](const itk::EventObject &) { probe.Stop(); });
    last->Update();
    return probe.GetTotal();
  };
}
} // namespace

void
AddHostBenchmarks()
{
  AddFilter<Gradient>("host/first update of a process, gradient 64^3", 64, Use::Cold, 1, defaults);
  Add(Link, 5, [] { return PrepareDownload(static_cast<std::size_t>(DeviceCopyBytes)); });
  Add(ShortLink, 9, [] { return PrepareDownload(static_cast<std::size_t>(DeviceCopyBytes) / 8); });
  Add("host/copy of a 512^3 volume to new host memory", 5, PrepareHostCopy);
  for (const itk::SizeValueType length : { 32, 64, 128 })
  {
    AddPair<Gradient>("gradient", length, 0);
  }
  AddPair<Gradient>("gradient", 256, 0, defaults, { { Kind::Times, 1.3, ShortLink } });
  AddPair<Gradient>("gradient",
                    512,
                    6,
                    defaults,
                    { { Kind::Times, 2.75, Link }, { Kind::Times, 1.25, "host/gradient 512^3, repeated" } });
  AddFilter<Gradient>(
    "host/gradient 512^3, into new pages", 512, Use::First, 3, defaults, { { Kind::Times, 2.75, Link } });
  AddPair<Gradient>("gradient", 1024, 0);
  AddFilter<Gradient>("host/gradient 512^3, repeated",
                      512,
                      Use::Repeated,
                      9,
                      defaults,
                      { { Kind::Times, 1.25, Link }, { Kind::Faster, 12, "ITK/gradient 512^3" } });
  AddFilter<itk::CudaGradientImageFilter<itk::Image<float, 2>>>(
    "host/gradient 256^2, repeated", 256, Use::Repeated, 501, defaults, { { Kind::Milliseconds, 0.15 } });

  AddPair<itk::CudaGradientMagnitudeImageFilter<Volume, Volume>>("magnitude", 512, 8);
  AddPair<itk::CudaLaplacianImageFilter<Volume, Volume>>("Laplacian", 512, 8);
  AddPair<itk::CudaDerivativeImageFilter<Volume, Volume>>("derivative", 512, 8);
  AddPair<itk::CudaSobelEdgeDetectionImageFilter<Volume, Volume>>("Sobel", 512, 8);
  AddPair<itk::CudaDisplacementFieldJacobianDeterminantFilter<Field>>("Jacobian", 512, 8);
  AddPair<itk::CudaVectorGradientMagnitudeImageFilter<Field>>("vector magnitude", 512, 8);
  AddPair<itk::CudaGradientRecursiveGaussianImageFilter<Volume>>(
    "Gaussian gradient", 512, 40, [](auto & filter) { filter.SetSigma(2); });

  using Hessians = itk::Image<itk::SymmetricSecondRankTensor<double, 3>, 3>;
  AddPair<itk::CudaMultiScaleHessianBasedMeasureImageFilter<Volume, Hessians>>(
    "objectness, 5 scales,", 256, 500, [](auto & filter) {
      filter.SetHessianToMeasureFilter(itk::HessianToObjectnessMeasureImageFilter<Hessians, Volume>::New());
      filter.SetSigmaMinimum(1);
      filter.SetSigmaMaximum(4);
      filter.SetNumberOfSigmaSteps(5);
    });
  AddPair<itk::CudaCannyEdgeDetectionImageFilter<Volume, Volume>>("Canny", 256, 50, [](auto & filter) {
    filter.SetVariance(2.0);
    filter.SetLowerThreshold(80);
    filter.SetUpperThreshold(140);
  });
  AddPair<itk::CudaBilateralImageFilter<Volume, Volume>>(
    "bilateral, sigma 1,", 256, 100, [](auto & filter) { filter.SetDomainSigma(1); });
  AddPair<itk::CudaGradientVectorFlowImageFilter<Field, Field>>(
    "gradient vector flow, 20 iterations,", 256, 100, [](auto & filter) {
      filter.SetIterationNum(20);
      // This level keeps the flow stable on the benchmark's noise.
      filter.SetNoiseLevel(1e8);
    });
  AddPair<itk::CudaHistogramMatchingImageFilter<Volume, Volume>>("histogram matching", 256, 0, [](auto & filter) {
    filter.SetReferenceImage(filter.GetInput());
    filter.SetNumberOfHistogramLevels(1024);
    filter.SetNumberOfMatchPoints(7);
  });
  const auto halves = [](auto & filter) { filter.SetShrinkFactors(2); };
  AddPair<itk::CudaShrinkImageFilter<Volume, Volume>>("shrink by 2,", 512, 0, halves);
  AddPair<itk::CudaBinShrinkImageFilter<Volume, Volume>>("bin shrink by 2,", 512, 0, halves);
  Add("host/Gaussian magnitude 512^3, inside a chain",
      7,
      PrepareChain,
      { { Kind::Times, 1.1, "device/Gaussian magnitude, sigma 2, 512^3" } });
}
} // namespace bench
