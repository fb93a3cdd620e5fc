// SPDX-License-Identifier: Apache-2.0
#include "files/Blocks.h"

#include "files/ImageFile.h"

#include "itk_zlib.h"

#include <cstring>

namespace cli
{
namespace
{
constexpr std::size_t ChunkBytes = 1 << 20;

/** Ends on a whole byte and refers to nothing before it, so that chunks can be joined. */
std::string
DeflateChunk(std::string_view chunk, int strategy, bool isLast)
{
  constexpr int MemoryLevel = 8;
  constexpr int FlushBytes = 16;
  z_stream      stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MemoryLevel, strategy) != Z_OK)
  {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
  std::vector<Bytef>                                     packed(deflateBound(&stream, chunk.size()) + FlushBytes);
  stream.next_in = reinterpret_cast<Bytef *>(const_cast<char *>(chunk.data()));
  stream.avail_in = static_cast<uInt>(chunk.size());
  stream.next_out = packed.data();
  stream.avail_out = static_cast<uInt>(packed.size());
  if (deflate(&stream, isLast ? Z_FINISH : Z_SYNC_FLUSH) != (isLast ? Z_STREAM_END : Z_OK) || stream.avail_out == 0)
  {
    throw Failure("zlib could not compress the result.");
  }
  return { packed.begin(), packed.end() - stream.avail_out };
}

std::string
LittleEndian(std::uint32_t value)
{
  return { static_cast<char>(value),
           static_cast<char>(value >> 8),
           static_cast<char>(value >> 16),
           static_cast<char>(value >> 24) };
}
} // namespace

Block::Block(std::string content)
{
  const auto kept = std::make_shared<std::string>(std::move(content));
  owner = kept;
  bytes = *kept;
}

Block::Block(const Raster & raster)
  : owner(raster.pixels)
  , bytes(raster.Data(), raster.Bytes())
{}

Blocks
Deflate(const Blocks & blocks, Wrapper wrapper, const PixelFormat & pixel)
{
  std::vector<std::string_view> chunks;
  for (const Block & block : blocks)
  {
    for (std::size_t start = 0; start < block.bytes.size(); start += ChunkBytes)
    {
      chunks.push_back(block.bytes.substr(start, ChunkBytes));
    }
  }
  // Filtered reals hardly repeat, except as runs of zeros, so a search for matches would only take time.
  const int   strategy = pixel.IsReal() ? Z_RLE : Z_DEFAULT_STRATEGY;
  const bool  gzip = wrapper == Wrapper::Gzip;
  const auto  checksumOf = gzip ? crc32 : adler32;
  const uLong start = checksumOf(0, nullptr, 0);
  Blocks      packed(chunks.size() + 1, Block(gzip ? std::string("\x1f\x8b\x08\0\0\0\0\0\0\xff", 10) : "\x78\x01"));
  std::vector<uLong> checksums(chunks.size());
  InParallel(chunks.size(), 1, [&](std::size_t i, std::size_t end) {
    packed[i + 1] = Block(DeflateChunk(chunks[i], strategy, end == chunks.size()));
    checksums[i] = checksumOf(start, reinterpret_cast<const Bytef *>(chunks[i].data()), chunks[i].size());
  });

  uLong         checksum = start;
  std::uint32_t length = 0;
  for (std::size_t i = 0; i < chunks.size(); ++i)
  {
    const auto size = static_cast<z_off_t>(chunks[i].size());
    checksum = gzip ? crc32_combine(checksum, checksums[i], size) : adler32_combine(checksum, checksums[i], size);
    length += size;
  }
  const std::string trailer = LittleEndian(checksum);
  packed.emplace_back(gzip ? trailer + LittleEndian(length) : std::string(trailer.rbegin(), trailer.rend()));
  return packed;
}

void
WriteBlocks(const Blocks & blocks, const fs::path & file, const fs::path & shown)
{
  std::FILE * stream = std::fopen(file.string().c_str(), "wb");
  int         error = stream == nullptr ? errno : 0;
  for (const Block & block : blocks)
  {
    if (error == 0 && std::fwrite(block.bytes.data(), 1, block.bytes.size(), stream) != block.bytes.size())
    {
      error = errno;
    }
  }
  if (stream != nullptr && std::fclose(stream) != 0 && error == 0)
  {
    error = errno;
  }
  if (error != 0)
  {
    throw Unwritable(shown, std::strerror(error));
  }
}
} // namespace cli
