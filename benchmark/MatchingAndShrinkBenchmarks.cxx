// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/HistogramMatching.h"
#include "CudaImageFeatures/Shrink.h"
#include "Device.h"

// The steps that prepare images for a registration on several levels.
namespace bench
{
namespace
{
template <typename T>
void
AddMatching(const std::string & what, const HistogramMatchingParameters & parameters)
{
  // Each image is read twice for its histogram, and the source is then mapped.
  const double bytes = 6.0 * sizeof(T) * PixelCount(Cube);
  AddLaunch(Named("histogram matching, " + what, Cube),
            [parameters](const Buffers & buffers) {
              const ImageView<const T> source = buffers.Input<T>(Cube);
              const ImageView<const T> reference{ source.data + PixelCount(Cube), Cube };
              LaunchHistogramMatching(parameters, source, reference, buffers.Output<T>(), buffers.GetScratch());
            },
            { { Kind::Floor, 0, {}, bytes } });
}

/** `share` is the part of the input's rows that is read. */
template <typename T, typename TParameters>
void
AddShrink(const std::string & what, std::int64_t factor, double share)
{
  const Extent size = Extent::Filled(Cube[0] / factor);
  const double bytes = sizeof(T) * (share * PixelCount(Cube) + static_cast<double>(PixelCount(size)));
  AddLaunch(Named(what, Cube),
            [=](const Buffers & buffers) {
              LaunchShrink(TParameters{ Extent::Filled(factor) },
                           buffers.Input<T>(Cube),
                           ImageView<T>{ buffers.Output<T>(), size });
            },
            { { Kind::Floor, 0, {}, bytes } });
}
} // namespace

void
AddMatchingAndShrinkBenchmarks()
{
  AddMatching<float>("256 levels,", {});
  AddMatching<float>("1024 levels, 7 points,", { 1024, 7 });
  AddMatching<std::uint8_t>("1024 levels, 7 points, uint8", { 1024, 7 });
  AddShrink<float, ShrinkParameters>("shrink by 1,", 1, 1);
  AddShrink<float, ShrinkParameters>("shrink by 2,", 2, 0.25);
  AddShrink<float, BinShrinkParameters>("bin shrink by 2,", 2, 1);
  AddShrink<float, BinShrinkParameters>("bin shrink by 4,", 4, 1);
  AddShrink<short, BinShrinkParameters>("bin shrink by 2, int16", 2, 1);
}
} // namespace bench
