// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Executor_h
#define CudaImageFeatures_detail_Executor_h

#include "CudaImageFeatures/detail/Footprint.h"
#include "CudaImageFeatures/detail/Volume.h"

#include <functional>
#include <vector>

namespace itk::CudaFeatures::detail
{
/** A part of a job, with everything it needs on the device and compact. */
struct Piece
{
  /** The outputs hold this box. */
  Box region;
  /** The inputs hold this box, which is the region and its halo. With footprints, it is the first of `inputBoxes`. */
  Box inputBox;
  /** What each input holds. */
  std::vector<Box>    inputBoxes;
  std::vector<void *> inputs;
  std::vector<void *> outputs;
  void *              scratch;
  Stream              stream;

  /** The region in the coordinates of the inputs. */
  [[nodiscard]] Box
  RegionInInputs() const
  {
    return region.RelativeTo(inputBox.start);
  }
};

/** Work that can be done piece by piece. */
struct Job
{
  Box                 region{};
  std::vector<Volume> inputs;
  std::vector<Volume> outputs;
  /** With none, all inputs share one box on the outputs' grid, and a piece needs its own pixels and `radius` more.
   * Otherwise each input has one, and a box of its own. A piece then gets the whole of an input that is on the device.
   */
  std::vector<Footprint> footprints;
  /** Whether `compute` reads the outputs too. */
  bool         updatesOutputs = false;
  Extent       radius{};
  Vec<bool, 3> periodic{};
  Vec<bool, 3> canCut{ true, true, true };
  /** Pieces start a multiple of this from the region's start. */
  Extent grain{ 1, 1, 1 };
  /** Returns the scratch for a piece whose input box, or with footprints whose region, is at most this size. */
  std::function<std::size_t(const Extent &)> scratchBytes;
  /** With nothing to transfer, the job is cut only to keep the scratch within this. */
  std::size_t residentBytes = std::size_t{ 512 } << 20;
  /** A job that transfers no more than this is one piece if it fits. That pays where each piece is costly to queue. */
  std::size_t wholeBytes = 0;
  /** Queues the kernels. It is called from several threads at once. */
  std::function<void(const Piece &)> compute;
  /** The job counts for this share of the whole update's progress. */
  double share = 1;

  Job() = default;

  /** Fills the outputs, which share one box. */
  Job(std::vector<Volume> from, std::vector<Volume> to)
    : region(to.front().box)
    , inputs(std::move(from))
    , outputs(std::move(to))
  {}
};

/** What an algorithm is written against, once: ThreadedExecutor runs it on images that may be on the host, and
 * StreamExecutor for the launchers. Calls take effect in order. */
class CudaImageFeatures_EXPORT Executor
{
public:
  Executor() = default;
  Executor(const Executor &) = delete;
  Executor &
  operator=(const Executor &) = delete;
  virtual ~Executor();

  /** Runs the job. If it throws an OutOfMemoryError, it has done no work yet. */
  virtual void
  Run(const Job & job) const = 0;

  /** Copies between volumes of one size and format, of which at least one is on the device. */
  virtual void
  Copy(const Volume & from, const Volume & to) const = 0;

  /** A volume on the device, which must not outlive the executor. \throws OutOfMemoryError */
  [[nodiscard]] virtual Volume
  Allocate(const Box & box, const PixelFormat & pixel) const = 0;

  /** Runs `launch` once, for kernels whose data is on the device already. */
  void
  Queue(const std::function<void(Stream)> & launch) const;
};

/** Runs a part of an algorithm, whose jobs count for `share` of its progress. */
class CudaImageFeatures_EXPORT Portion final : public Executor
{
public:
  Portion(const Executor & whole, double share)
    : m_Whole(whole)
    , m_Share(share)
  {}

  void
  Run(const Job & job) const override;

  void
  Copy(const Volume & from, const Volume & to) const override
  {
    m_Whole.Copy(from, to);
  }

  [[nodiscard]] Volume
  Allocate(const Box & box, const PixelFormat & pixel) const override
  {
    return m_Whole.Allocate(box, pixel);
  }

private:
  const Executor & m_Whole;
  double           m_Share;
};

/** Where the volumes between the jobs of an algorithm lie: on the device, or on the host when they do not fit. */
struct CudaImageFeatures_EXPORT Workspace
{
  const Executor & executor;
  bool             onDevice;

  [[nodiscard]] Volume
  Temporary(const Box & box, const PixelFormat & pixel) const;

  /** Returns `volume` itself, or an empty stand-in on the device that many jobs can use with no transfer. */
  [[nodiscard]] Volume
  StandIn(const Volume & volume) const;

  /** Returns a StandIn that holds the pixels of `volume`. */
  [[nodiscard]] Volume
  Load(const Volume & volume) const;

  /** Gives `volume` the pixels of its StandIn. */
  void
  Store(const Volume & standIn, const Volume & volume) const;
};

/** Calls `run` with a workspace on the device and, if that runs out of memory, again with one on the host. */
CudaImageFeatures_EXPORT void
WithWorkspace(const Executor & executor, const std::function<void(const Workspace &)> & run);
} // namespace itk::CudaFeatures::detail

#endif
