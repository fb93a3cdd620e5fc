// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_resampling_Dispatch_h
#define CudaImageFeatures_src_resampling_Dispatch_h

#include "core/resampling/Operators.h"
#include "core/resampling/Route.h"

// From the parameters of a call to its operator, for the GPU and the CPU alike.
namespace itk::CudaFeatures::detail
{
/** Throws an Error for a bad argument, and an UnavailableError past a limit of the kernels. */
void
Validate(const ResampleParameters & parameters, const Volume & input, const Volume & output);

void
Validate(const TransformFieldParameters & parameters, const Volume & output);

/** The interpolation reads this far from a position, in pixels. */
Vec<double, 3>
ReachOf(const ResampleParameters & parameters);

inline bool
CopiesBits(const ResampleParameters & parameters, ScalarType input, ScalarType output)
{
  return parameters.interpolation.kind == Interpolation::Kind::NearestNeighbor && input == output;
}

/** The type in which the operator reads the input. */
inline ScalarType
SampledType(const ResampleParameters & parameters, ScalarType input, ScalarType output)
{
  return CopiesBits(parameters, input, output) ? input
         : NeedsDouble(input, output)          ? ScalarTypeOf<double>
                                               : ScalarTypeOf<float>;
}

inline bool
NeedsCoefficients(const Interpolation & interpolation, const Volume & input)
{
  return interpolation.kind == Interpolation::Kind::BSpline && interpolation.splineOrder > 1 &&
         PixelCount(input.box.size) > 1;
}

/** What one launch reads and writes. */
struct GatherVolumes
{
  /** This is the box of the whole input, of which `sampled` holds a part in its SampledType. */
  Box    input;
  Volume sampled;
  Volume output;
};

/** Calls `visit` with the GatherOperator. */
template <typename TLocator, typename TVisit>
void
VisitGather(const ResampleParameters & parameters,
            const TLocator &           locator,
            const GatherVolumes &      volumes,
            const TVisit &             visit)
{
  using Kind = Interpolation::Kind;
  const Interpolation & how = parameters.interpolation;
  const PixelFormat &   pixel = volumes.sampled.pixel;
  const auto            with = [&](const auto & interpolate) {
    using Operator = GatherOperator<TLocator, std::decay_t<decltype(interpolate)>>;
    visit(Operator{ locator,
                    interpolate,
                    WindowOf(volumes.sampled, volumes.input.start),
                    ToPixelIndex<3>(volumes.input.size),
                    WriterOf<typename Operator::Real>(parameters, volumes.output),
                    parameters.extrapolates,
                    how.kind == Kind::NearestNeighbor && pixel.type != volumes.output.pixel.type,
                    how.kind == Kind::Gaussian || how.kind == Kind::LabelGaussian });
  };
  const bool holdsFloats = pixel.type == ScalarTypeOf<float>;
  if (CopiesBits(parameters, pixel.type, volumes.output.pixel.type))
  {
    return with(CopyInterpolator{ holdsFloats && !parameters.propagatesNaN });
  }
  if (how.kind == Kind::BSpline && how.splineOrder == 3 && holdsFloats && pixel.components == 1)
  {
    return with(CubicInterpolator{});
  }
  VisitReal(!holdsFloats, [&](auto zero) {
    using Real = decltype(zero);
    if (how.kind == Kind::NearestNeighbor || how.kind == Kind::Linear)
    {
      with(LinearInterpolator<Real>{});
    }
    else if (how.kind == Kind::LabelLinear)
    {
      with(LabelLinearInterpolator<Real>{ { parameters.transform.singlePrecision } });
    }
    else
    {
      with(WideInterpolatorOf<Real>(parameters));
    }
  });
}

inline TransformFieldOperator
TransformFieldOf(const Route & route, const std::vector<Volume> & fields, const Volume & output)
{
  return { route.Chain(fields),
           static_cast<float>(route.Unit()),
           output.data,
           output.pixel.components,
           output.pixel.type == ScalarTypeOf<double> };
}

/** Fills tables on the host, by the caller's `locate` if there is one. */
void
FillOnHost(const CoordinateTables & tables, const ResampleParameters & parameters, const Route & route);
} // namespace itk::CudaFeatures::detail

#endif
