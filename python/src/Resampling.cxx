// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Resample.h"
#include "Filter.h"

#include <nanobind/stl/variant.h>

namespace package
{
namespace
{
using Steps = decltype(TransformChain::steps);

void
MakeLinearStep(LinearTransform *                        self,
               const std::vector<std::vector<double>> & matrix,
               const std::vector<double> &              offset)
{
  new (self) LinearTransform{ Identity<double, 3>(), ForAxes(offset, 0.0) };
  for (unsigned int row = 0; row < matrix.size(); ++row)
  {
    self->matrix[row] = ForAxes(matrix[row], 0.0);
  }
}

/** Its vectors come with each call. */
void
MakeFieldStep(FieldTransform * self, const PlacedGrid & grid, unsigned int splineOrder)
{
  new (self) FieldTransform{ grid, {}, splineOrder };
}

/** `kind` counts in the order of Interpolation::Kind. */
void
MakeInterpolation(Interpolation * self, int kind, const std::vector<double> & sigma, double alpha)
{
  new (self) Interpolation{ static_cast<Interpolation::Kind>(kind) };
  self->normalizes = true;
  self->sigma = ForAxes(sigma, 1.0);
  self->alpha = alpha;
}

/** The volumes between the image and the output are the vectors of the fields, in their order. */
ResampleParameters
WithVectors(ResampleParameters parameters, const Volumes & volumes)
{
  std::size_t next = 1;
  for (auto & step : parameters.transform.steps)
  {
    if (auto * field = std::get_if<FieldTransform>(&step))
    {
      field->vectors = volumes.at(next++);
    }
  }
  return parameters;
}

/** `integers` is for an image that holds those, although the kernels may get them as reals. */
Filter
Resample(const PlacedGrid &    input,
         const PlacedGrid &    output,
         const Steps &         steps,
         const Interpolation & interpolation,
         double                padding,
         bool                  extrapolates,
         bool                  integers)
{
  const ResampleParameters parameters{ input,       output,       { steps }, interpolation,
                                       { padding }, extrapolates, true,      !integers };
  const auto               run = [parameters](const Executor & executor, const Volumes & volumes) {
    Run(executor, WithVectors(parameters, volumes), volumes.front(), volumes.back());
  };
  // A B-spline first filters each axis.
  const unsigned int loops = 1 + (interpolation.kind == Interpolation::Kind::BSpline ? input.grid.dimension : 0);
  const auto         onHost = [parameters, loops](const Volumes & volumes, const HostLoop & loop) {
    const auto oneLoop = [&](std::int64_t count, const auto & work) { loop(count, work, 1.0 / loops); };
    RunOnHost(oneLoop, WithVectors(parameters, volumes), volumes.front(), volumes.back());
  };
  return { run, { nullptr, onHost } };
}
} // namespace

void
BindResampling(nb::module_ & module)
{
  module.attr("MOST_FIELDS") = TransformChain::MostFields;
  nb::class_<LinearTransform>(module, "LinearStep").def("__init__", MakeLinearStep);
  nb::class_<FieldTransform>(module, "FieldStep").def("__init__", MakeFieldStep);
  nb::class_<Interpolation>(module, "Interpolation").def("__init__", MakeInterpolation);
  module.def("resample", Resample);
}
} // namespace package
