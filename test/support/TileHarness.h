// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_TileHarness_h
#define CudaImageFeatures_test_TileHarness_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Arithmetic.h"
#include "CudaImageFeatures/detail/Tile.h"
#include "core/execution/Pieces.h"
#include "support/Images.h"

#include <cstring>

// Runs an operator as the tile kernel does, through the real pieces, slabs and tile loads, one thread after another.
namespace test
{
/** Throws on any read outside the texture or the buffer. */
template <typename TComponent>
struct CheckedReader
{
  const cuda::detail::StencilSlab & slab;

  [[nodiscard]] cuda::detail::Texel
  Fetch(unsigned int index) const
  {
    cuda::detail::Texel texel{};
    const std::int64_t  offset = slab.textureBegin + std::int64_t{ index } * cuda::detail::TexelBytes;
    Copy(&texel, offset + cuda::detail::TexelBytes <= slab.textureEnd ? offset : -1, sizeof(texel));
    return texel;
  }

  [[nodiscard]] TComponent
  Read(std::int64_t offset) const
  {
    TComponent value{};
    Copy(&value, offset * static_cast<std::int64_t>(sizeof(value)), sizeof(value));
    return value;
  }

  void
  Copy(void * to, std::int64_t offset, std::int64_t bytes) const
  {
    if (offset < 0 || offset + bytes > slab.planeBytes * slab.inputSize[2])
    {
      throw std::out_of_range("A read is out of bounds.");
    }
    std::memcpy(to, static_cast<const char *>(slab.input) + offset, bytes);
  }
};

template <typename TOperator>
void
RunBlock(const TOperator &                  stencil,
         const cuda::detail::StencilSlab &  slab,
         const cuda::Vec<unsigned int, 3> & block,
         typename TOperator::InputType      constant)
{
  using Input = typename TOperator::InputType;
  // The tile starts out poisoned, and its margin must stay so.
  constexpr unsigned int           Poison = 0xfefefefe;
  std::vector<cuda::detail::Texel> shared(slab.tile.bytes / cuda::detail::TexelBytes + 1,
                                          { { Poison, Poison, Poison, Poison } });
  const cuda::detail::Tile<Input>  tile(slab, block, slab.components, reinterpret_cast<unsigned char *>(shared.data()));
  const CheckedReader<Input>       reader{ slab };
  for (unsigned int thread = 0; thread < slab.threads[0]; ++thread)
  {
    tile.LoadTexels(reader, thread);
  }
  for (unsigned int thread = 0; thread < slab.threads[0] && !tile.IsComplete(); ++thread)
  {
    tile.LoadRemainder(reader, constant, thread);
  }
  ASSERT_EQ(shared.back().words[0], Poison);

  const int outputs = TOperator::PerComponent ? slab.components : 1;
  for (int row = 0; row < tile.Size(1) * tile.Size(2); ++row)
  {
    const int y = row % tile.Size(1);
    const int z = row / tile.Size(1);
    auto *    output = static_cast<typename TOperator::OutputType *>(slab.output) +
                    (tile.Start(0) + slab.regionSize[0] *
                                       (tile.Start(1) + y + std::int64_t{ slab.regionSize[1] } * (tile.Start(2) + z))) *
                      outputs;
    for (int x = 0; x < tile.Size(0) * outputs; ++x)
    {
      output[x] = stencil(tile.template Around<TOperator::Dimension>(x * slab.components / outputs, y, z));
    }
  }
}

struct HarnessLimits
{
  std::size_t                pieceBytes = 60'000;
  cuda::detail::DeviceLimits device{ 1500, 64, 48 * 1024 };
  /** Components by which the input is out of alignment. */
  int misalignment = 1;
};

/** The components of `region` of the output. */
template <typename TOperator>
auto
RunThroughTiles(const TOperator &                                            stencil,
                const cuda::ImageView<const typename TOperator::InputType> & input,
                const cuda::Box &                                            region,
                const cuda::Boundary<typename TOperator::InputType> &        boundary = {},
                const HarnessLimits &                                        limits = {})
{
  using namespace cuda::detail;
  using Input = typename TOperator::InputType;
  using Output = typename ComponentOf<typename TOperator::OutputType>::Type;
  const std::int64_t outputs =
    LengthOf<typename TOperator::OutputType> * (TOperator::PerComponent ? input.components : 1);
  const cuda::Box  whole{ {}, input.size };
  const auto       radius = Cast<std::int64_t>(stencil.Radius());
  const PieceRules rules{ region.size, radius, { true, true, true }, [&](const cuda::Extent & size) {
                           return cuda::PixelCount(size) * outputs * sizeof(Output);
                         } };

  std::vector<Output> result(cuda::PixelCount(region.size) * outputs);
  for (const cuda::Box & piece : CutIntoPieces(region, ChoosePieceSize(rules, limits.pieceBytes, limits.pieceBytes)))
  {
    const cuda::Box box =
      InputFor(piece, radius, cuda::Vec<bool, 3>::Filled(boundary.kind == cuda::BoundaryKind::Periodic), whole);
    std::vector<Input>  pieceInput(limits.misalignment + cuda::PixelCount(box.size) * input.components);
    std::vector<Output> pieceOutput(cuda::PixelCount(piece.size) * outputs);
    Input *             pixels = pieceInput.data() + limits.misalignment;
    const auto          inputStrips = StripsOf(box, whole, input.components * sizeof(Input));
    StripCursor(inputStrips).Gather(input.data, pixels, (pieceInput.size() - limits.misalignment) * sizeof(Input));

    auto problem = DescribeStencil(
      stencil, { pixels, box.size, input.components }, pieceOutput.data(), boundary.kind, piece.RelativeTo(box.start));
    problem.windowDepth = 0;
    for (const StencilSlab & slab : PlanStencil(ToEngineAxes(problem, TOperator::Dimension), limits.device))
    {
      for (unsigned int i = 0; i < slab.blocks[0] * slab.blocks[1] * slab.blocks[2]; ++i)
      {
        RunBlock(stencil,
                 slab,
                 { i % slab.blocks[0], i / slab.blocks[0] % slab.blocks[1], i / slab.blocks[0] / slab.blocks[1] },
                 boundary.constant);
      }
    }
    const auto outputStrips = StripsOf(piece, region, outputs * sizeof(Output));
    StripCursor(outputStrips).Scatter(pieceOutput.data(), result.data(), pieceOutput.size() * sizeof(Output));
  }
  return result;
}

template <typename TOperator, typename TImage>
auto
RunThroughTiles(const TOperator & stencil, const itk::SmartPointer<TImage> & image)
{
  const cuda::Extent size = cuda::detail::BoxOf(image->GetBufferedRegion()).size;
  return RunThroughTiles(stencil,
                         { reinterpret_cast<const typename TOperator::InputType *>(image->GetBufferPointer()),
                           size,
                           static_cast<int>(image->GetNumberOfComponentsPerPixel()) },
                         { {}, size });
}
} // namespace test

#endif
