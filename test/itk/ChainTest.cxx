// SPDX-License-Identifier: Apache-2.0
#include "factory/FiniteDifferenceEntries.h"
#include "factory/IntensityEntries.h"
#include "factory/SmoothingEntries.h"
#include "itkAbsImageFilter.h"
#include "itkCudaCannyEdgeDetectionImageFilter.h"
#include "itkCudaLocalExtremaImageFilter.h"
#include "itkMinimumMaximumImageFilter.h"
#include "itkStreamingImageFilter.h"
#include "support/Filters.h"

namespace test
{
namespace
{
using Magnitude = itk::CudaGradientMagnitudeImageFilter<Float3D, Float3D>;
using Laplacian = itk::CudaLaplacianImageFilter<Float3D, Float3D>;

struct Chain
{
  explicit Chain(const Float3D * input, bool releases)
    : first(NewFilter<Magnitude>(input))
    , middle(NewFilter<Laplacian>(first->GetOutput()))
    , last(NewFilter<Magnitude>(middle->GetOutput()))
  {
    first->SetReleaseDataFlag(releases);
    middle->SetReleaseDataFlag(releases);
  }

  Magnitude::Pointer first;
  Laplacian::Pointer middle;
  Magnitude::Pointer last;
};

class GPUChain : public GPUTest
{
protected:
  void
  SetUp() override
  {
    GPUTest::SetUp();
    if (!IsSkipped() && !HasFailure())
    {
      UpdateOnGPU(*m_ThroughHost.last);
      cuda::ResetStatistics();
    }
  }

  void
  ExpectRight(const Float3D & output) const
  {
    EXPECT_TRUE(IsIdentical(SamplesOf(output), SamplesOf(*m_ThroughHost.last->GetOutput())));
  }

  /** In images, rounded down: halos add a little. */
  void
  ExpectTransfers(std::uint64_t uploads, std::uint64_t downloads) const
  {
    EXPECT_EQ(cuda::GetStatistics().bytesUploaded / m_ImageBytes, uploads);
    EXPECT_EQ(cuda::GetStatistics().bytesDownloaded, downloads * m_ImageBytes);
  }

  Float3D::Pointer m_Input = NoiseImage<Float3D>({ { 101, 90, 80 } });
  std::size_t      m_ImageBytes = SamplesOf(*m_Input).count * sizeof(float);
  Chain            m_ThroughHost{ m_Input, false };
  Chain            m_Chain{ m_Input, true };
};

TEST_F(GPUChain, ThreeFiltersCostOneUploadAndOneDownload)
{
  ExpectRight(UpdateOnGPU(*m_Chain.last));
  ExpectTransfers(1, 1);
  EXPECT_TRUE(m_Chain.middle->GetOutput()->GetDataReleased());
  m_Chain.last->Modified();
  ExpectRight(UpdateOnGPU(*m_Chain.last));
  ExpectTransfers(2, 2);
  cuda::ReleaseCachedMemory();
  EXPECT_EQ(cuda::GetStatistics().deviceBytes, 0U);
}

TEST_F(GPUChain, TheGlobalFlagChainsToo)
{
  const Chain chain(m_Input, false);
  itk::DataObject::GlobalReleaseDataFlagOn();
  chain.last->Update();
  itk::DataObject::GlobalReleaseDataFlagOff();
  ExpectRight(*chain.last->GetOutput());
  ExpectTransfers(1, 1);
}

TEST_F(GPUChain, ACPUBranchAndADirectUpdateSeeRealPixels)
{
  using Abs = itk::AbsImageFilter<Float3D, Float3D>;
  const auto branch = NewFilter<Abs>(m_Chain.middle->GetOutput());
  const auto expected = NewFilter<Abs>(m_ThroughHost.middle->GetOutput());
  m_Chain.last->Update();
  branch->Update();
  expected->Update();
  EXPECT_TRUE(IsIdentical(SamplesOf(*branch->GetOutput()), SamplesOf(*expected->GetOutput())));
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*m_Chain.middle)), SamplesOf(*m_ThroughHost.middle->GetOutput())));
  m_Chain.last->Modified();
  ExpectRight(UpdateOnGPU(*m_Chain.last));
}

