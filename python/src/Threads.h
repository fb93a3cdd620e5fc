// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_python_Threads_h
#define CudaImageFeatures_python_Threads_h

#include <chrono>
#include <functional>
#include <thread>

namespace package
{
int
ThreadCount();

/** Calls `work` with each index below `count`, each on its own thread and 0 on the caller's. */
void
ParallelFor(int count, const std::function<void(int)> & work);

/** Lets Ctrl-C stop work that has released the interpreter's lock. */
class Interrupts
{
public:
  /** Runs Python's signal handlers now and then, and throws what they raise. Does nothing on other threads. */
  void
  Poll();

private:
  std::thread::id                       m_Caller = std::this_thread::get_id();
  std::chrono::steady_clock::time_point m_Last = std::chrono::steady_clock::now();
};
} // namespace package

#endif
