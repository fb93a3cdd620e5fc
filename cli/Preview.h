// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Preview_h
#define CudaImageFeatures_cli_Preview_h

#include "Raster.h"

namespace cli
{
/** The middle slice in 8 bits: scalars as grey, and the sizes of the first three components as red, green and blue. */
Raster
MakePreview(const Raster & raster);
} // namespace cli

#endif
