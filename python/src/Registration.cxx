// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Demons.h"
#include "Filter.h"

namespace package
{
namespace
{
/** `kind` counts in the order of DemonsParameters::Kind. */
Filter
Demons(int                kind,
       const PlacedGrid & fixed,
       const PlacedGrid & moving,
       unsigned int       iterations,
       const Taps &       fieldSmoothing,
       const Taps &       updateSmoothing,
       double             maximumStep)
{
  DemonsParameters parameters{ static_cast<DemonsParameters::Kind>(kind), fixed, moving, iterations };
  parameters.fieldSmoothing = fieldSmoothing;
  parameters.updateSmoothing = updateSmoothing;
  parameters.maximumUpdateStepLength = maximumStep;
  return OnReals({ [parameters](const Executor & executor, const Volumes & volumes) {
    Run(executor, parameters, { volumes.at(0), volumes.at(1), {}, volumes.at(2) }, nullptr);
  } });
}

Filter
Warp(const PlacedGrid & image, const PlacedGrid & field, bool nearest, double padding)
{
  using Interpolation = WarpParameters::Interpolation;
  const WarpParameters parameters{
    image, field, std::nullopt, nearest ? Interpolation::NearestNeighbor : Interpolation::Linear, padding
  };
  return { [parameters](const Executor & executor, const Volumes & volumes) {
    Run(executor, parameters, volumes.at(0), volumes.at(1), volumes.at(2));
  } };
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
  module.def("demons", Demons);
  module.def("warp", Warp);
  module.def("exponential_field", Exponential);
}
} // namespace package
