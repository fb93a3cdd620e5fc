// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Integrity_h
#define CudaImageFeatures_cli_Integrity_h

#include <filesystem>
#include <string>

// Damage that ITK's readers let through, making up the missing pixels. Each function throws a Failure about `shown`.
namespace cli
{
/** Decompresses the whole file, for its length and its checksum. */
void
RequireWholeNifti(const std::filesystem::path & path, const std::filesystem::path & shown);

void
RequireWholeDicom(const std::filesystem::path & shown);

/** Checks JPEG and BMP files, and passes any other. */
void
RequireWholePicture(const std::filesystem::path & shown);

/** For the libraries that only print about damage. */
void
RequireNoDamageIn(const std::string & messages, const std::filesystem::path & shown);
} // namespace cli

#endif
