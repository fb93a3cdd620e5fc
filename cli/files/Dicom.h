// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Dicom_h
#define CudaImageFeatures_cli_Dicom_h

#include "files/ImageFile.h"

namespace cli
{
/** The series among the `files` of `folder` that `series` chooses, from 1; with 0 there must be only one. Nothing if
 * the folder holds no DICOM. */
std::optional<ImageFile>
OpenDicomSeries(const fs::path & folder, const Paths & files, unsigned int series);
} // namespace cli

#endif
