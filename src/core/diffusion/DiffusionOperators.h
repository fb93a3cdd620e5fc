// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_DiffusionOperators_h
#define CudaImageFeatures_src_DiffusionOperators_h

#include "CudaImageFeatures/Diffusion.h"
#include "CudaImageFeatures/GradientVectorFlow.h"
#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Exponents.h"
#include "core/stencil/Direct.h"

#include <limits>

namespace itk::CudaFeatures::detail
{
/** The parameters of one iteration of anisotropic diffusion, in a form that a kernel can take. */
struct DiffusionStep
{
  explicit DiffusionStep(const AnisotropicDiffusionParameters & parameters)
    : spacing(parameters.grid.spacing)
    , timeStep(parameters.timeStep)
    , conductance(parameters.conductance)
    , physical(parameters.physical)
  {
    spacing[2] = parameters.grid.dimension == 2 ? spacing[1] : spacing[2];
    const double least = Min(spacing[0], Min(spacing[1], spacing[2]));
    for (unsigned int axis = 0; physical && axis < 3; ++axis)
    {
      fluxWeights[axis] = least / spacing[axis];
    }
  }

  Vec<double, 3> spacing;
  Vec<double, 3> fluxWeights{ 1, 1, 1 };
  double         timeStep;
  double         conductance;
  bool           physical;
};

/** What an iteration makes of its parameters and the image's average gradient. Gradients are in a unit that keeps their
 * squares within a float. */
template <typename TReal>
struct Conductance
{
  /** This is the unit over the spacing, for each axis. */
  Vec<TReal, 3> weights;
  /** The net flux along each axis adds this much to the rate of change. */
  Vec<TReal, 3> fluxWeights;
  /** The conductance is 2^(rate x squared gradient). */
  TReal rate;
  /** The time step over the unit. */
  TReal step;
  /** Keeps a squared gradient away from zero. */
  TReal regularizer;

  ITK_CUDA_FEATURES_HOST_DEVICE static Conductance
  For(const DiffusionStep & given, double averageSquaredGradient)
  {
    const auto exponentOfRoot = [](double square) {
      return square > 0 && std::isfinite(square) ? std::ilogb(square) / 2 : 0;
    };
    // An infinite average would turn the conductance off everywhere.
    const double unknown = given.physical ? 0 * averageSquaredGradient : 0;
    const double squaredScale = 2 * given.conductance * given.conductance * averageSquaredGradient + unknown;
    double       unit = 1;
    double       regularizer = 1e-12;
    if (given.physical)
    {
      constexpr int Most = RealFormat<TReal>::Bias - 30;
      unit = std::ldexp(1.0, Clamp(-exponentOfRoot(averageSquaredGradient), -Most, +Most));
      regularizer *= averageSquaredGradient > 0 ? averageSquaredGradient * unit * unit : 1;
    }
    else
    {
      constexpr double ITKsRegularizer = 1e-10;
      constexpr int    SafeExponent = 40;
      const int        exponent = exponentOfRoot(squaredScale);
      // Within these bounds the regularizer stays a normal float.
      unit = std::ldexp(1.0, Clamp(Clamp(exponent, -SafeExponent, SafeExponent) - exponent, -44, 70));
      regularizer = ITKsRegularizer * unit * unit;
    }
    // As in ITK, a scale of 0 stops the diffusion.
    const bool moves = squaredScale != 0;
    return { Cast<TReal>(Vec<double, 3>{ unit / given.spacing[0], unit / given.spacing[1], unit / given.spacing[2] }),
             Cast<TReal>(given.fluxWeights),
             static_cast<TReal>(moves ? -Log2OfE / (squaredScale * unit * unit) : -1),
             static_cast<TReal>(moves ? given.timeStep / unit : 0),
             static_cast<TReal>(regularizer) };
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TReal
  At(TReal squaredGradient) const
  {
    return FastExp2(rate * squaredGradient);
  }
};

/** The gradient half way between two pixels. */
template <typename TReal>
struct Face
{
  TReal across;
  TReal squaredLength;
};

/** The face after the pixel that is `before` steps along `axis`. Both its pixels spell it alike, so that the compiler
 * computes it once for a thread that has both. */
template <unsigned int VDimension, typename TReal, typename TNeighborhood>
ITK_CUDA_FEATURES_HOST_DEVICE Face<TReal>
FaceAfter(const TNeighborhood & at, const Vec<TReal, 3> & weights, unsigned int axis, int before, int component = 0)
{
  const TReal across = weights[axis] * (at.Along(axis, before + 1, component) - at.Along(axis, before, component));
  TReal       squaredLength = across * across;
  ITK_CUDA_FEATURES_UNROLL
  for (unsigned int other = 0; other < VDimension; ++other)
  {
    if (other != axis)
    {
      const auto central = [&](int step) {
        return Diagonal(at, axis, step, other, 1, component) - Diagonal(at, axis, step, other, -1, component);
      };
      const TReal along = (TReal{ 0.25 } * weights[other]) * (central(before) + central(before + 1));
      squaredLength = std::fma(along, along, squaredLength);
    }
  }
  return { across, squaredLength };
}

template <typename TReal, unsigned int VDimension>
struct GradientDiffusionOperator : StencilOperator<TReal, TReal, VDimension>
{
  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(const TNeighborhood & at) const
  {
    TReal change = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      const auto flux = [&](int before) {
        const Face<TReal> face = FaceAfter<VDimension>(at, conductance.weights, axis, before);
        return RoundedProduct(face.across, conductance.At(face.squaredLength));
      };
      change = std::fma(conductance.fluxWeights[axis], flux(0) - flux(-1), change);
    }
    return std::fma(conductance.step, change, at(0, 0));
  }

