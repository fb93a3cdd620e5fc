// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_ImageFile_h
#define CudaImageFeatures_cli_ImageFile_h

#include "Raster.h"
#include "files/ScratchFolder.h"
#include "files/TiffPages.h"
#include "itkImageIOBase.h"

#include <filesystem>
#include <functional>

namespace cli
{
/** One file, with its header read. Unlike ImageFileReader it never drops time points, colours or precision. */
class ImageFile
{
public:
  explicit ImageFile(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path &
  Path() const
  {
    return m_Path;
  }

  [[nodiscard]] Layout
  GetLayout() const
  {
    return m_Pages.Arrange(m_Stored);
  }

  /** An entry of the header, such as a DICOM tag; empty if there is none. */
  [[nodiscard]] std::string
  Entry(const std::string & key) const;

  [[nodiscard]] Raster
  Read() const;

private:
  /** RunQuietly, for a step of reading. */
  void
  Attempt(const std::function<void()> & step) const;

  std::filesystem::path          m_Path;
  std::unique_ptr<ScratchFolder> m_LinkFolder;
  itk::ImageIOBase::Pointer      m_IO;
  std::filesystem::path          m_Opened;
  Layout                         m_Stored;
  TiffPages                      m_Pages;
};
} // namespace cli

#endif
