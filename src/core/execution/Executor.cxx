// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Executor.h"

namespace itk::CudaFeatures::detail
{
Executor::~Executor() = default;

void
Executor::Queue(const std::function<void(Stream)> & launch) const
{
  Job job;
  job.region.size = { 1, 1, 1 };
  job.share = 0;
  job.compute = [&launch](const Piece & piece) { launch(piece.stream); };
  Run(job);
}

void
Portion::Run(const Job & job) const
{
  Job scaled = job;
  scaled.share *= m_Share;
  m_Whole.Run(scaled);
}

Volume
Workspace::Temporary(const Box & box, const PixelFormat & pixel) const
{
  return onDevice ? executor.Allocate(box, pixel) : MakeHostVolume(box, pixel);
}

Volume
Workspace::StandIn(const Volume & volume) const
{
  return onDevice && volume.data != nullptr && !volume.IsOnDevice() ? executor.Allocate(volume.box, volume.pixel)
                                                                    : volume;
}

Volume
Workspace::Load(const Volume & volume) const
{
  Volume standIn = StandIn(volume);
  if (standIn.data != volume.data)
  {
    executor.Copy(volume, standIn);
  }
  return standIn;
}

void
Workspace::Store(const Volume & standIn, const Volume & volume) const
{
  if (standIn.data != volume.data)
  {
    executor.Copy(standIn, volume);
  }
}

void
WithWorkspace(const Executor & executor, const std::function<void(const Workspace &)> & run)
{
  try
  {
    run({ executor, true });
  }
  catch (const OutOfMemoryError &)
  {
    run({ executor, false });
  }
}
} // namespace itk::CudaFeatures::detail
