// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Ledger_h
#define CudaImageFeatures_src_Ledger_h

#include "plugin/Rates.h"

namespace itk::CudaFeatures::plugin
{
/** The seconds that some work should take, once CUDA has started. */
struct Forecast
{
  double onCPU;
  double onGPU;
  /** What the CPU would take for the work that is sure to follow, and that the GPU does far sooner. */
  double later = 0;
};

/** Decides when to start CUDA. Any work may be the program's last, so the start must be repaid by what that work saves
 * and by a small share of the time that has been seen before. */
class Ledger
{
public:
  /** Whether the work should go to the GPU. Otherwise it counts as seen. */
  bool
  Admits(const Forecast & work)
  {
    const double saving = work.onCPU - work.onGPU;
    const bool   admits = saving > 0 && (m_HasStarted || saving + work.later + AllowedLoss * m_Seen >= SecondsToStart);
    m_HasStarted = m_HasStarted || admits;
    m_Seen += work.onCPU;
    return admits;
  }

private:
  double m_Seen = 0;
  bool   m_HasStarted = false;
};
} // namespace itk::CudaFeatures::plugin

#endif
