// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_ThreadedExecutor_h
#define CudaImageFeatures_detail_ThreadedExecutor_h

#include "CudaImageFeatures/detail/Executor.h"

#include <set>

namespace itk::CudaFeatures::detail
{
class Lane;

/** Moves pieces up, through their kernels and down again on several threads at once, so that the three overlap.
 * Each call returns, or throws, only when nothing is queued any more. */
class CudaImageFeatures_EXPORT ThreadedExecutor final : public Executor
{
public:
  /** What the caller's framework provides. */
  struct Host
  {
    int threads;
    /** Calls the function for each index below the count. The calls need not run at the same time. */
    std::function<void(int, const std::function<void(int)> &)> parallelFor;
    /** This is told of each step, from any thread. It stops the work by throwing. */
    std::function<void(double)> addProgress;
  };

  /** Works on the current device. */
  explicit ThreadedExecutor(Host host);

  void
  Run(const Job & job) const override;
  void
  Copy(const Volume & from, const Volume & to) const override;
  [[nodiscard]] Volume
  Allocate(const Box & box, const PixelFormat & pixel) const override;

  /** Whether any call may have changed the volume. */
  [[nodiscard]] bool
  HasWritten(const Volume & volume) const
  {
    return m_Written.count(volume.data) > 0;
  }

  [[nodiscard]] std::uint64_t
  BytesUploaded() const
  {
    return m_BytesUploaded;
  }
  [[nodiscard]] std::uint64_t
  BytesDownloaded() const
  {
    return m_BytesDownloaded;
  }

private:
  /** Shares `count` tasks out among lanes. The first exception stops the rest, and is rethrown once all are idle. */
  void
  ShareOut(int                                                   lanes,
           std::size_t                                           count,
           const std::vector<Volume> &                           written,
           const std::function<void(std::size_t, int, Lane &)> & task) const;

  Host m_Host;
  int  m_Device;

  mutable std::set<const void *> m_Written;
  mutable std::uint64_t          m_BytesUploaded = 0;
  mutable std::uint64_t          m_BytesDownloaded = 0;
};
} // namespace itk::CudaFeatures::detail

#endif
