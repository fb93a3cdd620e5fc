// SPDX-License-Identifier: Apache-2.0
#include "plugin/nifti/File.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <system_error>
#include <utility>

namespace itk::CudaFeatures::plugin
{
void
Check(bool succeeded)
{
  if (!succeeded)
  {
    throw std::system_error(errno, std::generic_category());
  }
}

File::File(int descriptor)
  : m_Descriptor(descriptor)
{}

File::File(File && other) noexcept
  : m_Descriptor(std::exchange(other.m_Descriptor, -1))
{}

File &
File::operator=(File && other) noexcept
{
  std::swap(m_Descriptor, other.m_Descriptor);
  return *this;
}

File::~File()
{
  if (this->IsOpen())
  {
    close(m_Descriptor);
  }
}

File
File::InMemory()
{
  File file(memfd_create("itk-cuda-features", MFD_CLOEXEC));
  Check(file.IsOpen());
  return file;
}

std::string
File::PathInProc() const
{
  return "/proc/self/fd/" + std::to_string(m_Descriptor);
}

struct stat
File::Status() const
{
  struct stat status = {};
  Check(fstat(m_Descriptor, &status) == 0);
  return status;
}

void
File::Read(std::size_t start, std::size_t end, char * to) const
{
  for (std::size_t at = start; at < end;)
  {
    // This stays if the file ends too soon.
    errno = EIO;
    const ssize_t count = TEMP_FAILURE_RETRY(pread(m_Descriptor, to + (at - start), end - at, at));
    Check(count > 0);
    at += count;
  }
}

void
File::Append(std::string_view bytes) const
{
  while (!bytes.empty())
  {
    const ssize_t count = TEMP_FAILURE_RETRY(write(m_Descriptor, bytes.data(), bytes.size()));
    Check(count >= 0);
    bytes.remove_prefix(count);
  }
}

void
File::Close()
{
  Check(close(std::exchange(m_Descriptor, -1)) == 0);
}

TemporaryName::TemporaryName(const std::filesystem::path & folder, const char * extension)
{
  // Making a std::random_device takes longer than writing a small file.
  std::uint64_t random = 0;
  Check(getentropy(&random, sizeof random) == 0);
  m_Path = folder / (".itk-cuda-features-" + std::to_string(random) + extension);
}

TemporaryName::~TemporaryName()
{
  unlink(this->Path());
}
} // namespace itk::CudaFeatures::plugin
