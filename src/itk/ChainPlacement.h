// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_ChainPlacement_h
#define CudaImageFeatures_src_ChainPlacement_h

#include "CudaImageFeatures/detail/ThreadedExecutor.h"
#include "itk/Chains.h"
#include "itkCudaFeatures/detail/Driver.h"

#include <algorithm>
#include <optional>

namespace itk::CudaFeatures::detail
{
/** Whether `predicate` holds for any image that is not left out. */
template <typename TPredicate>
bool
AnyImage(const std::vector<std::unique_ptr<ImageAccess>> & images, const TPredicate & predicate)
{
  return std::any_of(images.begin(), images.end(), [&](const auto & image) { return image && predicate(*image); });
}

/** Decides which images of one update lie on the device, and hands the filter its volumes.
 *
 * An image lies there if a chain has left or wants it there, or if it is an itk::CudaImage. Where the device has too
 * little room, the images of chains move to the host one after another. */
class ChainPlacement
{
public:
  /** `host` gives the threads of the executor, which is made only once pixels have to move. */
  ChainPlacement(ProcessObject &                         filter,
                 FilterHooks &                           hooks,
                 const Images &                          images,
                 std::function<ThreadedExecutor::Host()> host);

  /** Whether an input comes from the device, or an output is wanted there. It does not start CUDA. */
  [[nodiscard]] bool
  IsAnyImageOnDevice() const;

  /** Does the filter's work on the GPU. `device` is current, and an itk::CudaImage may replace it unless
   * `isDeviceFixed`. An output stays on the device for the next filter only if `mayKeepOutputs`. */
  void
  Generate(int device, bool isDeviceFixed, bool mayKeepOutputs);

  /** Whether a filter that runs in place has begun to write, so that it cannot start again. */
  [[nodiscard]] bool
  HasOverwrittenInput() const;

  /** Lets go of the volumes after Generate has failed. */
  void
  ReleaseVolumes();

  /** Downloads the inputs that chains have left on the device, for ITK's code to read. */
  void
  MoveInputsToHost();

  /** Returns null if nothing has needed an executor. */
  [[nodiscard]] const ThreadedExecutor *
  GetExecutor() const
  {
    return m_Executor ? &*m_Executor : nullptr;
  }

private:
  /** Returns false where device memory ran out and more can be on the host the next time. */
  bool
  TryWithLinks(const std::vector<ChainLink *> & links, bool keepsOnDevice, const Box & region);

  void
  FindInputs(const Box & outputRegion);

  Volume
  AllocateOutput(ImageAccess & output);

  /** Gives the output the first input's pixels. They stay on the device if they are there, and `link` wants them. */
  void
  GraftInput(ChainLink * link);

  bool
  MoveAnInputToHost();

  /** Returns false if no chain holds the image on the device. */
  bool
  MoveToHost(ImageAccess & input);

  /** Returns the device that holds the buffers of an itk::CudaImage, or else `device`. It waits for CudaCommon's work
   * on those buffers. */
  [[nodiscard]] int
  FollowOwnDeviceBuffers(int device, bool isDeviceFixed) const;

  /** Makes the executor on the current device, unless there is one already. */
  void
  MakeExecutor();

  ProcessObject &                         m_Filter;
  FilterHooks &                           m_Hooks;
  const Images &                          m_Images;
  std::function<ThreadedExecutor::Host()> m_Host;
  std::optional<ThreadedExecutor>         m_Executor;
  std::vector<Volume>                     m_Inputs;
  std::vector<Volume>                     m_Outputs;
};
} // namespace itk::CudaFeatures::detail

#endif
