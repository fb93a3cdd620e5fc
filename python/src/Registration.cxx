// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/ExponentialField.h"
#include "HostPixels.h"

namespace package
{
namespace
{
/** `integers` is for an image that holds those, although the operator may get them as reals. */
Filter
Warp(const PlacedGrid & image, const PlacedGrid & field, bool nearest, double padding, bool integers)
{
  using Interpolation = WarpParameters::Interpolation;
  const WarpParameters parameters{ image,        field,
                                   std::nullopt, nearest ? Interpolation::NearestNeighbor : Interpolation::Linear,
                                   padding,      true,
                                   !integers };
  const auto           run = [parameters](const Executor & executor, const Volumes & volumes) {
    Run(executor, parameters, volumes.at(0), volumes.at(1), volumes.at(2));
  };
  const auto onHost = [parameters, integers](auto zero, auto axes, const Volumes & volumes) {
    const ScalarType stored = integers ? ScalarTypeOf<std::int32_t> : volumes.back().pixel.type;
    return MakeWarpOperator<decltype(zero), axes>(parameters, volumes.at(0), volumes.at(1), volumes.at(2), stored);
  };
  return { run, HostPixels(field.grid.dimension, onHost) };
}

/** The displacement of following the first field and then the second. */
HostOperator
Composition(const PlacedGrid & placed)
{
  return HostPixels(placed.grid.dimension, [placed](auto zero, auto axes, const Volumes & volumes) {
    using Real = decltype(zero);
    const Volume & field = volumes.front();
    return ComposeOperator<Real, axes>{ VectorsOf<Real, axes>(field),
                                        SamplerOf<Real, axes, axes>(volumes.at(1)),
                                        MapBetween<Real, axes>(placed, field.box, placed, field.box).perDisplacement,
                                        VectorsOf<Real, axes>(volumes.back()) };
  });
}

/** With `chosen`, the field decides the number of squarings, up to the one given. */
Filter
Exponential(const PlacedGrid & placed, unsigned int squarings, bool chosen, bool inverse)
{
  return { [=](const Executor & executor, const Volumes & volumes) {
    const ExponentialFieldParameters parameters{ placed.grid, squarings, inverse };
    Run(executor, parameters, volumes.front(), volumes.back(), chosen ? SquaringRule::Above : SquaringRule::Given);
  } };
}
} // namespace

void
BindRegistration(nb::module_ & module)
{
  module.def("warp", Warp);
  module.def("host_composition", Composition);
  module.def("exponential_field", Exponential);
}
} // namespace package
