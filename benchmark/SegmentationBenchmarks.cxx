// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Components.h"
#include "CudaImageFeatures/Distance.h"
#include "CudaImageFeatures/Morphology.h"
#include "Device.h"
#include "Pipeline.h"
#include "support/MaskPatterns.h"
#include "support/SegmentationPipelines.h"

#include <map>

// Masks of a head, and the patterns that are hardest for components and distances.
namespace bench
{
namespace
{
struct Input
{
  std::string name;
  patterns::Mask (*make)(const Extent &);
};

patterns::Mask
BrightPartOfHead(const Extent & size)
{
  const auto head = Head(itk::MakeSize(size[0], size[1], size[2]));
  return patterns::Where(size, [pixel = head->GetBufferPointer()](auto...) mutable { return *pixel++ > 40; });
}

const Input OfHead{ "head", BrightPartOfHead };
const Input Hardest[] = { { "noise that percolates by faces",
                            [](const Extent & size) { return patterns::Noise(size, patterns::FacePercolation); } },
                          { "noise that percolates by corners",
                            [](const Extent & size) { return patterns::Noise(size, patterns::FullPercolation); } },
                          { "holes that percolate",
                            [](const Extent & size) { return patterns::Noise(size, 1 - patterns::FacePercolation); } },
                          { "spiral", patterns::Spiral },
                          { "checkerboard", patterns::Checkerboard } };

ImageView<const std::uint8_t>
OnDevice(const Input & input, const Extent & size)
{
  static std::map<std::string, std::shared_ptr<void>> masks;
  auto &                                              memory = masks[Named(input.name, size)];
  if (!memory)
  {
    const patterns::Mask mask = input.make(size);
    memory = detail::AllocateOnDevice(mask.size());
    Check(cudaMemcpy(memory.get(), mask.data(), mask.size(), cudaMemcpyHostToDevice));
  }
  return { static_cast<const std::uint8_t *>(memory.get()), size };
}

/** Times the head at an even and an odd size and, if the time depends on the pixels, the hardest inputs. */
template <typename TOutput, typename TParameters>
void
AddOnMasks(const std::string & what, const TParameters & parameters, double milliseconds, bool dependsOnPixels = false)
{
  const auto add = [&](const Input & input, const Extent & size, const std::vector<Target> & targets) {
    const auto launch = [=](const Buffers & buffers) {
      LaunchFilter(parameters, OnDevice(input, size), buffers.Output<TOutput>(), buffers.GetScratch());
    };
    AddLaunch(Named(what + ", " + input.name, size), launch, targets);
  };
  const Target floor{ Kind::Floor, 0, {}, static_cast<double>((1 + sizeof(TOutput)) * PixelCount(Cube)) };
  add(OfHead,
      Cube,
      milliseconds > 0 ? std::vector{ floor, Target{ Kind::Milliseconds, milliseconds } } : std::vector{ floor });
  add(OfHead, Odd, { floor });
  for (std::size_t i = 0; dependsOnPixels && i < std::size(Hardest); ++i)
  {
    add(Hardest[i], Cube, { { Kind::Times, 10, Named(what + ", " + OfHead.name, Cube) } });
  }
}

template <typename T>
void
AddGrey(const std::string &        what,
        const StructuringElement & element,
        const Extent &             size,
        std::vector<Target>        targets = {})
{
  targets.push_back({ Kind::Floor, 0, {}, static_cast<double>(2 * sizeof(T) * PixelCount(size)) });
  const GreyMorphologyParameters parameters{ GreyOperation::Dilate, element };
  AddLaunch(
    Named("grey dilation, " + what, size),
    [=](const Buffers & buffers) {
      LaunchFilter(parameters, buffers.Input<T>(size), buffers.Output<T>(), buffers.GetScratch());
    },
    targets);
}
} // namespace

void
AddSegmentationBenchmarks()
{
  const auto ball = [](std::int64_t radius) { return StructuringElement::Ball(Extent::Filled(radius)); };
  using Byte = std::uint8_t;
  AddOnMasks<Byte>("binary dilation, ball of 2", BinaryMorphologyParameters{ BinaryOperation::Dilate, ball(2) }, 0.5);
  AddOnMasks<Byte>("binary dilation, ball of 12", BinaryMorphologyParameters{ BinaryOperation::Dilate, ball(12) }, 4);
  AddOnMasks<Byte>("label contour", LabelContourParameters{}, 0);
  AddGrey<float>("ball of 2,", ball(2), Cube, { { Kind::Milliseconds, 3 } });
  AddGrey<float>("ball of 2,", ball(2), Odd);
  AddGrey<Byte>("ball of 2, uint8", ball(2), Cube, { { Kind::Milliseconds, 3 } });
  AddGrey<float>("box of 10,", StructuringElement::Box({ 10, 10, 10 }), Cube);
  AddOnMasks<std::uint32_t>("components", ConnectedComponentParameters{}, 2, true);
  AddOnMasks<std::uint32_t>("fully connected components", ConnectedComponentParameters{ true }, 2, true);
  AddOnMasks<Byte>("fill holes", FillHolesParameters{ 3 }, 3, true);
  AddOnMasks<Byte>("regional maxima", RegionalExtremaParameters{}, 0, true);
  AddOnMasks<float>("signed distance", DistanceMapParameters{ Spacing }, 4, true);

  AddPipeline("Otsu, closing by 8, fill holes, signed distance", pipelines::DistanceToSkin, { 100 });
  AddPipeline("Otsu, erosion by 2, components, threshold", pipelines::FirstParts, { 50 });
  AddPipeline("grey dilation by 3", pipelines::Brightened, { 30, 3 });
}
} // namespace bench