TEST_F(GPUChain, Streams)
{
  const auto streamer = NewFilter<itk::StreamingImageFilter<Float3D, Float3D>>(m_Chain.last->GetOutput());
  streamer->SetNumberOfStreamDivisions(3);
  streamer->Update();
  ExpectRight(*streamer->GetOutput());
  ExpectTransfers(1, 1);
}

TEST_F(GPUChain, AnExceptionInTheConsumerLeavesNothingBehind)
{
  const auto tag = m_Chain.last->AddObserver(
    itk::ProgressEvent(), [](const itk::EventObject &) { throw std::runtime_error("from an observer"); });
  EXPECT_THROW(m_Chain.last->Update(), std::runtime_error);
  EXPECT_TRUE(m_Chain.middle->GetOutput()->GetDataReleased());
  cuda::ReleaseCachedMemory();
  EXPECT_EQ(cuda::GetStatistics().deviceBytes, 0U);
  m_Chain.last->RemoveObserver(tag);
  ExpectRight(UpdateOnGPU(*m_Chain.last));
}

TEST_F(GPUChain, ObserversFindAndChangeTheImageInTheMiddle)
{
  const auto doubles = [](Float3D * image) {
    return [image](const itk::EventObject &) {
      ASSERT_EQ(image->GetBufferedRegion(), image->GetLargestPossibleRegion());
      float * pixels = image->GetBufferPointer();
      std::for_each_n(pixels, image->GetBufferedRegion().GetNumberOfPixels(), [](float & pixel) { pixel *= 2; });
    };
  };
  doubles(m_ThroughHost.last->GetOutput())(itk::AnyEvent());
  Float3D *  between = m_Chain.middle->GetOutput();
  const auto expectDoubled = [&](itk::Object & subject, const itk::EventObject & event) {
    const auto tag = subject.AddObserver(event, doubles(between));
    m_Chain.middle->Modified();
    EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*m_Chain.last)), SamplesOf(*m_ThroughHost.last->GetOutput())));
    subject.RemoveObserver(tag);
  };
  expectDoubled(*m_Chain.middle, itk::EndEvent());
  expectDoubled(*m_Chain.last, itk::StartEvent());
}

TEST_F(GPUChain, AViewerOfTheImageInTheMiddleFindsItsPixels)
{
  Float3D *          between = m_Chain.middle->GetOutput();
  itk::SizeValueType pixelsSeen = 0;
  between->AddObserver(itk::ModifiedEvent(), [&](const itk::EventObject &) {
    pixelsSeen = std::max(pixelsSeen, between->GetPixelContainer()->Size());
  });
  ExpectRight(UpdateOnGPU(*m_Chain.last));
  // The image outlives what the observer refers to.
  between->RemoveAllObservers();
  EXPECT_EQ(pixelsSeen * sizeof(float), m_ImageBytes);
}

TEST_F(GPUChain, ObserversThatTouchNoPixelsCostNoTransfer)
{
  m_Chain.middle->AddObserver(itk::AnyEvent(), [](const itk::EventObject &) {});
  m_Chain.middle->ObserversReadOutputOff();
  m_Chain.last->AddObserver(itk::ProgressEvent(), [](const itk::EventObject &) {});
  ExpectRight(UpdateOnGPU(*m_Chain.last));
  ExpectTransfers(1, 1);
}

TEST_F(GPUChain, AConsumerThatTurnsToTheCPUGetsItsPixels)
{
  m_Chain.last->ObserversReadOutputOff();
  m_Chain.last->AddObserver(itk::StartEvent(), [this](const itk::EventObject &) { m_Chain.last->GPUEnabledOff(); });
  m_Chain.last->Update();
  EXPECT_FALSE(m_Chain.last->GetRanOnGPU());
  EXPECT_TRUE(IsClose(SamplesOf(*m_Chain.last->GetOutput()), SamplesOf(*m_ThroughHost.last->GetOutput()), 1e-6));
}

