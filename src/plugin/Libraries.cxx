// SPDX-License-Identifier: Apache-2.0
#include "plugin/Libraries.h"

#include <dlfcn.h>
#include <link.h>
#include <strings.h>

#include <cstdlib>
#include <stdexcept>

namespace itk::CudaFeatures::plugin
{
std::string
FileHolding(const void * address)
{
  Dl_info info{};
  return dladdr(address, &info) != 0 && info.dli_fname != nullptr ? info.dli_fname : "";
}

std::string
DescribeITK(void * library)
{
  const auto  version = reinterpret_cast<const char * (*)()>(dlsym(library, VersionSymbol));
  std::string description = std::string(version != nullptr ? version() : "no version") + " with virtual tables of";
  // Options such as ITK_LEGACY_REMOVE move the virtual functions of classes that every filter uses.
  for (const char * table : { "_ZTVN3itk10DataObjectE", "_ZTVN3itk13ProcessObjectE", "_ZTVN3itk17MultiThreaderBaseE" })
  {
    Dl_info info{};
    void *  symbol = nullptr;
    dladdr1(dlsym(library, table), &info, &symbol, RTLD_DL_SYMENT);
    description += ' ' + std::to_string(symbol != nullptr ? static_cast<const ElfW(Sym) *>(symbol)->st_size : 0);
  }
  return description + " bytes";
}

void *
LoadSymbol(const std::string & path, const char * symbol)
{
  // A symbol that is missing then fails here, and not in the middle of an update.
  void * library = dlopen(path.c_str(), RTLD_NOW | RTLD_NODELETE);
  void * address = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (address == nullptr)
  {
    throw std::runtime_error(dlerror());
  }
  return address;
}

bool
IsTraceAskedFor()
{
  const char * value = std::getenv("ITK_CUDA_FEATURES_TRACE");
  for (const char * on : { "1", "on", "true", "yes" })
  {
    if (value != nullptr && strcasecmp(value, on) == 0)
    {
      return true;
    }
  }
  return false;
}
} // namespace itk::CudaFeatures::plugin
