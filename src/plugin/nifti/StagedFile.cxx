// SPDX-License-Identifier: Apache-2.0
#include "plugin/nifti/StagedFile.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <vector>

namespace itk::CudaFeatures::plugin
{
namespace
{
namespace fs = std::filesystem;

/** This fails where an ordinary write would, as for a file that is read-only or for links in a circle. */
File
OpenIfPresent(const fs::path & name)
{
  File file(TEMP_FAILURE_RETRY(open(name.c_str(), O_WRONLY | O_CLOEXEC)));
  Check(file.IsOpen() || errno == ENOENT);
  return file;
}

/** Unlike fs::canonical, this follows a link to a file that is yet to be made. */
fs::path
FollowLinks(fs::path name)
{
  while (fs::is_symlink(name))
  {
    name = name.parent_path() / fs::read_symlink(name);
  }
  return name;
}

bool
CopyAccessList(const File & from, const File & to)
{
  constexpr const char * Name = "system.posix_acl_access";
  std::vector<char>      list(XATTR_SIZE_MAX);
  const ssize_t          size = fgetxattr(from.Descriptor(), Name, list.data(), list.size());
  if (size >= 0)
  {
    return fsetxattr(to.Descriptor(), Name, list.data(), size, 0) == 0;
  }
  // The new file may have inherited one from its folder.
  return fremovexattr(to.Descriptor(), Name) == 0 || errno == ENODATA || errno == ENOTSUP;
}
} // namespace

StagedFile::StagedFile(const fs::path & name)
  : m_Old(OpenIfPresent(name))
  , m_Target(FollowLinks(name))
  , m_Hidden(m_Target.parent_path())
{
  if (!m_Old.IsOpen())
  {
    Check(m_Replaces = this->StageBesideTarget());
    return;
  }
  // A file's other names would keep the old bytes.
  const struct stat old = m_Old.Status();
  m_Replaces = S_ISREG(old.st_mode) && old.st_nlink == 1 && this->StageBesideTarget() && this->TakeAfterOld();
  if (!m_Replaces)
  {
    m_Staged = File::InMemory();
  }
}

bool
StagedFile::StageBesideTarget()
{
  const mode_t mode = m_Old.IsOpen() ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  m_Staged = File(open((m_Target.parent_path() / ".").c_str(), O_RDWR | O_CLOEXEC | O_TMPFILE, mode));
  if (!m_Staged.IsOpen())
  {
    m_Staged = File(open(m_Hidden.Path(), O_RDWR | O_CLOEXEC | O_CREAT | O_EXCL, mode));
  }
  return m_Staged.IsOpen();
}

bool
StagedFile::TakeAfterOld() const
{
  const struct stat old = m_Old.Status();
  return fchown(m_Staged.Descriptor(), old.st_uid, old.st_gid) == 0 && CopyAccessList(m_Old, m_Staged) &&
         fchmod(m_Staged.Descriptor(), old.st_mode & ACCESSPERMS) == 0;
}

void
StagedFile::Commit()
{
  if (m_Replaces)
  {
    // Closing a duplicate reports a delayed failure, and leaves the bytes in reach.
    File(fcntl(m_Staged.Descriptor(), F_DUPFD_CLOEXEC, 0)).Close();
    const bool hasName =
      access(m_Hidden.Path(), F_OK) == 0 ||
      linkat(AT_FDCWD, m_Staged.PathInProc().c_str(), AT_FDCWD, m_Hidden.Path(), AT_SYMLINK_FOLLOW) == 0;
    if (hasName && std::rename(m_Hidden.Path(), m_Target.c_str()) == 0)
    {
      return;
    }
    // A file that is mounted into a container can be written, but not replaced.
    Check(m_Old.IsOpen());
  }
  this->CopyIntoOld();
}

void
StagedFile::CopyIntoOld()
{
  const off_t       size = m_Staged.Status().st_size;
  const struct stat old = m_Old.Status();
  if (S_ISREG(old.st_mode) && size > old.st_size)
  {
    // A full disk then shows before the first old byte is lost.
    if (const int error = posix_fallocate(m_Old.Descriptor(), old.st_size, size - old.st_size); error != 0)
    {
      Check(ftruncate(m_Old.Descriptor(), old.st_size) == 0);
      throw std::system_error(error, std::generic_category());
    }
  }
  constexpr off_t MostBytes = 1 << 20;
  std::string     part;
  for (off_t start = 0; start < size; start += MostBytes)
  {
    part.resize(std::min(MostBytes, size - start));
    m_Staged.Read(start, start + part.size(), part.data());
    m_Old.Append(part);
  }
  Check(!S_ISREG(old.st_mode) || ftruncate(m_Old.Descriptor(), size) == 0);
  m_Old.Close();
}
} // namespace itk::CudaFeatures::plugin
