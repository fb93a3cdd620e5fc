// SPDX-License-Identifier: Apache-2.0
#include <dlfcn.h>

#include <cstdio>

// Stands for another ITK, of the version that its argument names. It looks for the plug-in as ITK does.
namespace itk
{
class Version
{
public:
  static const char *
                             GetITKSourceVersion();
  static inline const char * text = nullptr;
};

const char *
Version::GetITKSourceVersion()
{
  return text;
}
} // namespace itk

int
main(int argc, char * argv[])
{
  itk::Version::text = argv[argc - 1];
  void * library = dlopen(PLUGIN_LIBRARY, RTLD_LAZY);
  std::puts(library == nullptr ? dlerror() : dlsym(library, "itkLoad") != nullptr ? "taken" : "passed over");
}
