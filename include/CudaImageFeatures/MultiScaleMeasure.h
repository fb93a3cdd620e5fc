// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_MultiScaleMeasure_h
#define CudaImageFeatures_MultiScaleMeasure_h

#include "CudaImageFeatures/HessianMeasure.h"
#include "CudaImageFeatures/RecursiveGaussian.h"

namespace itk::CudaFeatures
{
/** The largest value of a measure of the Hessian over several scales, as MultiScaleHessianBasedMeasureImageFilter. */
struct MultiScaleMeasure
{
  Grid grid;
  /** The sigmas are in physical units. Of two scales that tie, the earlier wins. */
  std::vector<double> sigmas;
  HessianMeasure      measure{};
  bool                nonNegative = true;
  /** This works as in GaussianProgram, and also makes eigenvalues only good to 5e-4 where two coincide. */
  bool approximate = false;
  /** Takes derivatives along the axes of a sheared grid to axes at right angles, before they are measured. */
  Matrix<double, 3> frame = Identity<double, 3>();
};

/** A short form of ScratchBytes, since the scratch depends on neither the types nor the number of scales. */
CudaImageFeatures_EXPORT std::size_t
                         ScratchBytes(const MultiScaleMeasure & measure, const Extent & size);

namespace detail
{
/** `scales` and `hessians` may be left out. */
CudaImageFeatures_EXPORT void
Run(const Executor &          executor,
    const MultiScaleMeasure & measure,
    const Volume &            input,
    const Volume &            best,
    const Volume &            scales = {},
    const Volume &            hessians = {});
} // namespace detail

/** Queues `measure` on `stream`, over pixels that are on the current device. `scales` and `hessians`, unless null,
 * receive the sigma and the Hessian of each pixel's best scale. \throws Error for a bad argument or a CUDA failure. */
template <typename TInput, typename TOutput, typename THessian = double>
void
LaunchMultiScaleMeasure(const MultiScaleMeasure &       measure,
                        const ImageView<const TInput> & input,
                        TOutput *                       best,
                        const Scratch &                 scratch,
                        Stream                          stream = nullptr,
                        float *                         scales = nullptr,
                        THessian *                      hessians = nullptr)
{
  static_assert(RequireRealOutput<TOutput>::Value && RequireRealOutput<THessian>::Value);
  const auto optional = [&input](auto * data, unsigned int components, const char * name) {
    const detail::PixelFormat pixel{ ScalarTypeOf<std::remove_pointer_t<decltype(data)>>,
                                     static_cast<int>(components) };
    return data == nullptr ? detail::Volume{} : detail::DeviceArgument(data, input.size, pixel, name);
  };
  detail::RunOnStream(scratch, stream, [&](const auto & executor) {
    detail::Run(
      executor,
      measure,
      detail::DeviceArgument(input, "input"),
      detail::DeviceArgument<TOutput>({ best, input.size }, "output"),
      optional(scales, 1, "scales"),
      optional(hessians, measure.grid.dimension == 2 ? detail::TensorLength<2> : detail::TensorLength<3>, "Hessians"));
  });
}
} // namespace itk::CudaFeatures

#endif
