// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Resample.h"
#include "Device.h"

#include <cmath>

namespace bench
{
namespace
{
using How = Interpolation::Kind;

/** Turns by 0.3 about z and by 0.15 about x, around the middle of the image. */
ResampleParameters
Turned(const Extent & size, How how)
{
  const bool           isFlat = size[2] == 1;
  const double         c = std::cos(0.3);
  const double         s = std::sin(0.3);
  const double         cx = isFlat ? 1 : std::cos(0.15);
  const double         sx = isFlat ? 0 : std::sin(0.15);
  const auto           half = [&size](unsigned int axis) { return static_cast<double>(size[axis] - 1) / 2; };
  const Vec<double, 3> middle{ half(0), half(1), half(2) };
  ResampleParameters   parameters{ { { isFlat ? 2U : 3U } } };
  parameters.transform.steps = { LinearTransform{
    { { { c, -s, 0 }, { cx * s, cx * c, -sx }, { sx * s, sx * c, cx } } }, middle, middle } };
  parameters.interpolation.kind = how;
  return parameters;
}

template <typename T = float>
void
Launch(const Buffers & buffers, const ResampleParameters & parameters, const Extent & from, const Extent & to)
{
  LaunchResample<T, T>(parameters, buffers.Input<T>(from), { buffers.Output<T>(), to }, buffers.GetScratch());
}

template <typename T = float>
void
AddTurned(const std::string & what, How how, const Extent & size, double milliseconds = 0)
{
  std::vector<Target> targets{ { Kind::Floor, 0, {}, 2.0 * sizeof(T) * static_cast<double>(PixelCount(size)) } };
  if (milliseconds > 0)
  {
    targets.push_back({ Kind::Milliseconds, milliseconds });
  }
  AddLaunch(
    Named("resample turned, " + what, size),
    [=](const Buffers & buffers) { Launch<T>(buffers, Turned(size, how), size, size); },
    targets);
}

/** Every point lies between two pixels along each axis. */
void
AddHalving(const std::string & what, const Matrix<double, 3> & direction)
{
  ResampleParameters parameters{ { { 3, Spacing, direction } } };
  parameters.interpolation.kind = How::NearestNeighbor;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    parameters.output.grid.spacing[axis] *= 2;
    for (unsigned int along = 0; along < 3; ++along)
    {
      parameters.output.origin[axis] += direction[axis][along] * Spacing[along] / 2;
    }
  }
  AddLaunch(Named("resample to half, nearest, " + what, Cube), [parameters](const Buffers & buffers) {
    Launch(buffers, parameters, Cube, { 256, 256, 256 });
  });
}

/** The field is that of a turn, so that it is smooth. It lies behind the image in the output's memory. */
void
AddThroughField(const std::string & what, How how, unsigned int splineOrder)
{
  constexpr Extent Block{ 256, 256, 256 };
  const Extent     size = splineOrder == 0 ? Block : Extent{ 11, 11, 11 };
  const PlacedGrid grid =
    splineOrder == 0 ? PlacedGrid{ { 3 } } : PlacedGrid{ { 3, { 32, 32, 32 } }, { -32, -32, -32 } };
  const auto prepare = [=]() -> Timed {
    const auto buffers = std::make_shared<const Buffers>();
    float *    vectors = buffers->Output() + PixelCount(Block);
    LaunchTransformField<float>({ grid, Turned(Block, how).transform }, { vectors, size, 3 });
    ResampleParameters parameters = Turned(Block, how);
    parameters.transform.steps.front() = LinearTransform{ Identity<double, 3>(), { 0.3, 0.2, 0.1 } };
    parameters.transform.steps.emplace_back(DeviceField<float>(grid, { vectors, size, 3 }, splineOrder));
    return [=](std::string &) {
      return Seconds([&] {
        Launch(*buffers, parameters, Block, Block);
        Check(cudaDeviceSynchronize());
      });
    };
  };
  Add(Named("resample through " + what, Block), 7, prepare);
}
} // namespace

void
AddResamplingBenchmarks()
{
  for (const Extent & size : { Cube, Odd })
  {
    AddTurned("nearest", How::NearestNeighbor, size, 0.8);
    AddTurned("linear", How::Linear, size, 1.0);
    AddTurned("cubic", How::BSpline, size, 6);
  }
  AddTurned("linear", How::Linear, Square);
  AddTurned<std::uint8_t>("nearest, bytes", How::NearestNeighbor, Cube);
  AddTurned<std::uint8_t>("linear, bytes", How::Linear, Cube);
  AddTurned<std::uint8_t>("labels, bytes", How::LabelLinear, Cube);
  AddTurned("Lanczos of radius 3", How::WindowedSinc, { 256, 256, 256 });
  AddTurned("Gaussian", How::Gaussian, { 256, 256, 256 });
  AddHalving("straight", Identity<double, 3>());
  AddHalving("oblique", Oblique);
  AddThroughField("a field, nearest", How::NearestNeighbor, 0);
  AddThroughField("a field, linear", How::Linear, 0);
  AddThroughField("a B-spline, linear", How::Linear, 3);
}
} // namespace bench
