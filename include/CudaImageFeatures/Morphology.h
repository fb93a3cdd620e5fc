// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Morphology_h
#define CudaImageFeatures_Morphology_h

#include "CudaImageFeatures/LaunchFilter.h"
#include "CudaImageFeatures/PixelSet.h"
#include "CudaImageFeatures/detail/Processor.h"

#include <optional>

// LaunchFilter runs these on scalars of any listed type, and on 64-bit integers. Volumes of any size go in pieces.
namespace itk::CudaFeatures
{
/** A flat structuring element: some of the offsets in a box around a centre. */
struct CudaImageFeatures_EXPORT StructuringElement
{
  Extent radius{};
  /** There is a flag for each of the box's 2 x radius + 1 pixels along each axis, with x fastest. */
  std::vector<bool> contains{ true };

  /** These three are ITK's. A ball holds the offsets within the ellipsoid of half-axes radius + 0.5. */
  static StructuringElement
  Ball(const Extent & radius);
  static StructuringElement
  Box(const Extent & radius);
  static StructuringElement
  Cross(const Extent & radius);
};

enum class BinaryOperation
{
  Dilate,
  Erode,
  Open,
  Close
};

/** ITK's binary dilation, erosion, opening and closing. The pixel x reads the pixels x - d, for the element's d. */
struct BinaryMorphologyParameters
{
  BinaryOperation    operation = BinaryOperation::Dilate;
  StructuringElement element;
  MaskValues         values{};
  /** Whether all beyond the image is inside the mask, for Dilate and Erode. By default, it has no effect on either. */
  std::optional<bool> beyondIsInside = std::nullopt;
  /** Whether Close lets the mask grow beyond the image before it shrinks again, so that it does not stick there. */
  bool safeBorder = true;
};

enum class GreyOperation
{
  Dilate,
  Erode,
  Gradient
};

/** The greatest or the least of the pixels x + d, or their difference. A NaN among them gives NaN.
 * The output has the input's type. */
struct GreyMorphologyParameters
{
  GreyOperation      operation = GreyOperation::Dilate;
  StructuringElement element;
  /** The value beyond the image. Without one, only the pixels within it count. */
  std::optional<PixelValue> boundary = std::nullopt;
};

/** BinaryContourImageFilter: the pixels of a mask that touch one outside it. The image's border does not count. */
struct BinaryContourParameters
{
  MaskValues values{};
  /** Whether pixels touch at edges and corners too, and not only at faces. */
  bool fullyConnected = false;
};

/** LabelContourImageFilter: pixels that touch another value keep theirs. The output has the input's type. */
struct LabelContourParameters
{
  PixelValue background = 0;
  bool       fullyConnected = false;
};

template <>
inline constexpr bool TakesWideLabels<BinaryMorphologyParameters> = true;
template <>
inline constexpr bool TakesWideLabels<GreyMorphologyParameters> = true;
template <>
inline constexpr bool TakesWideLabels<BinaryContourParameters> = true;
template <>
inline constexpr bool TakesWideLabels<LabelContourParameters> = true;

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Processor &                  processor,
    const BinaryMorphologyParameters & parameters,
    const Volume &                     input,
    const Volume &                     output);

CudaImageFeatures_EXPORT void
Run(const Processor &                processor,
    const GreyMorphologyParameters & parameters,
    const Volume &                   input,
    const Volume &                   output);

CudaImageFeatures_EXPORT void
Run(const Processor &               processor,
    const BinaryContourParameters & parameters,
    const Volume &                  input,
    const Volume &                  output);

CudaImageFeatures_EXPORT void
Run(const Processor &              processor,
    const LabelContourParameters & parameters,
    const Volume &                 input,
    const Volume &                 output);
} // namespace detail
} // namespace itk::CudaFeatures

#endif
