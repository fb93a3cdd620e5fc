// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Textures_h
#define CudaImageFeatures_src_Textures_h

namespace itk::CudaFeatures::detail
{
/** Waits for the kernels of every texture, on every device, and destroys them all. */
void
DestroyAllTextures();
} // namespace itk::CudaFeatures::detail

#endif
