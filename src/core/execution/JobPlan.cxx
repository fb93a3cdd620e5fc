// SPDX-License-Identifier: Apache-2.0
#include "core/execution/JobPlan.h"

#include <algorithm>
#include <utility>

namespace itk::CudaFeatures::detail
{
namespace
{
/** Device bytes of a piece: large enough to hide each call's latency, small enough that the overlap starts early. */
constexpr std::size_t LeastPieceBytes = std::size_t{ 1 } << 20;
constexpr std::size_t MostPieceBytes = std::size_t{ 20 } << 20;
/** So many lanes overlap the uploads, the kernels and the downloads where no thread has to copy. */
constexpr std::size_t LeastLanes = 3;
/** So many threads stage bytes well ahead of a PCIe 5 link. */
constexpr std::size_t LanesToFillTheLink = 12;

/** Whether a box of this size is one stretch of a buffer's memory. */
bool
IsContiguous(const Extent & size, const Extent & buffer)
{
  return size[0] == buffer[0] ? size[1] == buffer[1] || size[2] == 1 : size[1] == 1 && size[2] == 1;
}

const Box &
BoxOfInputs(const Job & job)
{
  return job.inputs.empty() ? job.region : job.inputs.front().box;
}

/** What a job moves between the host and the device. */
struct LinkBytes
{
  std::size_t up = 0;
  std::size_t down = 0;
  /** Of both, the lanes' threads copy this many bytes, which are not pinned. */
  std::size_t staged = 0;

  /** Further lanes would only share the host's memory, and so delay the first download. */
  [[nodiscard]] std::size_t
  UsefulLanes() const
  {
    return std::max<std::size_t>(LeastLanes, DivideUp<std::size_t>(LanesToFillTheLink * staged, std::max(up, down)));
  }
};

LinkBytes
LinkBytesOf(const Job & job)
{
  LinkBytes  link;
  const auto count = [&link](std::size_t & total, const Volume & volume, const Box & part) {
    const std::size_t bytes = volume.IsOnDevice() ? 0 : PixelCount(part.size) * volume.pixel.Bytes();
    total += bytes;
    link.staged += volume.residence == Residence::Host ? bytes : 0;
  };
  for (std::size_t i = 0; i < job.inputs.size(); ++i)
  {
    count(link.up, job.inputs[i], job.footprints.empty() ? job.region : InputBoxOf(job, i, job.region));
  }
  for (const Volume & output : job.outputs)
  {
    count(link.down, output, job.region);
  }
  return link;
}
} // namespace

PieceStorage::PieceStorage(const Job & job, const Extent & pieceSize)
{
  Extent scratchSize = pieceSize;
  if (job.footprints.empty())
  {
    scratchSize = AddInputsWithHalo(job, pieceSize);
  }
  else
  {
    AddFootprints(job, pieceSize);
  }
  for (const Volume & output : job.outputs)
  {
    const bool direct = output.IsOnDevice() && IsContiguous(pieceSize, output.box.size);
    outputs.push_back(direct ? InPlace : Add(PixelCount(pieceSize) * output.pixel.Bytes()));
  }
  scratch = Add(job.scratchBytes ? job.scratchBytes(scratchSize) : 0);
}

Extent
PieceStorage::AddInputsWithHalo(const Job & job, const Extent & pieceSize)
{
  const Extent & whole = BoxOfInputs(job).size;
  Extent         inputSize = pieceSize;
  bool           wraps = false;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    inputSize[axis] = std::min(pieceSize[axis] + 2 * job.radius[axis], whole[axis]);
    wraps = wraps || (job.periodic[axis] && inputSize[axis] < whole[axis]);
  }
  for (const Volume & input : job.inputs)
  {
    // A halo that is cut short at the edge could leave less than the whole of an inner axis.
    const bool direct = input.IsOnDevice() && !wraps && input.box.size == whole && pieceSize[0] == whole[0] &&
                        (pieceSize[1] == whole[1] || inputSize[2] == 1);
    inputs.push_back(direct ? InPlace : Add(PixelCount(inputSize) * input.pixel.Bytes()));
  }
  return inputSize;
}

void
PieceStorage::AddFootprints(const Job & job, const Extent & pieceSize)
{
  for (std::size_t i = 0; i < job.inputs.size(); ++i)
  {
    const Volume & input = job.inputs[i];
    const Extent   size = job.footprints.at(i).MostFor(pieceSize, input.box.size);
    inputs.push_back(input.IsOnDevice() ? InPlace : Add(PixelCount(size) * input.pixel.Bytes()));
  }
}

std::size_t
PieceStorage::Add(std::size_t count)
{
  return std::exchange(bytes, bytes + RoundUp(count, DeviceAlignment));
}

Box
InputBoxOf(const Job & job, std::size_t input, const Box & region)
{
  if (job.footprints.empty())
  {
    return InputFor(region, job.radius, job.periodic, BoxOfInputs(job));
  }
  const Volume & volume = job.inputs[input];
  return volume.IsOnDevice() ? volume.box : job.footprints[input].Of(region, volume.box);
}

JobPlan
PlanJob(const Job & job, int threads, std::size_t budget)
{
  const LinkBytes   link = LinkBytesOf(job);
  const std::size_t transferBytes = link.up + link.down;
  if (transferBytes > 0 && transferBytes <= job.wholeBytes)
  {
    if (const PieceStorage whole(job, job.region.size); whole.bytes <= budget)
    {
      return { { job.region }, whole, 1 };
    }
  }
  const std::size_t mostLanes = transferBytes == 0 ? 1 : std::clamp(threads, 1, MostLanesOfAnUpdate);
  const std::size_t lanes = transferBytes == 0 ? 1 : std::min(mostLanes, link.UsefulLanes());
  const std::size_t target =
    transferBytes == 0 ? job.residentBytes : std::clamp(transferBytes / mostLanes, LeastPieceBytes, MostPieceBytes);
  const PieceRules rules{ job.region.size, job.radius,
                          job.canCut,      [&job](const Extent & size) { return PieceStorage(job, size).bytes; },
                          job.grain,       !job.footprints.empty() };
  const Extent     size = ChoosePieceSize(rules, std::min(target, std::max(budget / lanes, LeastPieceBytes)), budget);

  JobPlan           plan{ CutIntoPieces(job.region, size), PieceStorage(job, size), 1 };
  const std::size_t laneBytes = plan.storage.bytes;
  plan.lanes = static_cast<int>(std::min({ lanes, plan.pieces.size(), laneBytes == 0 ? lanes : budget / laneBytes }));
  return plan;
}
} // namespace itk::CudaFeatures::detail
