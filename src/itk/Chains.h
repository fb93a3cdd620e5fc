// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Chains_h
#define CudaImageFeatures_src_Chains_h

#include "CudaImageFeatures/detail/Volume.h"
#include "itkProcessObject.h"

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

  /** The request for an image, or null. */
  static ChainLink *
  For(const DataObject & data);

  /** The same, if its pixels have arrived. */
  static ChainLink *
  Holding(const DataObject & data);

  DataObject::Pointer image;
  int                 device;
  Volume              pixels;

private:
  ChainLink * m_Outer;
};

/** Whether another input of `filter` needs the source of `input` too, and so would find that released. */
bool
IsNeededByOtherInputs(ProcessObject & filter, const DataObject & input);
} // namespace itk::CudaFeatures::detail

#endif