  Conductance<TReal> conductance;
};

template <typename TReal, unsigned int VDimension>
struct CurvatureDiffusionOperator : StencilOperator<TReal, TReal, VDimension>
{
  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(const TNeighborhood & at) const
  {
    Vec<TReal, VDimension> backward{};
    Vec<TReal, VDimension> forward{};
    TReal                  speed = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      const auto flux = [&](int before, TReal & across) {
        const Face<TReal> face = FaceAfter<VDimension>(at, conductance.weights, axis, before);
        across = face.across;
        return RoundedProduct(face.across * FastInverseSqrt(face.squaredLength + conductance.regularizer),
                              conductance.At(face.squaredLength));
      };
      speed = std::fma(conductance.fluxWeights[axis], flux(0, forward[axis]) - flux(-1, backward[axis]), speed);
    }
    // The gradient's length, from the neighbours that the level sets move towards.
    const auto upwindLength = [&](TReal scale) {
      const TReal sign = speed > 0 ? scale : -scale;
      TReal       squaredLength = 0;
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        const TReal behind = std::fmin(sign * backward[axis], TReal{});
        const TReal ahead = std::fmax(sign * forward[axis], TReal{});
        squaredLength = std::fma(behind, behind, std::fma(ahead, ahead, squaredLength));
      }
      return FastSqrt(squaredLength);
    };
    TReal length = upwindLength(1);
    if (std::is_same_v<TReal, float> && std::isinf(length))
    {
      // The squares have overflowed, as they do beside a no-data value.
      length = upwindLength(0x1p-70F);
      speed *= 0x1p70F;
    }
    return std::fma(conductance.step * speed, length, at(0, 0));
  }

  Conductance<TReal> conductance;
};

/** All components share the conductance. A direct operator, since their number is not known. */
template <typename TReal>
struct VectorDiffusionOperator
{
  using InputType = TReal;
  using OutputType = TReal;

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return { 1, 1, 1 };
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const DirectNeighborhood<TReal> & at, TReal * output) const
  {
    // The faces come backward and forward, along each axis in turn.
    Vec<TReal, 6> faces{};
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int c = 0; c < at.components; ++c)
    {
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < 6; ++i)
      {
        faces[i] += FaceAfter<3>(at, conductance.weights, i / 2, i % 2 - 1, c).squaredLength;
      }
    }
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < 6; ++i)
    {
      faces[i] = conductance.At(faces[i]) * (conductance.weights[i / 2] * conductance.fluxWeights[i / 2]);
    }
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int c = 0; c < at.components; ++c)
    {
      const TReal center = at.Component(c, 0, 0);
      TReal       change = 0;
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < 6; ++i)
      {
        change = std::fma(faces[i], at.Along(i / 2, i % 2 * 2 - 1, c) - center, change);
      }
      output[c] = std::fma(conductance.step, change, center);
    }
  }

  Conductance<TReal> conductance;
};

