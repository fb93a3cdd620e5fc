// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_ShearedSobel_h
#define CudaImageFeatures_src_ShearedSobel_h

#include "CudaImageFeatures/Sobel.h"
#include "CudaImageFeatures/detail/Executor.h"
#include "CudaImageFeatures/detail/Frame.h"
#include "core/stencil/Direct.h"

namespace itk::CudaFeatures::detail
{
/** Sobel's gradient length on a grid whose axes are not at right angles. The change of axes is kept out of the usual
 * operator, where even skipping it would cost a fifth of the time. */
struct ShearedSobelParameters
{
  /** Its direction holds its frame. */
  Grid grid;
  /** These are the weights of a volume. An image that is 2D counts as one slice. */
  Vec<double, 3> crossSection;
};

/** A direct operator. */
template <typename TReal>
struct ShearedSobelOperator
{
  using InputType = TReal;
  using OutputType = TReal;

  explicit ShearedSobelOperator(const ShearedSobelParameters & parameters)
    : alongAxes(parameters.crossSection)
    , frame(CastMatrix<TReal>(parameters.grid.direction))
  {
    alongAxes.Normalize(parameters.grid.spacing);
  }

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return { 1, 1, 1 };
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const DirectNeighborhood<TReal> & at, TReal * output) const
  {
    const auto pixel = [&](int dx, int dy, int dz) { return *at.Pixel(dx, dy, dz); };
    *output = alongAxes.LengthOf(Multiply(frame, alongAxes.Responses(pixel)));
  }

  SobelOperator<TReal, TReal, 3> alongAxes;
  Matrix<TReal, 3>               frame;
};

CudaImageFeatures_EXPORT void
Run(const Executor & executor, const ShearedSobelParameters & parameters, const Volume & input, const Volume & output);
} // namespace itk::CudaFeatures::detail

#endif
