// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_JobPlan_h
#define CudaImageFeatures_src_JobPlan_h

#include "CudaImageFeatures/detail/Executor.h"
#include "core/execution/Pieces.h"

#include <limits>

namespace itk::CudaFeatures::detail
{
inline constexpr int MostLanesOfAnUpdate = 16;

/** Where a lane keeps the parts of a piece. Volumes that the kernels can use where they are take no room. */
class PieceStorage
{
public:
  PieceStorage(const Job & job, const Extent & pieceSize);

  static constexpr std::size_t InPlace = std::numeric_limits<std::size_t>::max();
  std::vector<std::size_t>     inputs;
  std::vector<std::size_t>     outputs;
  std::size_t                  scratch = 0;
  std::size_t                  bytes = 0;

private:
  /** Returns the size of the inputs' box. */
  Extent
  AddInputsWithHalo(const Job & job, const Extent & pieceSize);

  void
  AddFootprints(const Job & job, const Extent & pieceSize);

  std::size_t
  Add(std::size_t count);
};

struct JobPlan
{
  std::vector<Box> pieces;
  PieceStorage     storage;
  int              lanes;
};

/** Cuts a job so that its lanes together need at most `budget` bytes of device memory. \throws OutOfMemoryError */
CudaImageFeatures_EXPORT JobPlan
PlanJob(const Job & job, int threads, std::size_t budget);

/** What an input of a piece holds. */
Box
InputBoxOf(const Job & job, std::size_t input, const Box & region);

/** Loads a piece, queues its kernels, calls `queued` and stores it. */
template <typename TLane, typename TQueued>
void
RunPiece(const Job &          job,
         const Box &          region,
         const PieceStorage & storage,
         void *               memory,
         TLane &              lane,
         const TQueued &      queued)
{
  const auto place = [&](const Volume & volume, const Box & box, std::size_t offset, bool load) -> void * {
    if (offset == PieceStorage::InPlace)
    {
      const Extent start = box.RelativeTo(volume.box.start).start;
      return static_cast<char *>(volume.data) +
             (start[0] + volume.box.size[0] * (start[1] + volume.box.size[1] * start[2])) * volume.pixel.Bytes();
    }
    void * compact = static_cast<char *>(memory) + offset;
    if (load)
    {
      lane.Load(volume, StripsOf(box, volume.box, volume.pixel.Bytes()), compact);
    }
    return compact;
  };

  Piece piece{ region,          InputBoxOf(job, 0, region), {}, {}, {}, static_cast<char *>(memory) + storage.scratch,
               lane.GetStream() };
  for (std::size_t i = 0; i < job.inputs.size(); ++i)
  {
    piece.inputBoxes.push_back(InputBoxOf(job, i, region));
    piece.inputs.push_back(place(job.inputs[i], piece.inputBoxes[i], storage.inputs[i], true));
  }
  for (std::size_t i = 0; i < job.outputs.size(); ++i)
  {
    piece.outputs.push_back(place(job.outputs[i], region, storage.outputs[i], job.updatesOutputs));
  }
  job.compute(piece);
  queued();
  for (std::size_t i = 0; i < job.outputs.size(); ++i)
  {
    const Volume & output = job.outputs[i];
    if (storage.outputs[i] != PieceStorage::InPlace)
    {
      lane.Store(piece.outputs[i], output, StripsOf(region, output.box, output.pixel.Bytes()));
    }
  }
}
} // namespace itk::CudaFeatures::detail

#endif
