// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_nifti_File_h
#define CudaImageFeatures_src_nifti_File_h

#include <sys/stat.h>

#include <filesystem>
#include <string>
#include <string_view>

// Linux's files. Every failure is a std::system_error.
namespace itk::CudaFeatures::plugin
{
/** Throws for errno. */
void
Check(bool succeeded);

/** Owns a descriptor, which is negative if the file could not be opened. */
class File
{
public:
  explicit File(int descriptor = -1);
  File(File && other) noexcept;
  File &
  operator=(File && other) noexcept;
  ~File();

  static File
  InMemory();

  [[nodiscard]] bool
  IsOpen() const
  {
    return m_Descriptor >= 0;
  }

  [[nodiscard]] int
  Descriptor() const
  {
    return m_Descriptor;
  }

  /** This leads to the file even if it is in no folder. */
  [[nodiscard]] std::string
  PathInProc() const;

  [[nodiscard]] struct stat
  Status() const;

  void
  Read(std::size_t start, std::size_t end, char * to) const;

  void
  Append(std::string_view bytes) const;

  /** A network's file system may report a full disk only here. */
  void
  Close();

private:
  int m_Descriptor;
};

/** A hidden name that no file has yet. What is then made under it is removed at the end of the scope. */
class TemporaryName
{
public:
  explicit TemporaryName(const std::filesystem::path & folder, const char * extension = "");
  ~TemporaryName();
  TemporaryName(const TemporaryName &) = delete;
  TemporaryName &
  operator=(const TemporaryName &) = delete;

  [[nodiscard]] const char *
  Path() const
  {
    return m_Path.c_str();
  }

private:
  std::filesystem::path m_Path;
};
} // namespace itk::CudaFeatures::plugin

#endif
