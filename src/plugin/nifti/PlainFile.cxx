// SPDX-License-Identifier: Apache-2.0
#include "plugin/nifti/PlainFile.h"

#include "plugin/nifti/File.h"

#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>

namespace itk::CudaFeatures::plugin
{
Content
CapturePlainFile(std::size_t size, const std::function<void(const char * name)> & write)
{
  // The limit holds in memory too, and the compressed file may well be within it.
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < size)
  {
    throw NoPlainFile("the uncompressed image exceeds the limit on a file's size");
  }
  const auto file = std::make_shared<const File>(File::InMemory());
  for (const char * folder : std::initializer_list<const char *>{ "/dev/shm", std::getenv("TMPDIR"), "/tmp" })
  {
    if (folder == nullptr)
    {
      continue;
    }
    const TemporaryName link(folder, ".nii");
    if (symlink(file->PathInProc().c_str(), link.Path()) == 0 && access(link.Path(), W_OK) == 0)
    {
      write(link.Path());
      const std::size_t written = file->Status().st_size;
      if (written < size)
      {
        throw std::runtime_error("ITK gave only " + std::to_string(written) + " of " + std::to_string(size) + " bytes");
      }
      return { written, [file](std::size_t start, std::size_t end, char * to) { file->Read(start, end, to); } };
    }
  }
  throw NoPlainFile("/proc is missing, or no temporary folder is writable");
}
} // namespace itk::CudaFeatures::plugin
