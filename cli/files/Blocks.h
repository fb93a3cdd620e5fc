// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Blocks_h
#define CudaImageFeatures_cli_Blocks_h

#include "Raster.h"

#include <filesystem>
#include <string_view>

// The bytes of a file, on their way to it.
namespace cli
{
struct Block
{
  explicit Block(std::string content);
  explicit Block(const Raster & raster);

  std::shared_ptr<const void> owner;
  std::string_view            bytes;
};
using Blocks = std::vector<Block>;

enum class Wrapper
{
  Gzip,
  Zlib
};

/** One ordinary stream, made on all cores. `pixel` is what most of the bytes are. */
Blocks
Deflate(const Blocks & blocks, Wrapper wrapper, const PixelFormat & pixel);

void
WriteBlocks(const Blocks & blocks, const std::filesystem::path & file, const std::filesystem::path & shown);
} // namespace cli

#endif
