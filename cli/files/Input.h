// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Input_h
#define CudaImageFeatures_cli_Input_h

#include "Options.h"
#include "files/ImageFile.h"

namespace cli
{
enum class Takes
{
  Scalars,
  ScalarsOrTensors,
  /** Or colours. */
  Vectors,
  /** Displacements, which are lengths. */
  Field
};

/** Whether a filter gets such pixels with all their components. */
bool
TakesWhole(Takes takes, const Layout & layout);

/** A file or a folder of slices, as a filter is to get it. Only the headers are read at first. */
class Input
{
public:
  /** `options` are the common ones. Lengths are converted to `unit`, if both it and the file's are known. */
  Input(const fs::path & path, const Options & options, Takes takes, double unit);

  [[nodiscard]] const Layout &
  GetLayout() const
  {
    return m_Layout;
  }

  /** Whether the filter gets vectors in space, which is what --components is about. */
  [[nodiscard]] bool
  HasVectors() const
  {
    return m_Frame.has_value();
  }

  /** The most that reading holds at one time. */
  [[nodiscard]] double
  Bytes() const;

  [[nodiscard]] Raster
  Read() const;

private:
  /** Returns the factor between the file's lengths and the filter's. */
  double
  ChooseGeometry(const Options & options, double unit);
  void
  ChoosePixels(const Options & options, Takes takes);
  void
  ChooseFrame(const Options & options, Takes takes, double scale);

  fs::path                    m_Path;
  ImageFile                   m_File;
  Layout                      m_Layout;
  std::optional<unsigned int> m_Channel;
  std::optional<double>       m_Replacement;
  std::optional<Matrix3>      m_Frame;
};

/** Every file that reading `path` depends on, and the folder itself if a new picture in it would become a slice. */
Paths
FilesOf(const fs::path & path);
} // namespace cli

#endif
