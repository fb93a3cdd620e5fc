// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_nifti_StagedFile_h
#define CudaImageFeatures_src_nifti_StagedFile_h

#include "plugin/nifti/File.h"

namespace itk::CudaFeatures::plugin
{
/** Collects bytes that appear under a name only once they are complete. Links, owners and permissions end up as after
 * an ordinary write. The signals are the program's, so the bytes wait in a file with no name, which nothing need
 * remove. Only a file system that lacks those gets a hidden file. */
class StagedFile
{
public:
  explicit StagedFile(const std::filesystem::path & name);

  void
  Append(std::string_view bytes) const
  {
    m_Staged.Append(bytes);
  }

  void
  Commit();

private:
  bool
  StageBesideTarget();

  /** Makes the staged file like the old one, if it can stand for that. */
  [[nodiscard]] bool
  TakeAfterOld() const;

  /** This is for pipes, devices, and files that cannot be replaced. */
  void
  CopyIntoOld();

  File                  m_Old;
  std::filesystem::path m_Target;
  TemporaryName         m_Hidden;
  File                  m_Staged;
  bool                  m_Replaces = false;
};
} // namespace itk::CudaFeatures::plugin

#endif
