// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Intensity.h"
#include "CudaImageFeatures/detail/Conversion.h"
#include "core/pointwise/Pointwise.cuh"

#include <algorithm>

namespace itk::CudaFeatures::detail
{
namespace
{
template <typename TReal>
struct CastOperator : PointwiseOperator<TReal>
{
  __device__ TReal
  operator()(TReal value) const
  {
    return value;
  }
};

void
LaunchCast(const TypedArray & from, const TypedArray & to, std::int64_t count, Stream stream)
{
  VisitReal(NeedsDouble(from.type, to.type), [&](auto zero) {
    LaunchPointwise(CastOperator<decltype(zero)>{}, { { { from, from } }, to, count }, stream);
  });
}

std::vector<PixelFormat>
FormatsOf(const std::vector<Volume> & volumes)
{
  std::vector<PixelFormat> formats(volumes.size());
  std::transform(volumes.begin(), volumes.end(), formats.begin(), [](const Volume & volume) { return volume.pixel; });
  return formats;
}

/** The room for a volume's converted pixels, which is none where it has the type already. */
std::size_t
ConvertedBytes(const PixelFormat & pixel, ScalarType type, const Extent & size)
{
  return pixel.type == type ? 0 : RoundUp(PixelCount(size) * pixel.components * SizeOf(type), DeviceAlignment);
}

std::size_t
ConvertedBytes(const std::vector<PixelFormat> & formats, ScalarType type, const Extent & size)
{
  std::size_t bytes = 0;
  for (const PixelFormat & pixel : formats)
  {
    bytes += ConvertedBytes(pixel, type, size);
  }
  return bytes;
}
} // namespace

void
Run(const Executor & executor, const CastParameters &, const Volume & input, const Volume & output)
{
  RunPointwise(executor, input, output, [](auto zero) { return CastOperator<decltype(zero)>{}; });
}

void
QueueCast(const Volume & from, const Volume & to, Stream stream)
{
  LaunchCast(
    { from.data, from.pixel.type }, { to.data, to.pixel.type }, PixelCount(to.box.size) * to.pixel.components, stream);
}

Job
Converting(const Job & job, ScalarType inputType, ScalarType outputType)
{
  const auto inputs = FormatsOf(job.inputs);
  const auto outputs = FormatsOf(job.outputs);
  const auto convertedBytes = [=](const Extent & size) {
    return ConvertedBytes(inputs, inputType, size) + ConvertedBytes(outputs, outputType, size);
  };
  Job converting = job;
  if (convertedBytes({ 1, 1, 1 }) == 0)
  {
    return converting;
  }
  converting.scratchBytes = [convertedBytes, own = job.scratchBytes](const Extent & size) {
    return convertedBytes(size) + (own ? own(size) : 0);
  };
  converting.compute = [=, compute = job.compute, updatesOutputs = job.updatesOutputs](const Piece & piece) {
    Piece      inner = piece;
    const auto redirect =
      [&inner](void *& pixels, const PixelFormat & pixel, ScalarType type, const Extent & size, bool load) {
        if (pixel.type != type)
        {
          if (load)
          {
            LaunchCast(
              { pixels, pixel.type }, { inner.scratch, type }, PixelCount(size) * pixel.components, inner.stream);
          }
          pixels = inner.scratch;
          inner.scratch = static_cast<char *>(inner.scratch) + ConvertedBytes(pixel, type, size);
        }
      };
    for (std::size_t i = 0; i < inputs.size(); ++i)
    {
      redirect(inner.inputs[i], inputs[i], inputType, piece.inputBox.size, true);
    }
    for (std::size_t i = 0; i < outputs.size(); ++i)
    {
      redirect(inner.outputs[i], outputs[i], outputType, piece.region.size, updatesOutputs);
    }
    compute(inner);
    for (std::size_t i = 0; i < outputs.size(); ++i)
    {
      if (outputs[i].type != outputType)
      {
        LaunchCast({ inner.outputs[i], outputType },
                   { piece.outputs[i], outputs[i].type },
                   PixelCount(piece.region.size) * outputs[i].components,
                   piece.stream);
      }
    }
  };
  return converting;
}
} // namespace itk::CudaFeatures::detail