template <typename TReal, unsigned int VDimension>
struct CurvatureFlowOperator : StencilOperator<TReal, TReal, VDimension>
{
  explicit CurvatureFlowOperator(const CurvatureFlowParameters & parameters)
    : step(static_cast<TReal>(parameters.timeStep))
    , leastSlope(parameters.physical ? std::numeric_limits<TReal>::min() : static_cast<TReal>(std::sqrt(1e-9)))
  {
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      weights[axis] = static_cast<TReal>(1 / parameters.grid.spacing[axis]);
      lostSlope = parameters.physical ? Max(lostSlope, std::numeric_limits<TReal>::epsilon() * weights[axis]) : 0;
    }
  }

  /** The differences are rounded as ITK rounds them. */
  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(const TNeighborhood & at) const
  {
    const TReal            flat = std::fmax(leastSlope, lostSlope * std::fabs(at(0, 0)));
    Vec<TReal, VDimension> slope{};
    Vec<TReal, VDimension> second{};
    TReal                  steepest = flat;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      slope[axis] = (TReal{ 0.5 } * weights[axis]) * (at.Along(axis, 1) - at.Along(axis, -1));
      second[axis] = (weights[axis] * weights[axis]) * (at.Along(axis, 1) - 2 * at(0, 0) + at.Along(axis, -1));
      steepest = std::fmax(steepest, std::fabs(slope[axis]));
    }
    // Only the gradient's direction counts, and its square could overflow.
    const TReal scale = FastInverse(steepest);
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      slope[axis] *= scale;
    }
    TReal change = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int pair = 0; pair < VDimension * (VDimension - 1) / 2; ++pair)
    {
      const unsigned int i = pair / 2;
      const unsigned int j = Min(pair + 1, VDimension - 1);
      const TReal        mixed =
        Diagonal(at, i, -1, j, -1) - Diagonal(at, i, -1, j, 1) - Diagonal(at, i, 1, j, -1) + Diagonal(at, i, 1, j, 1);
      change += second[j] * (slope[i] * slope[i]) + second[i] * (slope[j] * slope[j]) -
                (TReal{ 0.5 } * weights[i] * weights[j]) * mixed * (slope[i] * slope[j]);
    }
    const TReal squaredLength = Dot(slope, slope);
    return squaredLength < (flat * scale) * (flat * scale)
             ? at(0, 0)
             : std::fma(step, change * FastInverse(squaredLength), at(0, 0));
  }

  Vec<TReal, VDimension> weights{};
  TReal                  step;
  /** A gradient has no direction if it is shorter than leastSlope, or than lostSlope times the pixel. */
  TReal leastSlope;
  TReal lostSlope = 0;
};

/** A direct operator on the flow so far and, as its second image, the input. */
template <typename TReal>
struct VectorFlowOperator
{
  using InputType = TReal;
  using OutputType = TReal;

  explicit VectorFlowOperator(const GradientVectorFlowParameters & parameters)
    : rootOfStep(static_cast<TReal>(std::sqrt(parameters.TimeStep())))
    , limitsStep(parameters.limitsStep)
  {
    for (unsigned int axis = 0; axis < parameters.dimension; ++axis)
    {
      diffusion[axis] =
        static_cast<TReal>(parameters.noiseLevel * parameters.TimeStep() * parameters.axisWeights[axis]);
      ofNeighbors += 2 * diffusion[axis];
    }
  }

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return { 1, 1, 1 };
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const DirectNeighborhood<TReal> & at, TReal * output) const
  {
    const TReal * target = at.Pixel(0, 0, 0, 1);
    TReal         pull = 0;
    for (int c = 0; c < at.components; ++c)
    {
      pull += (rootOfStep * target[c]) * (rootOfStep * target[c]);
    }
    // The longest step that leaves the result a weighted mean of the target and the neighbours.
    const bool  isLimited = limitsStep && pull + ofNeighbors > 1;
    const TReal share = isLimited ? FastInverse(pull + ofNeighbors) : 1;
    pull = isLimited ? 1 - share * ofNeighbors : pull;
    for (int c = 0; c < at.components; ++c)
    {
      const TReal center = at.Component(c, 0, 0);
      TReal       spread = 0;
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        spread += diffusion[axis] * ((at.Along(axis, -1, c) - center) + (at.Along(axis, 1, c) - center));
      }
      output[c] = center + (pull * (target[c] - center) + share * spread);
    }
  }

  TReal         rootOfStep;
  Vec<TReal, 3> diffusion{};
  /** The weight of all the neighbours together. */
  TReal ofNeighbors = 0;
  bool  limitsStep;
};
} // namespace itk::CudaFeatures::detail

#endif
