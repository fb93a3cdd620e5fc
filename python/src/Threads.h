// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_python_Threads_h
#define CudaImageFeatures_python_Threads_h

#include <nanobind/nanobind.h>

#include <chrono>
#include <functional>
#include <mutex>
#include <thread>

namespace package
{
int
ThreadCount();

/** Calls `work` with each index below `count`, each on its own thread and 0 on the caller's. */
void
ParallelFor(int count, const std::function<void(int)> & work);

/** Lets Ctrl-C stop work that has released the interpreter's lock, and tells Python how far that work is. */
class Interrupts
{
public:
  /** `progress` is None, or a function of the share that is done. It must outlive this. */
  explicit Interrupts(nanobind::handle progress = {})
    : m_Progress(progress)
  {}

  /** Counts a further share as done, on any thread. On the one that made this, it now and then runs Python's signal
   * handlers and `progress`, and throws what they raise. */
  void
  Poll(double share = 0);

private:
  nanobind::handle                      m_Progress;
  std::mutex                            m_Mutex;
  double                                m_Done = 0;
  std::thread::id                       m_Caller = std::this_thread::get_id();
  std::chrono::steady_clock::time_point m_Last = std::chrono::steady_clock::now();
};
} // namespace package

#endif
