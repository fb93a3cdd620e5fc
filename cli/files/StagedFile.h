// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_StagedFile_h
#define CudaImageFeatures_cli_StagedFile_h

#include <atomic>
#include <filesystem>

namespace cli
{
/** A hidden file beside `target` that takes its place once it is whole. Until then it is removed at the end of the
 * scope, and by a signal that ends the program. */
class StagedFile
{
public:
  explicit StagedFile(std::filesystem::path target);
  ~StagedFile();
  StagedFile(const StagedFile &) = delete;
  StagedFile &
  operator=(const StagedFile &) = delete;

  [[nodiscard]] const std::string &
  Path() const
  {
    return m_Path;
  }

  /** Keeps the permissions of the file that is replaced. */
  void
  Commit() const;

private:
  std::filesystem::path       m_Target;
  std::string                 m_Path;
  std::atomic<const char *> * m_Slot = nullptr;
};

void
RemoveStagedFilesOnSignals();
} // namespace cli

#endif
