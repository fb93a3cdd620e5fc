// SPDX-License-Identifier: Apache-2.0
#include "files/StagedFile.h"

#include <cerrno>
#include <csignal>
#include <fstream>
#include <random>

#ifdef _WIN32
#  include <io.h>
#else
#  include <unistd.h>
#endif

namespace cli
{
namespace
{
namespace fs = std::filesystem;

/** A signal handler may take no lock. One output stages two files while the next is being tried. */
std::atomic<const char *> staged[8];

void
RemoveAndEnd(int signal)
{
  for (const auto & slot : staged)
  {
    if (const char * path = slot)
    {
      unlink(path); // NOLINT(bugprone-signal-handler): POSIX allows it.
    }
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}
} // namespace

StagedFile::StagedFile(fs::path target)
  : m_Target(std::move(target))
{
  std::random_device random;
  m_Path =
    (m_Target.parent_path() / (".itk-cuda-features-" + std::to_string(random()) + std::to_string(random()))).string();
  for (auto & slot : staged)
  {
    if (const char * none = nullptr; m_Slot == nullptr && slot.compare_exchange_strong(none, m_Path.c_str()))
    {
      m_Slot = &slot;
    }
  }
  if (!std::ofstream(m_Path))
  {
    const std::error_code error(errno, std::generic_category());
    *m_Slot = nullptr;
    throw fs::filesystem_error("", error);
  }
}

StagedFile::~StagedFile()
{
  unlink(m_Path.c_str());
  *m_Slot = nullptr;
}

void
StagedFile::Commit() const
{
  if (fs::exists(m_Target))
  {
    std::error_code unsupported;
    fs::permissions(m_Path, fs::status(m_Target).permissions(), unsupported);
  }
  fs::rename(m_Path, m_Target);
}

void
RemoveStagedFilesOnSignals()
{
#ifdef _WIN32
  const int signals[] = { SIGINT, SIGTERM };
#else
  const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE };
  // A write past the limit on file sizes then fails like any other.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  for (const int signal : signals)
  {
    // As under nohup.
    if (std::signal(signal, RemoveAndEnd) == SIG_IGN)
    {
      std::signal(signal, SIG_IGN);
    }
  }
}
} // namespace cli
