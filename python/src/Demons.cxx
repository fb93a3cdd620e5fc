// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Resample.h"
#include "HostPixels.h"
#include "core/histogram/QuantileMatching.h"
#include "core/registration/Contrast.h"
#include "core/registration/DemonsOperators.h"
#include "core/sampling/Loading.h"

namespace package
{
namespace
{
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

/** One of the ever coarser copies of an image. */
struct Level
{
  PlacedGrid placed;
  Box        box;
  /** The level before is smoothed with these. */
  Taps taps;
};
using Pyramid = std::vector<Level>;

void
Stretch(const Executor & executor, const Level & from, const Volume & input, const Level & to, const Volume & output)
{
  Run(executor, ResampleParameters{ from.placed, to.placed }, input, output);
}

/** Returns the pixels of `image` that are nearest to those of another grid, and NaN where it has none. */
Volume
Overlap(const Executor & executor, const Level & from, const Volume & image, const Level & to)
{
  ResampleParameters nearest{ from.placed, to.placed, {}, { Interpolation::Kind::NearestNeighbor }, { NAN } };
  nearest.propagatesNaN = true;
  Volume overlap = executor.Allocate(to.box, image.pixel);
  Run(executor, nearest, image, overlap);
  return overlap;
}

/** Returns `image`, which is on the device, on each of its levels. */
Volumes
Lowered(const Executor & executor, const Pyramid & levels, const Volume & image)
{
  Volumes lowered{ image };
  for (std::size_t i = 1; i < levels.size(); ++i)
  {
    lowered.push_back(executor.Allocate(levels[i].box, image.pixel));
    const Volume smoothed = executor.Allocate(levels[i - 1].box, image.pixel);
    Separable(levels[i].taps, false).run(executor, { lowered[i - 1], smoothed });
    Stretch(executor, levels[i - 1], smoothed, levels[i], lowered[i]);
  }
  return lowered;
}

/** The volumes are the two images, the initial field and the sums if there are such, and the field. */
struct Registration
{
  void
  operator()(const Executor & executor, const Volumes & volumes) const
  {
    const Volume &   output = volumes.back();
    const ScalarType real = output.pixel.type;
    const Portion    preparing(executor, 0);
    Volumes          stills = Lowered(preparing, ofFixed, LoadAs(preparing, volumes.at(0), real));
    Volumes          moveds = Lowered(preparing, ofMoving, LoadMoving(preparing, volumes.at(1), stills.front()));
    Volume start = hasInitial ? Lowered(preparing, ofFixed, LoadAs(preparing, volumes.at(2), real)).back() : Volume{};

    const Volume & history = volumes[volumes.size() - 2];
    const Volume   sums =
      keepsSums && parameters.iterations > 0 ? executor.Allocate(history.box, history.pixel) : Volume{};
    auto * nextSums = static_cast<DemonsSums *>(sums.data);
    for (std::size_t level = ofFixed.size(); level-- > 0; stills.pop_back(), moveds.pop_back())
    {
      const Volume field =
        level > 0 ? executor.Allocate(ofFixed[level].box, output.pixel) : Workspace{ executor, true }.StandIn(output);
      if (level + 1 < ofFixed.size())
      {
        Stretch(preparing, ofFixed[level + 1], start, ofFixed[level], field);
        start = field;
      }
      DemonsParameters onLevel = parameters;
      onLevel.fixed = ofFixed[level].placed;
      onLevel.moving = ofMoving[level].placed;
      DemonsIteration iteration(executor, onLevel, { stills.back(), moveds.back(), start, field });
      start = field;
      for (unsigned int i = 0; i < parameters.iterations; ++i)
      {
        iteration.Step(onLevel);
        if (keepsSums)
        {
          iteration.StoreSums(nextSums++, Residence::Device);
        }
      }
      iteration.Store(level > 0 ? field : output);
    }
    if (sums.data != nullptr)
    {
      executor.Copy(sums, history);
    }
  }

  /** Returns the moving image on the device, with the type of the fixed one, and with its intensities if asked. */
  [[nodiscard]] Volume
  LoadMoving(const Executor & executor, const Volume & moving, const Volume & fixed) const
  {
    Volume loaded = LoadAs(executor, moving, fixed.pixel.type);
    if (quantiles == 0)
    {
      return loaded;
    }
    // What only one of the images shows would shift its quantiles.
    const Volume ofMovingInFixed = Overlap(executor, ofMoving.front(), loaded, ofFixed.front());
    const Volume ofFixedInMoving = Overlap(executor, ofFixed.front(), fixed, ofMoving.front());
    Volume       matched = executor.Allocate(moving.box, fixed.pixel);
    Run(executor,
        QuantileMatchingParameters{ quantiles, true },
        loaded,
        ofFixedInMoving,
        matched,
        nullptr,
        ofMovingInFixed);
    return matched;
  }

  DemonsParameters parameters;
  Pyramid          ofFixed;
  Pyramid          ofMoving;
  int              quantiles;
  bool             keepsSums;
  bool             hasInitial;
};

Filter
Demons(int             kind,
       const Pyramid & ofFixed,
       const Pyramid & ofMoving,
       unsigned int    iterations,
       const Taps &    fieldSmoothing,
       const Taps &    updateSmoothing,
       double          maximumStep,
       int             quantiles,
       bool            keepsSums,
       bool            hasInitial)
{
  DemonsParameters parameters = DemonsOf(kind, ofFixed.at(0).placed, ofMoving.at(0).placed, maximumStep);
  parameters.iterations = iterations;
  parameters.fieldSmoothing = fieldSmoothing;
  parameters.updateSmoothing = updateSmoothing;
  return { Registration{ parameters, ofFixed, ofMoving, quantiles, keepsSums, hasInitial } };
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

/** The moving image as the force reads it. The inputs are the fixed and the moving image, and the field. */
HostOperator
DemonsWarp(const PlacedGrid & fixed, const PlacedGrid & moving)
{
  return HostPixels(fixed.grid.dimension, [fixed, moving](auto zero, auto axes, const Volumes & volumes) {
    using Real = decltype(zero);
    WarpParameters warp{ moving, fixed };
    warp.edgePaddingValue = OutsideMark(ScalarTypeOf<Real>, ScalarTypeOf<Real>);
    warp.propagatesNaN = true;
    return MakeWarpOperator<Real, axes>(warp, volumes.at(1), volumes.at(2), volumes.at(3), ScalarTypeOf<Real>);
  });
}

void
MakeLevel(Level * self, const PlacedGrid & placed, const std::vector<std::int64_t> & size, const Taps & taps)
{
  new (self) Level{ placed, { {}, ForAxes<std::int64_t>(size, 1) }, taps };
}
} // namespace

void
BindDemons(nb::module_ & module)
{
  nb::class_<Level>(module, "Level").def("__init__", MakeLevel);
  module.def("demons", Demons);
  module.def("host_contrast", Contrast);
  module.def("host_demons_force", DemonsForce);
  module.def("host_demons_warp", DemonsWarp);
}
} // namespace package
