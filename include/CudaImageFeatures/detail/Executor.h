// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Executor_h
#define CudaImageFeatures_detail_Executor_h

#include "CudaImageFeatures/Geometry.h"
#include "CudaImageFeatures/detail/Memory.h"

#include <functional>
#include <vector>

namespace itk::CudaFeatures::detail
{
enum class Residence
{
  Host,
  PinnedHost,
  Device
};

/** Pixels, wherever they are. */
struct Volume
{
  void *      data = nullptr;
  Box         box{};
  std::size_t pixelBytes = 0;
  Residence   residence = Residence::Host;
  /** Keeps the memory allocated, or pinned, where the module is the one to do that. */
  std::shared_ptr<void> owner = nullptr;

  [[nodiscard]] std::size_t
  Bytes() const
  {
    return static_cast<std::size_t>(PixelCount(box.size)) * pixelBytes;
  }
  [[nodiscard]] bool
  IsOnDevice() const
  {
    return residence == Residence::Device;
  }
};

CudaImageFeatures_EXPORT Volume
MakeDeviceVolume(const Box & box, std::size_t pixelBytes);

CudaImageFeatures_EXPORT Volume
MakeHostVolume(const Box & box, std::size_t pixelBytes);

/** A part of a job, with everything it needs on the device and compact. */
struct Piece
{
  /** What the outputs hold. */
  Box region;
  /** What the inputs hold: the region and its halo. */
  Box                 inputBox;
  std::vector<void *> inputs;
  std::vector<void *> outputs;
  void *              scratch;
  Stream              stream;
};

/** Work that can be done piece by piece. There is at least one input, and all share one box. */
struct Job
{
  Box                 region{};
  std::vector<Volume> inputs;
  std::vector<Volume> outputs;
  /** Whether `compute` reads the outputs too. */
  bool         updatesOutputs = false;
  Extent       radius{};
  Vec<bool, 3> periodic{};
  Vec<bool, 3> canCut{ true, true, true };
  /** Scratch for a piece whose input box is at most this size. */
  std::function<std::size_t(const Extent &)> scratchBytes;
  /** Queues the kernels. It is called from several threads at once. */
  std::function<void(const Piece &)> compute;
  /** Of the whole update, for progress. */
  double share = 1;
};

/** Moves pieces up, through their kernels and down again on several threads at once, so that the three overlap. */
class CudaImageFeatures_EXPORT Executor
{
public:
  /** What the caller's framework provides. */
  struct Host
  {
    int threads;
    /** Calls the function for each index below the count. The calls need not run at the same time. */
    std::function<void(int, const std::function<void(int)> &)> parallelFor;
    /** Told of each step, from any thread; it stops the work by throwing. */
    std::function<void(double)> addProgress;
  };

  /** Works on the current device. */
  explicit Executor(Host host);

  /** Returns, or throws, only when nothing is queued any more. An OutOfMemoryError comes before any work. */
  void
  Run(const Job & job) const;

  /** Runs a job that cannot be cut, with no halo, as one piece. The transfers still use all the threads. */
  void
  RunWhole(const Job & job) const;

  /** Copies between a host and a device volume of the same size, with no further device memory. */
  void
  Copy(const Volume & from, const Volume & to) const;

private:
  Host m_Host;
  int  m_Device;
};
} // namespace itk::CudaFeatures::detail

#endif
