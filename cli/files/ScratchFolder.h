// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_ScratchFolder_h
#define CudaImageFeatures_cli_ScratchFolder_h

#include "itkMacro.h"

#include <filesystem>
#include <random>

namespace cli
{
/** A new folder, removed with its contents at the end of the scope. */
class ScratchFolder
{
public:
  explicit ScratchFolder(const std::filesystem::path & parent)
  {
    std::random_device random;
    do
    {
      m_Path = parent / (".itk-cuda-features-" + std::to_string(random()));
    } while (!std::filesystem::create_directory(m_Path));
  }

  ~ScratchFolder()
  {
    std::error_code ignored;
    std::filesystem::remove_all(m_Path, ignored);
  }

  ITK_DISALLOW_COPY_AND_MOVE(ScratchFolder);

  [[nodiscard]] const std::filesystem::path &
  Path() const
  {
    return m_Path;
  }

private:
  std::filesystem::path m_Path;
};
} // namespace cli

#endif
