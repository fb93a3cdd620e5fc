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
  GaussianGrid grid;
  /** In physical units. Of two scales that tie, the earlier wins. */
  std::vector<double> sigmas;
  HessianMeasure      measure{};
  bool                nonNegative = true;
  bool                approximate = false;
};

/** The scratch that LaunchMultiScaleMeasure needs. It does not grow with the number of scales. */
CudaImageFeatures_EXPORT std::size_t
                         ScratchBytes(const MultiScaleMeasure & measure, const Extent & size);

namespace detail
{
struct MultiScaleOutputs
{
  void *     best;
  ScalarType bestType;
  float *    scales;
  void *     hessians;
  ScalarType hessianType;
};

CudaImageFeatures_EXPORT void
LaunchScales(const MultiScaleMeasure &     measure,
             const ImageView<const void> & input,
             ScalarType                    inputType,
             const MultiScaleOutputs &     outputs,
             const Scratch &               scratch,
             Stream                        stream);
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
  detail::LaunchScales(
    measure,
    ImageView<const void>{ input.data, input.size, input.components },
    ScalarTypeOf<TInput>,
    detail::MultiScaleOutputs{ best, ScalarTypeOf<TOutput>, scales, hessians, ScalarTypeOf<THessian> },
    scratch,
    stream);
}
} // namespace itk::CudaFeatures

#endif
