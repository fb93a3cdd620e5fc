// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Distance_h
#define CudaImageFeatures_Distance_h

#include "CudaImageFeatures/LaunchFilter.h"
#include "CudaImageFeatures/PixelSet.h"
#include "CudaImageFeatures/detail/Processor.h"
#include "CudaImageFeatures/detail/Validation.h"

// Exact Euclidean distances between the centres of pixels, on a grid whose axes are at right angles. The inputs are
// scalars of any listed type, or 64-bit integers. The whole image is on the device meanwhile.
namespace itk::CudaFeatures
{
enum class DistanceTo
{
  /** The pixels of the mask that touch one outside it, if only at a corner. These distances have a sign. */
  Contour,
  /** The pixels of the mask. */
  Inside,
  /** The pixels of the image that are not in the mask. */
  Outside
};

/** SignedMaurerDistanceMapImageFilter, for LaunchFilter. The output is float or double, and so is the arithmetic. */
struct DistanceMapParameters
{
  Vec<double, 3> spacing{ 1, 1, 1 };
  PixelSet       inside = PixelSet::AllBut(0);
  DistanceTo     target = DistanceTo::Contour;
  bool           insideIsPositive = false;
  bool           squared = false;
  /** If set, the target itself has 0, and all is infinite where there is none. ITK rounds the positions of pixels,
   * which leaves up to 1e-4 on the contour, and takes the type's maximum for the square of infinity. */
  bool exact = false;
};

/** HausdorffDistanceImageFilter, between the pixels of two images of one size that are not 0. */
struct HausdorffParameters
{
  Vec<double, 3> spacing{ 1, 1, 1 };
};

/** The distances from each pixel of one mask to the nearest of another. They mean nothing if either is empty. */
struct DirectedDistances
{
  double        greatest;
  double        sum;
  std::uint64_t count;
};

/** These lead from the first mask to the second, and back. */
using HausdorffResult = Vec<DirectedDistances, 2>;

template <>
inline constexpr bool TakesWideLabels<DistanceMapParameters> = true;
template <>
inline constexpr bool TakesWideLabels<HausdorffParameters> = true;

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Processor & processor, const DistanceMapParameters & parameters, const Volume & input, const Volume & output);

/** `result` lies at `residence`. It may be left out while the scratch is measured. */
CudaImageFeatures_EXPORT void
Run(const Processor &           processor,
    const HausdorffParameters & parameters,
    const Volume &              first,
    const Volume &              second,
    HausdorffResult *           result = nullptr,
    Residence                   residence = Residence::Device);

/** A mask's surface is its pixels with a face that touches no other of them, as at the border of `region`. */
struct SurfaceParameters
{
  unsigned int   dimension;
  Vec<double, 3> spacing;
  PixelSet       inside;
  /** Only this part of the images is looked at. */
  Box region;
};

/** Returns the distances from each pixel of the first mask's surface to the second's surface, and those back. They are
 * infinite where the other mask is empty. This waits for the device, where a GPU needs both volumes to be already. */
CudaImageFeatures_EXPORT std::pair<std::vector<float>, std::vector<float>>
                         FindSurfaceDistances(const Processor &         processor,
                                              const SurfaceParameters & parameters,
                                              const Volume &            first,
                                              const Volume &            second);
} // namespace detail

/** Queues the comparison on `stream`, over pixels and a result that are on the current device. ScratchBytes takes both
 * images. \throws UnavailableError past a limit of the kernels, and Error for a bad argument or a CUDA failure. */
template <typename TFirst, typename TSecond>
void
LaunchHausdorff(const HausdorffParameters &      parameters,
                const ImageView<const TFirst> &  first,
                const ImageView<const TSecond> & second,
                HausdorffResult *                result,
                const Scratch &                  scratch,
                Stream                           stream = nullptr)
{
  const auto from = detail::DeviceArgumentOf<HausdorffParameters>(first, "first image");
  const auto to = detail::DeviceArgumentOf<HausdorffParameters>(second, "second image");
  detail::ValidatePointer(result, alignof(HausdorffResult), "result");
  detail::RunOnStream(scratch, stream, [&](const auto & executor) { Run(executor, parameters, from, to, result); });
}
} // namespace itk::CudaFeatures

#endif
