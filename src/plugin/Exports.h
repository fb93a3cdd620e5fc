// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Exports_h
#define CudaImageFeatures_src_Exports_h

#include "factory/Entry.h"

// What the libraries of the plug-in call in each other. The functions with C names are found with dlsym.
namespace itk::CudaFeatures::plugin
{
/** Each family has this function, which returns its entries. */
extern "C" CudaImageFeatures_EXPORT const std::vector<detail::Entry> *
                                          itkCudaFeaturesEntries();

/** From now on, the filters of these entries go to the GPU only where that pays. Returns a copy that lasts. */
CudaImageFeatures_EXPORT const std::vector<detail::Entry> *
                               Adopt(const std::vector<detail::Entry> & entries);

/** If `className` is that of a usual image, makes one that has its source timed for the trace's summary. */
extern "C" CudaImageFeatures_EXPORT void
itkCudaFeaturesNewWatchedImage(const char * className, LightObject::Pointer & image);
} // namespace itk::CudaFeatures::plugin

#endif
