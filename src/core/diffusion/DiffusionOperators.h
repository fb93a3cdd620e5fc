// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_DiffusionOperators_h
#define CudaImageFeatures_src_DiffusionOperators_h

#include "CudaImageFeatures/Diffusion.h"
#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Arithmetic.h"
#include "core/stencil/Direct.h"

namespace itk::CudaFeatures::detail
{
/** What an iteration of anisotropic diffusion makes of its parameters. Gradients are in a unit that keeps their
 * squares within a float, which is 1 for all but extreme intensities. */
template <typename TReal>
struct Conductance
{
  /** For each axis: the unit over the spacing. */
  Vec<TReal, 3> weights;
  /** The conductance is 2^(rate x squared gradient). */
  TReal rate;
  /** The time step over the unit. */
  TReal step;
  /** Keeps a squared gradient away from zero. */
  TReal regularizer;

  ITK_CUDA_FEATURES_HOST_DEVICE static Conductance
  For(const Vec<double, 3> & spacing, double timeStep, double conductance, double averageSquaredGradient)
  {
    constexpr double ITKsRegularizer = 1e-10;
    constexpr int    SafeExponent = 40;
    const double     squaredScale = 2 * conductance * conductance * averageSquaredGradient;
    const int        exponent = squaredScale > 0 && std::isfinite(squaredScale) ? std::ilogb(squaredScale) / 2 : 0;
    // Within these bounds the regularizer stays a normal float.
    const double unit = std::ldexp(1.0, Clamp(Clamp(exponent, -SafeExponent, SafeExponent) - exponent, -44, 70));
    // As in ITK, a scale of 0 stops the diffusion.
    const bool moves = squaredScale != 0;
    return { Cast<TReal>(Vec<double, 3>{ unit / spacing[0], unit / spacing[1], unit / spacing[2] }),
             static_cast<TReal>(moves ? -Log2OfE / (squaredScale * unit * unit) : -1),
             static_cast<TReal>(moves ? timeStep / unit : 0),
             static_cast<TReal>(ITKsRegularizer * unit * unit) };
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TReal
  At(TReal squaredGradient) const
  {
    return FastExp2(rate * squaredGradient);
  }
};

/** A component of the pixel that is `a` steps along axis `i` and `b` along another, `j`. */
template <typename TNeighborhood>
ITK_CUDA_FEATURES_HOST_DEVICE auto
Diagonal(const TNeighborhood & at, unsigned int i, int a, unsigned int j, int b, int component = 0)
{
  const auto step = [&](unsigned int axis) { return axis == i ? a : axis == j ? b : 0; };
  return at.Component(component, step(0), step(1), step(2));
}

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
      change += flux(0) - flux(-1);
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
      speed += flux(0, forward[axis]) - flux(-1, backward[axis]);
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
    // Backward and forward along each axis in turn.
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
      faces[i] = conductance.At(faces[i]) * conductance.weights[i / 2];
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
  {
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      weights[axis] = static_cast<TReal>(1 / parameters.grid.spacing[axis]);
    }
  }

  /** The differences are rounded as ITK rounds them. */
  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(const TNeighborhood & at) const
  {
    constexpr auto         Flat = static_cast<TReal>(1e-9);
    Vec<TReal, VDimension> slope{};
    Vec<TReal, VDimension> second{};
    TReal                  steepest = Flat;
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
    return squaredLength * steepest * steepest < Flat ? at(0, 0)
                                                      : std::fma(step, change * FastInverse(squaredLength), at(0, 0));
  }

  Vec<TReal, VDimension> weights{};
  TReal                  step;
};

// Deep windows share more faces between planes. The curvature's would need too many registers.
template <typename TReal, unsigned int VDimension>
inline constexpr int WindowDepth<Deferred<GradientDiffusionOperator<TReal, VDimension>>> = 8;
template <typename TReal, unsigned int VDimension>
inline constexpr int WindowDepth<Deferred<CurvatureDiffusionOperator<TReal, VDimension>>> = 2;
template <typename TReal, unsigned int VDimension>
inline constexpr int WindowDepth<CurvatureFlowOperator<TReal, VDimension>> = 8;

/** A direct operator on the flow so far and, as its second image, the input. */
template <typename TReal>
struct VectorFlowOperator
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
    const TReal * target = at.Pixel(0, 0, 0, 1);
    TReal         pull = 0;
    for (int c = 0; c < at.components; ++c)
    {
      pull += timeStep * target[c] * target[c];
    }
    for (int c = 0; c < at.components; ++c)
    {
      const TReal center = at.Component(c, 0, 0);
      TReal       laplacian = 0;
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        laplacian += (at.Along(axis, -1, c) - center) + (at.Along(axis, 1, c) - center);
      }
      output[c] = center + (pull * (target[c] - center) + diffusion * laplacian);
    }
  }

  TReal timeStep;
  TReal diffusion;
};
} // namespace itk::CudaFeatures::detail

#endif
