// SPDX-License-Identifier: Apache-2.0
#include "plugin/Index.h"
#include "plugin/Libraries.h"

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

// This is the one library that ITK finds, in any program of the user's shell. It links no ITK.
//
// ITK writes into whatever itkLoad returns, but passes over a library in which it finds no such symbol. So itkLoad is
// an indirect function: dlsym calls its resolver, which gives null to every ITK but the right one.
namespace itk
{
class ObjectFactoryBase;
}

namespace itk::CudaFeatures::plugin
{
namespace
{
using Load = ObjectFactoryBase * (*)();

std::string
ThisFile()
{
  return FileHolding(reinterpret_cast<const void *>(&ThisFile));
}

/** Returns the file whose code is looking for itkLoad. A process may hold several ITKs, as Python does. */
std::string
FileOfCaller()
{
  constexpr int     MostFrames = 32;
  void *            frames[MostFrames];
  const int         count = backtrace(frames, MostFrames);
  const std::string between[]{ std::filesystem::path(ThisFile()).filename(), "ld-", "libc.", "libdl.", "libitksys" };
  for (int i = 0; i < count; ++i)
  {
    std::string       file = FileHolding(frames[i]);
    const std::string name = std::filesystem::path(file).filename();
    if (std::none_of(
          std::begin(between), std::end(between), [&](const std::string & start) { return name.rfind(start, 0) == 0; }))
    {
      return file;
    }
  }
  return {};
}

/** Says why the families do not suit the caller's ITK, if so. It must not throw, which crashes a static program. */
std::string
WhyITKIsForeign()
{
  void * library = dlopen(LibraryOfITK, RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr || FileHolding(dlsym(library, VersionSymbol)) != FileOfCaller())
  {
    return std::string("this program's ITK is not the shared library ") + LibraryOfITK;
  }
  const std::string description = DescribeITK(library);
  return description == DescriptionOfITK
           ? ""
           : "it was built for " + std::string(DescriptionOfITK) + ", and this program has " + description;
}

Load
StandAside(const std::string & reason)
{
  if (IsTraceAskedFor())
  {
    std::fprintf(stderr, "CudaImageFeatures: The plug-in stands aside, because %s.\n", reason.c_str());
  }
  return nullptr;
}
} // namespace

extern "C" Load
ResolveLoad()
try
{
  if (const std::string reason = WhyITKIsForeign(); !reason.empty())
  {
    return StandAside(reason);
  }
  // The program may change its directory before it needs a family.
  const auto folder = std::filesystem::canonical(ThisFile()).parent_path() / FAMILY_FOLDER;
  const auto offer =
    reinterpret_cast<Load (*)(const char *)>(LoadSymbol(folder / FACTORY_FILE, "itkCudaFeaturesOffer"));
  return offer(folder.c_str());
}
catch (const std::exception & error)
{
  return StandAside(error.what());
}

extern "C" [[gnu::visibility("default"), gnu::ifunc("ResolveLoad")]] ObjectFactoryBase *
itkLoad();
} // namespace itk::CudaFeatures::plugin
