// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Libraries_h
#define CudaImageFeatures_src_Libraries_h

#include <string>

// What the plug-in asks of the dynamic linker. None of it needs ITK, so it is safe in a program with any ITK.
namespace itk::CudaFeatures::plugin
{
/** The symbol of itk::Version::GetITKSourceVersion(). */
inline constexpr const char * VersionSymbol = "_ZN3itk7Version19GetITKSourceVersionEv";

/** Returns the path of the library or program that holds `address`, or an empty string. */
std::string
FileHolding(const void * address);

/** Returns the version and the configuration of the ITK in a loaded library. */
std::string
DescribeITK(void * library);

/** Loads a library for good, and returns the address of `symbol` in it.
 * \throws std::runtime_error with the dynamic linker's message. */
void *
LoadSymbol(const std::string & path, const char * symbol);

/** Reads ITK_CUDA_FEATURES_TRACE without loading the core, which is left to refuse a bad value. */
bool
IsTraceAskedFor();
} // namespace itk::CudaFeatures::plugin

#endif
