// SPDX-License-Identifier: Apache-2.0
#include "files/TiffPages.h"

#include "Messages.h"

#include <regex>

namespace cli
{
TiffPages::TiffPages(const std::string & description, const Layout & stored, const std::filesystem::path & shown)
{
  const auto count = [&description](const char * imageJ, const char * ome) {
    std::smatch      match;
    const std::regex entry(std::string("(?:\n") + imageJ + "=| " + ome + "=\")([1-9][0-9]{0,8})");
    return std::regex_search(description, match, entry) ? std::stoul(match[1]) : 1UL;
  };
  if (const auto frames = count("frames", "SizeT"); frames > 1)
  {
    throw Failure(Quoted(shown) + " is a time series of " + std::to_string(frames) +
                  " frames, and the filters take one.");
  }
  // OME counts the samples of an RGB page as channels too.
  m_Channels = stored.pixel.components == 1 ? static_cast<unsigned int>(count("channels", "SizeC")) : 1;
  const std::size_t described = std::max(count("images", "SizeZ"), count("slices", "SizeZ") * m_Channels);
  const std::size_t pages = stored.geometry.size[2];
  // The files of an OME folder each describe the whole set.
  const bool partOfSet = pages == 1 && m_Channels == 1 && description.find(" FileName=\"") != std::string::npos;
  if (described > 1 && described != pages && !partOfSet)
  {
    throw Failure(Quoted(shown) + " describes " + std::to_string(described) + " pages, but has " +
                  std::to_string(pages) + ": it is truncated, or not a plain stack.");
  }
  m_ChannelsAreWholeStacks = std::regex_search(description, std::regex("DimensionOrder=\"XYT?Z"));
}

Layout
TiffPages::Arrange(Layout stored) const
{
  if (m_Channels > 1)
  {
    stored.geometry.size[2] /= m_Channels;
    stored.pixel = { stored.pixel.type, m_Channels, itk::IOPixelEnum::VECTOR };
  }
  return stored;
}

Raster
TiffPages::Arrange(const Raster & stored) const
{
  if (m_Channels == 1)
  {
    return stored;
  }
  Raster            result = Raster::Allocate(Arrange(stored.layout));
  const auto &      size = result.layout.geometry.size;
  const std::size_t count = size[0] * size[1];
  cuda::VisitScalarType(stored.layout.pixel.type, [&](auto zero) {
    const auto * source = static_cast<const decltype(zero) *>(stored.pixels.get());
    for (std::size_t page = 0; page < stored.layout.geometry.size[2]; ++page)
    {
      const std::size_t z = m_ChannelsAreWholeStacks ? page % size[2] : page / m_Channels;
      const std::size_t channel = m_ChannelsAreWholeStacks ? page / size[2] : page % m_Channels;
      auto *            target = static_cast<decltype(zero) *>(result.pixels.get()) + z * count * m_Channels + channel;
      for (std::size_t i = 0; i < count; ++i)
      {
        target[i * m_Channels] = *source++;
      }
    }
  });
  return result;
}
} // namespace cli