TEST_F(GPUChain, GoesThroughTheHostWhereItDoesNotFit)
{
  for (const std::size_t bytes :
       { m_ImageBytes / 2, m_ImageBytes + 100, m_ImageBytes + 3000, m_ImageBytes * 3 / 2, m_ImageBytes * 2 + 100 })
  {
    const MemoryLimit limit(bytes);
    cuda::ResetStatistics();
    m_Chain.last->Modified();
    ExpectRight(UpdateOnGPU(*m_Chain.last));
    EXPECT_LE(cuda::GetStatistics().peakDeviceBytes, bytes);
  }
}

TEST_F(GPUChain, EveryKindOfJobChains)
{
  const auto smoothing = NewFilter<itk::CudaSmoothingRecursiveGaussianImageFilter<Float3D>>(m_Chain.first->GetOutput());
  const auto canny = NewFilter<itk::CudaCannyEdgeDetectionImageFilter<Float3D, Float3D>>(smoothing->GetOutput());
  const auto discrete = NewFilter<itk::CudaDiscreteGaussianImageFilter<Float3D>>(canny->GetOutput());
  const auto extrema = NewFilter<itk::CudaLocalExtremaImageFilter<Float3D>>(discrete->GetOutput());
  const auto last =
    NewFilter<itk::CudaGradientMagnitudeImageFilter<itk::Image<unsigned char, 3>, Float3D>>(extrema->GetOutput());
  discrete->SetVariance(2.0);
  const Float3D::Pointer expected = &UpdateOnGPU(*last);
  expected->DisconnectPipeline();
  const auto indices = extrema->GetIndices();
  ASSERT_FALSE(indices.empty());

  for (itk::ProcessObject * filter : std::initializer_list<itk::ProcessObject *>{ smoothing, canny, discrete, extrema })
  {
    filter->GetOutputs()[0]->ReleaseDataFlagOn();
  }
  smoothing->InPlaceOn();
  cuda::ResetStatistics();
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*last)), SamplesOf(*expected)));
  EXPECT_EQ(extrema->GetIndices(), indices);
  // Canny's strength is an output too.
  ExpectTransfers(1, 2);
}

TEST_F(GPUChain, AnOutputOtherThanTheFirstChains)
{
  const auto             canny = NewFilter<itk::CudaCannyEdgeDetectionImageFilter<Float3D, Float3D>>(m_Input);
  const auto             last = NewFilter<Magnitude>(canny->GetNonMaximumSuppressionImage());
  const Float3D::Pointer expected = &UpdateOnGPU(*last);
  expected->DisconnectPipeline();
  canny->GetNonMaximumSuppressionImage()->ReleaseDataFlagOn();
  canny->Modified();
  cuda::ResetStatistics();
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*last)), SamplesOf(*expected)));
  // The edges come down too, but not their strength.
  ExpectTransfers(1, 2);
}

TEST_F(GPUChain, AnInputThatAnotherInputDependsOnStaysOnTheHost)
{
  Float3D *  shared = m_Chain.middle->GetOutput();
  const auto extremes = NewFilter<itk::MinimumMaximumImageFilter<Float3D>>(shared);
  const auto threshold = NewFilter<itk::CudaBinaryThresholdImageFilter<Float3D, Float3D>>(shared);
  threshold->SetLowerThresholdInput(extremes->GetMaximumOutput());
  threshold->SetInsideValue(1);
  // Otherwise ITK would release the image after its first consumer, as it does on the CPU.
  shared->GetSource()->AddObserver(itk::EndEvent(),
                                   [shared](const itk::EventObject &) { shared->ReleaseDataFlagOff(); });
  const Samples marks = SamplesOf(UpdateOnGPU(*threshold));
  EXPECT_EQ(
    std::count(static_cast<const float *>(marks.data), static_cast<const float *>(marks.data) + marks.count, 1.0F), 1);
}
} // namespace
} // namespace test
