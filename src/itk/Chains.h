// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Chains_h
#define CudaImageFeatures_src_Chains_h

#include "itkCudaFeatures/detail/ImageAccess.h"
#include "itkProcessObject.h"

#include <list>

namespace itk::CudaFeatures::detail
{
/** A consumer's request that its input be left on the device, and the place for it.
 *
 * ITK updates a source inside its consumer's update, on the same thread, so the requests form a stack. While the
 * pixels are here the image itself has none, which is how ITK shows a released image to everyone else. */
class ChainLink
{
public:
  ChainLink(DataObject & wanted, int onDevice);
  ~ChainLink();
  ITK_DISALLOW_COPY_AND_MOVE(ChainLink);

  /** Returns the request for an image, or null if there is none. */
  static ChainLink *
  For(const DataObject & data);

  /** Returns the request for an image if its pixels have arrived, and otherwise null. */
  static ChainLink *
  Holding(const DataObject & data);

  DataObject::Pointer image;
  int                 device;
  Volume              pixels;

private:
  ChainLink * m_Outer;
};

/** Asks the sources of a filter's inputs to leave those on `device`, where nobody else could miss their pixels. */
std::list<ChainLink>
RequestInputsOnDevice(ProcessObject & filter, const Images & images, int device);
} // namespace itk::CudaFeatures::detail

#endif
