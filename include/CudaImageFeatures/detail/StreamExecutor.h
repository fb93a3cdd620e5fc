// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_StreamExecutor_h
#define CudaImageFeatures_detail_StreamExecutor_h

#include "CudaImageFeatures/detail/Executor.h"

// How the launchers run an algorithm: on the caller's stream and in the caller's scratch, with no transfer and no wait.
namespace itk::CudaFeatures::detail
{
/** Checks a launcher's argument and makes a volume of it. The message about a bad pointer calls it `name`. */
CudaImageFeatures_EXPORT Volume
DeviceArgument(const void * data, const Extent & size, const PixelFormat & pixel, const char * name);

/** An image of a type that the filter of TParameters does not take fails to compile here. */
template <typename TParameters, typename T>
PixelFormat
FormatOf(const ImageView<T> & image)
{
  return { ScalarTypeOf<KernelType<std::remove_const_t<T>>, TakesWideLabels<TParameters>>, image.components };
}

template <typename TParameters, typename T>
Volume
DeviceArgumentOf(const ImageView<T> & image, const char * name)
{
  return DeviceArgument(image.data, image.size, FormatOf<TParameters>(image), name);
}

template <typename T>
Volume
DeviceArgument(const ImageView<T> & image, const char * name)
{
  return DeviceArgumentOf<void>(image, name);
}

/** Makes a volume that can stand for an image while its scratch is measured. It has no pixels. */
CudaImageFeatures_EXPORT Volume
MeasuredArgument(const Extent & size, const PixelFormat & pixel);

/** Goes through the algorithm without running a kernel or touching CUDA. */
CudaImageFeatures_EXPORT std::size_t
                         MeasureScratch(const std::function<void(const Executor &)> & algorithm);

/** Queues nothing unless the arguments and the scratch hold for the whole algorithm. */
CudaImageFeatures_EXPORT void
RunOnStream(const Scratch & scratch, Stream stream, const std::function<void(const Executor &)> & algorithm);
} // namespace itk::CudaFeatures::detail

#endif
