// SPDX-License-Identifier: Apache-2.0
#include "HostOperators.h"
#include "core/registration/Contrast.h"
#include "core/registration/DemonsOperators.h"

namespace package
{
namespace
{
/** `make` gets a zero of the real type, the dimension and the volumes, and returns an operator of FieldOperators.h. */
template <typename TMake>
HostOperator
HostPixels(unsigned int dimension, const TMake & make)
{
  return Typed(dimension, [make](auto zero, auto axes, const Volumes & volumes, const Box & part) {
    const auto compute = make(zero, axes, volumes);
    ForEachPixelOf(part, volumes.back().box.size, [&](const Extent & index, std::int64_t offset) {
      compute(ToPixelIndex<decltype(axes)::value>(index), offset);
    });
  });
}

/** `kind` counts in the order of DemonsParameters::Kind. */
DemonsParameters
DemonsOf(int kind, const PlacedGrid & fixed, const PlacedGrid & moving, double maximumStep)
{
  DemonsParameters parameters{ static_cast<DemonsParameters::Kind>(kind), fixed, moving };
  parameters.maximumUpdateStepLength = maximumStep;
  parameters.physical = true;
  // This is about ITK's threshold for bytes, and well above the rounding of floats.
  parameters.intensityDifferenceThreshold = 1e-4;
  return parameters;
}

Filter
Demons(int                kind,
       const PlacedGrid & fixed,
       const PlacedGrid & moving,
       unsigned int       iterations,
       const Taps &       fieldSmoothing,
       const Taps &       updateSmoothing,
       double             maximumStep)
{
  DemonsParameters parameters = DemonsOf(kind, fixed, moving, maximumStep);
  parameters.iterations = iterations;
  parameters.fieldSmoothing = fieldSmoothing;
  parameters.updateSmoothing = updateSmoothing;
  return OnReals({ [parameters](const Executor & executor, const Volumes & volumes) {
    Run(executor, parameters, volumes.at(0), volumes.at(1), volumes.at(2));
  } });
}

/** Fills an output of one pixel. */
HostOperator
Contrast(unsigned int dimension)
{
  return Typed(dimension, [](auto zero, auto, const Volumes & volumes, const Box &) {
    using Real = decltype(zero);
    const Volume &            image = volumes.front();
    Vec<Real, ContrastGroups> largestSteps{};
    for (unsigned int group = 0; group < ContrastGroups; ++group)
    {
      largestSteps[group] =
        LargestStepOfGroup(static_cast<const Real *>(image.data), PixelCount(image.box.size), group);
    }
    *static_cast<Real *>(volumes.back().data) = ContrastOf(largestSteps);
  });
}

/** The update of a field. Its inputs are the fixed, the moving and the warped image, the field and the contrast. */
HostOperator
DemonsForce(int kind, const PlacedGrid & fixed, const PlacedGrid & moving, double maximumStep)
{
  const DemonsParameters parameters = DemonsOf(kind, fixed, moving, maximumStep);
  HostOperator           force;
  VisitFlag(parameters.kind == DemonsParameters::Kind::Classic, [&](auto isClassic) {
    using IsClassic = decltype(isClassic);
    force = HostPixels(fixed.grid.dimension, [parameters](auto zero, auto axes, const Volumes & volumes) {
      using Real = decltype(zero);
      const ForceVolumes operands{ volumes.at(0), volumes.at(1),      volumes.at(2),     volumes.at(3),
                                   volumes.at(5), ScalarTypeOf<Real>, volumes.at(4).data };
      return ForceOperator<Real, axes, IsClassic::value, false>(parameters, operands, 1);
    });
  });
  return force;
}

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
  module.def("demons", Demons);
  module.def("host_contrast", Contrast);
  module.def("host_demons_force", DemonsForce);
  module.def("warp", Warp);
  module.def("host_composition", Composition);
  module.def("exponential_field", Exponential);
}
} // namespace package
