// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/GradientVectorFlow.h"
#include "CudaImageFeatures/detail/HostStencil.h"
#include "Operators.h"
#include "core/diffusion/DiffusionOperators.h"
#include "core/registration/DemonsOperators.h"
#include "core/stencil/WideDifferenceOperator.h"

// What SimpleITK lacks, from the operators that the kernels run. The inputs hold float or double.
namespace package
{
namespace
{
/** `apply` gets a zero of the first input's type, the dimension, the volumes and the part. */
template <typename TApply>
HostOperator
Typed(unsigned int dimension, const TApply & apply)
{
  return { [=](const Volumes & volumes, const Box & part) {
    VisitRealAndDimension(NeedsDouble(volumes.front().pixel.type), dimension, [&](auto zero, auto axes) {
      apply(zero, axes, volumes, part);
    });
  } };
}

template <typename TOperator>
void
ApplyStencil(const TOperator &                               stencil,
             const Volumes &                                 volumes,
             const Box &                                     part,
             const Boundary<typename TOperator::InputType> & boundary = {})
{
  const Volume & input = volumes.front();
  ApplyOnHost(
    stencil,
    { static_cast<const typename TOperator::InputType *>(input.data), input.box.size, input.pixel.components },
    boundary,
    static_cast<typename TOperator::OutputType *>(volumes.back().data),
    volumes.back().box,
    part);
}

template <typename TMake>
HostOperator
HostStencil(unsigned int dimension, const TMake & make)
{
  return Typed(dimension, [make](auto zero, auto axes, const Volumes & volumes, const Box & part) {
    ApplyStencil(make(zero, axes), volumes, part);
  });
}

/** Calls `visit` with the index and the offset of each pixel of `part`, which lies in one slice. */
template <typename TVisit>
void
ForEachPixelOf(const Box & part, const Extent & size, const TVisit & visit)
{
  for (Extent index = part.start; index[1] < part.End(1); ++index[1])
  {
    for (index[0] = part.start[0]; index[0] < part.End(0); ++index[0])
    {
      visit(index, index[0] + size[0] * (index[1] + size[1] * index[2]));
    }
  }
}

/** `make` gets a zero of the real type and the image's box, and returns a direct operator. */
template <typename TMake>
HostOperator
HostDirect(unsigned int dimension, const TMake & make)
{
  return Typed(dimension, [make](auto zero, auto, const Volumes & volumes, const Box & part) {
    using Real = decltype(zero);
    const Volume &           input = volumes.front();
    const auto               direct = make(zero, input.box);
    DirectNeighborhood<Real> at{ { static_cast<const Real *>(input.data),
                                   static_cast<const Real *>(volumes[volumes.size() - 2].data) },
                                 Cast<int>(input.box.size),
                                 input.pixel.components,
                                 {},
                                 {} };
    ForEachPixelOf(part, input.box.size, [&](const Extent & index, std::int64_t offset) {
      at.center = Cast<int>(index);
      direct(at, static_cast<Real *>(volumes.back().data) + offset * volumes.back().pixel.components);
    });
  });
}

HostOperator
LocalExtrema(unsigned int dimension, bool minima, bool fullyConnected, double threshold)
{
  return Typed(dimension, [=](auto zero, auto axes, const Volumes & volumes, const Box & part) {
    WithExtrema<decltype(zero), axes>(minima, fullyConnected, threshold, [&](const auto & extrema) {
      ApplyStencil(extrema, volumes, part, extrema.IgnoringOutside());
    });
  });
}

HostOperator
WideDifference(unsigned int dimension, unsigned int width, bool reversed)
{
  return HostDirect(dimension, [=](auto zero, const Box & box) {
    return WideDifferenceOperator<decltype(zero), decltype(zero)>({ dimension, width, reversed }, box);
  });
}

HostOperator
VectorDiffusionStep(const PlacedGrid & placed, double timeStep, double conductance, double averageSquaredGradient)
{
  return HostDirect(placed.grid.dimension, [=](auto zero, const Box &) {
    using Real = decltype(zero);
    return VectorDiffusionOperator<Real>{ Conductance<Real>::For(
      placed.grid.spacing, timeStep, conductance, averageSquaredGradient) };
  });
}

/** Its inputs are the flow so far and the field. */
HostOperator
VectorFlowStep(unsigned int dimension, double noiseLevel)
{
  return HostDirect(dimension, [=](auto zero, const Box &) {
    using Real = decltype(zero);
    const double step = GradientVectorFlowParameters{ dimension, 1, noiseLevel }.TimeStep();
    return VectorFlowOperator<Real>{ static_cast<Real>(step), static_cast<Real>(noiseLevel * step) };
  });
}

/** The displacement of following the first field and then the second. */
HostOperator
Composition(const PlacedGrid & placed)
{
  return Typed(placed.grid.dimension, [placed](auto zero, auto axes, const Volumes & volumes, const Box & part) {
    using Real = decltype(zero);
    constexpr unsigned int                 Dimension = decltype(axes)::value;
    const Volume &                         field = volumes.front();
    const ComposeOperator<Real, Dimension> compose{
      VectorsOf<Real, Dimension>(field),
      SamplerOf<Real, Dimension, Dimension>(volumes.at(1)),
      MapBetween<Real, Dimension>(placed, field.box, placed, field.box).perDisplacement,
      VectorsOf<Real, Dimension>(volumes.back())
    };
    ForEachPixelOf(part, field.box.size, [&](const Extent & index, std::int64_t offset) {
      compose(ToPixelIndex<Dimension>(index), offset);
    });
  });
}

/** The update of a field. Its inputs are the fixed, the moving and the warped image, and the field. */
HostOperator
DemonsForce(int kind, const PlacedGrid & fixed, const PlacedGrid & moving, double maximumStep)
{
  DemonsParameters parameters{ static_cast<DemonsParameters::Kind>(kind), fixed, moving };
  parameters.maximumUpdateStepLength = maximumStep;
  return Typed(fixed.grid.dimension, [parameters](auto zero, auto axes, const Volumes & volumes, const Box & part) {
    using Real = decltype(zero);
    constexpr unsigned int Dimension = decltype(axes)::value;
    const ForceVolumes     operands{ volumes.at(0), volumes.at(1), volumes.at(2),
                                 volumes.at(3), volumes.at(4), ScalarTypeOf<Real> };
    const auto             apply = [&](const auto & force) {
      ForEachPixelOf(part, operands.field.box.size, [&](const Extent & index, std::int64_t offset) {
        force(ToPixelIndex<Dimension>(index), offset);
      });
    };
    parameters.kind == DemonsParameters::Kind::Classic
      ? apply(ForceOperator<Real, Dimension, true, false>(parameters, operands, 1))
      : apply(ForceOperator<Real, Dimension, false, false>(parameters, operands, 1));
  });
}
} // namespace

void
BindHostOperators(nb::module_ & module)
{
  module.def("host_vector_gradient_magnitude", [](const PlacedGrid & placed, bool principal) {
    return HostStencil(placed.grid.dimension, VectorGradientMagnitude(placed, principal));
  });
  module.def("host_eigenvalues", [](unsigned int dimension, bool byMagnitude) {
    return HostStencil(dimension, EigenvaluesOfTensors(byMagnitude));
  });
  module.def("host_measure", [](unsigned int dimension, const HessianMeasure & measure) {
    return HostStencil(dimension, MeasureOfTensors(measure));
  });
  module.def("host_local_extrema", LocalExtrema);
  module.def("host_wide_difference", WideDifference);
  module.def("host_vector_diffusion_step", VectorDiffusionStep);
  module.def("host_vector_flow_step", VectorFlowStep);
  module.def("host_composition", Composition);
  module.def("host_demons_force", DemonsForce);
}
} // namespace package
