// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Labels.h"
#include "CudaImageFeatures/Otsu.h"
#include "Device.h"

// Numbers and tables, from one label to one for every other pixel.
namespace bench
{
namespace
{
constexpr auto Voxels = static_cast<double>(PixelCount(Cube));

/** The floor is one reading of the input, and one writing of any output. */
template <typename T>
void
AddOfWholeImage(const std::string & type)
{
  for (const bool onlyExtremes : { true, false })
  {
    const auto launch = [onlyExtremes](const Buffers & buffers) {
      LaunchStatistics(
        { onlyExtremes }, buffers.Input<T>(Cube), buffers.Output<PixelStatistics>(), buffers.GetScratch());
    };
    AddLaunch(Named((onlyExtremes ? "extremes, " : "statistics, ") + type, Cube),
              launch,
              { { Kind::Floor, 0, {}, sizeof(T) * Voxels } });
  }
  const auto launch = [](const Buffers & buffers) {
    LaunchFilter(OtsuParameters{}, buffers.Input<T>(Cube), buffers.Output<std::uint8_t>(), buffers.GetScratch());
  };
  AddLaunch(Named("Otsu, " + type, Cube), launch, { { Kind::Floor, 0, {}, (sizeof(T) + 1) * Voxels } });
}

struct Pattern
{
  const char *  name;
  std::uint64_t mostLabels;
  std::uint32_t (*labelAt)(std::uint32_t x, std::uint32_t y, std::uint32_t z);
};

std::uint32_t
Offset(std::uint32_t x, std::uint32_t y, std::uint32_t z)
{
  return static_cast<std::uint32_t>(x + Cube[0] * (y + Cube[1] * z));
}

const Pattern Patterns[] = {
  { "one label", DefaultMostLabels, [](auto, auto, auto) { return 1U; } },
  { "15625 cubes", DefaultMostLabels, [](auto x, auto y, auto z) { return Offset(x / 21, y / 21, z / 21); } },
  { "4 labels in turn", DefaultMostLabels, [](auto x, auto y, auto z) { return (x + y + z) % 4; } },
  { "67 million labels",
    PixelCount(Cube) / 2 + 1,
    [](auto x, auto y, auto z) { return (x + y + z) % 2 * Offset(x, y, z); } }
};

/** The labels of one pattern at a time, with the room that their tables need. */
struct Labelled
{
  explicit Labelled(const Pattern & of)
    : pattern(&of)
    , scratchBytes(ScratchBytes(LabelStatisticsParameters{ of.mostLabels }, View(), ImageView<float>{ nullptr, Cube }))
  {
    std::vector<std::uint32_t> values(PixelCount(Cube));
    const auto                 side = static_cast<std::uint32_t>(Cube[0]);
    for (std::uint32_t i = 0; i < values.size(); ++i)
    {
      values[i] = of.labelAt(i % side, i / side % side, i / side / side);
    }
    Check(cudaMemcpy(labels.get(), values.data(), values.size() * sizeof(values[0]), cudaMemcpyHostToDevice));
  }

  static const Labelled &
  Of(const Pattern & pattern)
  {
    static std::optional<Labelled> current;
    return current && current->pattern == &pattern ? *current : current.emplace(pattern);
  }

  [[nodiscard]] ImageView<const std::uint32_t>
  View() const
  {
    return { static_cast<const std::uint32_t *>(labels.get()), Cube };
  }

  std::shared_ptr<void> labels = detail::AllocateOnDevice(PixelCount(Cube) * sizeof(std::uint32_t));
  const Pattern *       pattern;
  std::size_t           scratchBytes;
  std::shared_ptr<void> memory = detail::AllocateOnDevice(scratchBytes);
  std::shared_ptr<void> rows = detail::AllocateOnDevice(pattern->mostLabels * sizeof(LabelRow));
  Scratch               scratch{ memory.get(), scratchBytes };
};

void
AddOfLabels(const Pattern & pattern)
{
  const auto relabel = [&pattern](const Buffers & buffers) {
    const Labelled & input = Labelled::Of(pattern);
    LaunchFilter(
      RelabelParameters{ 0, true, pattern.mostLabels }, input.View(), buffers.Output<std::uint32_t>(), input.scratch);
  };
  const auto measure = [&pattern](const Buffers & buffers) {
    const Labelled & input = Labelled::Of(pattern);
    LaunchLabelStatistics({ pattern.mostLabels },
                          input.View(),
                          buffers.Input(Cube).data,
                          static_cast<LabelRow *>(input.rows.get()),
                          buffers.Output<std::uint32_t>(),
                          input.scratch);
  };
  const Target floor{ Kind::Floor, 0, {}, 2 * sizeof(float) * Voxels };
  AddLaunch(Named(std::string("relabel, ") + pattern.name + ',', Cube), relabel, { floor });
  AddLaunch(Named(std::string("label statistics, ") + pattern.name + ',', Cube), measure, { floor });
}
} // namespace

void
AddStatisticsBenchmarks()
{
  AddOfWholeImage<float>("float");
  AddOfWholeImage<std::int16_t>("int16");
  for (const Pattern & pattern : Patterns)
  {
    AddOfLabels(pattern);
  }
}
} // namespace bench
