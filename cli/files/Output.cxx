// SPDX-License-Identifier: Apache-2.0
#include "files/Output.h"

#include "files/Input.h"
#include "files/StagedFile.h"

#include <algorithm>
#include <cstring>
#include <fstream>

namespace cli
{
namespace
{
/** A header takes '%' for a pattern, "LIST" for a list and "c:" for a drive, and drops spaces at the start. */
std::string
NameForHeader(std::string name)
{
  std::replace_if(
    name.begin(), name.end(), [](unsigned char c) { return c < ' ' || std::strchr("%:=\\", c) != nullptr; }, '_');
  return name.rfind("LIST", 0) == 0 || name.front() == ' ' || name.front() == '~' ? '_' + name : name;
}

bool
Describes(const fs::path & header, const fs::path & data)
{
  std::error_code missing;
  const Paths     files = fs::exists(header) ? FilesOf(header) : Paths{};
  return std::any_of(
    files.begin(), files.end(), [&](const fs::path & file) { return fs::equivalent(file, data, missing); });
}

template <typename TAction>
auto
Attempt(const fs::path & shown, const TAction & action)
try
{
  return action();
}
catch (const fs::filesystem_error & error)
{
  throw Unwritable(shown, error.code().message());
}
} // namespace

void
Claims::Protect(const Paths & inputs)
{
  for (const fs::path & input : inputs)
  {
    std::error_code missing;
    m_Inputs.emplace(fs::is_directory(input, missing) ? fs::file_time_type{} : fs::last_write_time(input, missing),
                     input);
  }
}

fs::path
Claims::Claim(const fs::path & shown)
{
  return Attempt(shown, [&] {
    fs::path path = fs::weakly_canonical(fs::absolute(shown));
    if (!fs::is_directory(path.parent_path()))
    {
      throw Unwritable(shown, "its folder does not exist");
    }
    const bool exists = fs::exists(path);
    if (exists && !fs::is_regular_file(path))
    {
      throw Unwritable(shown, "it exists, and is not a regular file");
    }
    const auto isInput = [this](const fs::path & file, fs::file_time_type time) {
      const auto [first, last] = m_Inputs.equal_range(time);
      return std::any_of(first, last, [&](const auto & input) { return fs::equivalent(input.second, file); });
    };
    if ((exists && isInput(path, fs::last_write_time(path))) || !m_Outputs.insert(path).second)
    {
      throw Unwritable(shown, "the inputs, their pixels and all that is written must be different files");
    }
    if (const Format * format = FormatOf(path);
        format != nullptr && format->IsPicture() && isInput(path.parent_path(), {}))
    {
      throw Unwritable(shown, "it would become one of the input's slices");
    }
    if (exists && !std::ofstream(path, std::ios::app))
    {
      throw Unwritable(shown, std::strerror(errno));
    }
    const StagedFile trial(path);
    return path;
  });
}

Output::Output(const fs::path & path, bool compress, Claims & claims)
  : m_Shown(path)
  , m_Format(FormatOf(path))
{
  if (m_Format == nullptr || m_Format->write == nullptr)
  {
    throw Unwritable(path, "its extension is none of .nrrd, .nhdr, .mha, .mhd, .nii, .nii.gz, .tif, .tiff and .png");
  }
  if (compress && m_Format == FormatOf(".nii"))
  {
    throw Unwritable(path, "--compress does not apply to .nii. Name it .nii.gz");
  }
  m_Compress = compress || m_Format == FormatOf(".nii.gz");
  m_Path = claims.Claim(path);
  if (m_Format->dataExtension != nullptr)
  {
    ChooseDataFile(claims);
  }
}

void
Output::ChooseDataFile(Claims & claims)
{
  // A reader looks for the pixels beside the link, so a header would need two sets of them.
  if (fs::is_symlink(m_Shown) && !fs::equivalent(fs::absolute(m_Shown).parent_path(), m_Path.parent_path()))
  {
    throw Unwritable(m_Shown, "it is a link into another folder, where its pixels would not be found");
  }
  const char * extension = m_Compress ? m_Format->compressedDataExtension : m_Format->dataExtension;
  m_DataPath = m_Path.parent_path() / NameForHeader(m_Path.stem().string() + extension);
  const fs::path twin = fs::path(m_Path).replace_extension(m_Format->open == OpenNrrd ? ".mhd" : ".nhdr");
  if (fs::exists(m_DataPath) && (!Describes(m_Path, m_DataPath) || Describes(twin, m_DataPath)))
  {
    throw Unwritable(m_Shown,
                     "its pixels would replace " + Quoted(m_DataPath.filename()) + ", which is not its own alone");
  }
  claims.Claim(m_DataPath);
}

void
Output::RequireHolds(const Layout & layout) const
{
  if (const std::string shortfall = m_Format->shortfall != nullptr ? m_Format->shortfall(layout) : "";
      !shortfall.empty())
  {
    const bool byType = layout.pixel.components == 1 && shortfall == Describe(layout.pixel);
    throw Unwritable(m_Shown,
                     m_Format->name + (" does not hold " + shortfall) + ". Use " + (byType ? "--type, or " : "") +
                       ".nrrd or .mha, and --preview for a picture");
  }
}

int
Output::Copies(const Layout & layout) const
{
  return (m_Compress ? 1 : 0) + (m_Format->open == OpenNifti && layout.pixel.components > 1 ? 1 : 0);
}

void
Output::Write(const Raster & raster) const
{
  Attempt(m_Shown, [&] {
    const StagedFile          file(m_Path);
    std::optional<StagedFile> data;
    if (!m_DataPath.empty())
    {
      data.emplace(m_DataPath);
    }
    m_Format->write(raster,
                    { m_Shown, file.Path(), data ? data->Path() : "", m_DataPath.filename().string(), m_Compress });
    if (data)
    {
      data->Commit();
    }
    file.Commit();
  });
  const Geometry & geometry = raster.layout.geometry;
  if (m_Format->IsPicture() && (!geometry.origin.is_zero() || !geometry.direction.is_identity()))
  {
    Warn(std::string(m_Format->name) + " keeps no origin or direction.");
  }
}

void
WriteText(const std::string & text, const fs::path & claimed, const fs::path & shown)
{
  Attempt(shown, [&] {
    const StagedFile file(claimed);
    WriteBlocks({ Block(text) }, file.Path(), shown);
    file.Commit();
  });
}
} // namespace cli
