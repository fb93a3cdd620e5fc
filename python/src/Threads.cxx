// SPDX-License-Identifier: Apache-2.0
#include "Threads.h"

#include <algorithm>
#include <cstdlib>
#include <future>
#include <vector>

namespace package
{
int
ThreadCount()
{
  static const int count = [] {
    // SimpleITK, which does the rest of the work on the CPU, obeys the same variable.
    const char * given = std::getenv("ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS");
    const long   limit = given != nullptr ? std::strtol(given, nullptr, 10) : 0;
    const long   cores = std::max(1U, std::thread::hardware_concurrency());
    return static_cast<int>(limit > 0 ? std::min(limit, cores) : cores);
  }();
  return count;
}

void
ParallelFor(int count, const std::function<void(int)> & work)
{
  // There is no pool, since its threads would be missing in a forked process.
  std::vector<std::future<void>> others;
  for (int index = 1; index < count; ++index)
  {
    others.push_back(std::async(std::launch::async, std::cref(work), index));
  }
  work(0);
  for (std::future<void> & other : others)
  {
    other.get();
  }
}

void
Interrupts::Poll(double share)
{
  const double done = [&] {
    const std::scoped_lock lock(m_Mutex);
    return m_Done += share;
  }();
  // Taking the lock from a busy Python thread takes 5 ms.
  constexpr std::chrono::milliseconds Interval(50);
  if (std::this_thread::get_id() != m_Caller || std::chrono::steady_clock::now() - m_Last < Interval)
  {
    return;
  }
  const nanobind::gil_scoped_acquire lock;
  m_Last = std::chrono::steady_clock::now();
  if (PyErr_CheckSignals() != 0)
  {
    throw nanobind::python_error();
  }
  if (m_Progress.is_valid() && !m_Progress.is_none())
  {
    m_Progress(done);
  }
}
} // namespace package
