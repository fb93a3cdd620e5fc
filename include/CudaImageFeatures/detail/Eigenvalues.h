// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Eigenvalues_h
#define CudaImageFeatures_detail_Eigenvalues_h

#include "CudaImageFeatures/detail/Arithmetic.h"
#include "CudaImageFeatures/detail/Exponents.h"

namespace itk::CudaFeatures::detail
{
/** The upper triangle, row by row, as in itk::SymmetricSecondRankTensor. */
template <unsigned int VDimension>
inline constexpr unsigned int TensorLength = VDimension *(VDimension + 1) / 2;

template <unsigned int VDimension, typename TReal = double>
using Tensor = Vec<TReal, TensorLength<VDimension>>;

/** Returns Wilkinson's shift, which takes `a` to the nearer eigenvalue of the matrix (a, e; e, b). */
template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
StepToNearerEigenvalue(TReal a, TReal b, TReal e)
{
  if (e == 0)
  {
    return 0;
  }
  const TReal p = (b - a) / (2 * e);
  const TReal r = std::hypot(p, TReal{ 1 });
  return -e / (p < 0 ? p - r : p + r);
}

template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE void
Diagonalize(TReal & a, TReal & b, TReal e)
{
  const TReal step = StepToNearerEigenvalue(a, b, e);
  a += step;
  b -= step;
}

// Accurate eigenvalues: a Householder reflection, then QL steps (Bowdler, Martin, Reinsch and Wilkinson, 1968).
// ITK's unsorted order is the one in which that method finds them, which is why the signs follow its conventions.

template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<TReal, 2>
                              Eigenvalues(const Tensor<2, TReal> & t)
{
  Vec<TReal, 2> d{ t[0], t[2] };
  Diagonalize(d[0], d[1], -t[1]);
  return d;
}

template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<TReal, 3>
                              Eigenvalues(const Tensor<3, TReal> & t)
{
  Vec<TReal, 3> d{ t[0], t[3], t[5] };
  Vec<TReal, 2> e{ -t[1], 0 };
  if (const TReal norm = std::hypot(t[2], t[4]); norm != 0)
  {
    e[1] = t[4] < 0 ? norm : -norm;
    const TReal x = t[2] / e[1];
    const TReal y = t[4] / e[1];
    d[0] = y * y * t[0] - 2 * x * y * t[1] + x * x * t[3];
    d[1] = x * x * t[0] + 2 * x * y * t[1] + y * y * t[3];
    e[0] = x * y * (t[0] - t[3]) + (y * y - x * x) * t[1];
  }

  constexpr int MostSteps = 30;
  const TReal   scale = std::fabs(d[0]) + std::fabs(e[0]);
  const auto    matters = [scale](TReal value) { return scale + std::fabs(value) != scale; };
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (int step = 0; step < MostSteps && matters(e[0]) && matters(e[1]); ++step)
  {
    // Two rotations chase the shift from the bottom of the matrix to the top.
    const TReal shifted = d[2] - d[0] - StepToNearerEigenvalue(d[0], d[1], e[0]);
    const TReal r1 = std::hypot(e[1], shifted);
    const TReal s1 = e[1] / r1;
    const TReal c1 = shifted / r1;
    const TReal q1 = (d[1] - d[2]) * s1 + 2 * c1 * e[1];
    const TReal bulge = s1 * e[0];
    const TReal lower = c1 * q1 - e[1];
    const TReal upper = c1 * e[0];
    d[2] += s1 * q1;
    d[1] -= s1 * q1;

    e[1] = std::hypot(bulge, lower);
    const TReal s0 = e[1] == 0 ? 0 : bulge / e[1];
    const TReal c0 = e[1] == 0 ? 1 : lower / e[1];
    const TReal q0 = (d[0] - d[1]) * s0 + 2 * c0 * upper;
    d[1] += s0 * q0;
    d[0] -= s0 * q0;
    e[0] = c0 * q0 - upper;
  }
  if (matters(e[0]))
  {
    Diagonalize(d[0], d[1], e[0]);
  }
  else
  {
    Diagonalize(d[1], d[2], e[1]);
  }
  return d;
}

/** Returns zero for a finite tensor, and otherwise NaN. The methods above alone could give it finite eigenvalues. */
template <typename TReal, unsigned int VLength>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
NaNUnlessFinite(const Vec<TReal, VLength> & tensor)
{
  return Dot(tensor, Vec<TReal, VLength>{});
}

/** A stable sort, by value or by magnitude. */
template <typename TReal, unsigned int VLength>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<TReal, VLength>
                              Ascending(Vec<TReal, VLength> values, bool byMagnitude)
{
  const auto order = [byMagnitude](TReal & a, TReal & b) {
    const bool  swap = byMagnitude ? std::fabs(b) < std::fabs(a) : b < a;
    const TReal first = swap ? b : a;
    b = swap ? a : b;
    a = first;
  };
  order(values[0], values[1]);
  if constexpr (VLength == 3)
  {
    order(values[1], values[2]);
    order(values[0], values[1]);
  }
  return values;
}

// Quick eigenvalues, ascending, from the characteristic polynomial with no branch. The tensor's largest element must be
// near 1. Each is then good to 1e-6, even where two coincide, as they do on the axis of every vessel. With
// VApproximate two such are only good to 5e-4.

template <bool VApproximate>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<float, 2>
                              QuickEigenvalues(const Tensor<2, float> & t)
{
  const float mean = 0.5F * (t[0] + t[2]);
  const float half = 0.5F * (t[0] - t[2]);
  const float radius = FastSqrt(half * half + t[1] * t[1]);
  return { mean - radius, mean + radius };
}

/** The sum of the squares of all nine elements. */
ITK_CUDA_FEATURES_HOST_DEVICE float
SquaredNorm(const Vec<float, 3> & diagonal, const Vec<float, 3> & off)
{
  return Dot(diagonal, diagonal) + 2 * Dot(off, off);
}

template <bool VApproximate>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<float, 3>
                              QuickEigenvalues(const Tensor<3, float> & t)
{
  const float         mean = (t[0] + t[3] + t[5]) * (1.0F / 3);
  const Vec<float, 3> diagonal{ t[0] - mean, t[3] - mean, t[5] - mean };
  const Vec<float, 3> off{ t[1], t[2], t[4] };
  const float         variance = SquaredNorm(diagonal, off) * (1.0F / 6);
  // The small term keeps a multiple of the identity from dividing by zero.
  const float inverse = FastInverseSqrt(variance + 1e-30F);
  const float spread = variance * inverse;
  // Shifted and scaled to a matrix B, the eigenvalues solve x^3 - 3x = determinant, which lies in [-2, 2].
  const float a = diagonal[0] * inverse;
  const float b = diagonal[1] * inverse;
  const float c = diagonal[2] * inverse;
  const float ab = off[0] * inverse;
  const float ac = off[1] * inverse;
  const float bc = off[2] * inverse;
  const float determinant = a * (b * c - bc * bc) - ab * (ab * c - bc * ac) + ac * (ab * bc - b * ac);

  // The root farthest from the other two lies in [sqrt(3), 2], where Newton's method is safe. The slope at the
  // first guess, which is good to 0.002, serves for both steps and gains a factor of 300 in each.
  const float target = std::fmin(std::fabs(determinant), 2.0F);
  float       root = 1.7320508F + target * (0.16F - 0.013F * target);
  const float inverseSlope = FastInverse(3 * root * root - 3);
  ITK_CUDA_FEATURES_UNROLL
  for (int step = 0; step < 2; ++step)
  {
    root -= (root * (root * root - 3) - target) * inverseSlope;
  }
  root = std::copysign(root, determinant);

  // The polynomial gives the gap between the other two as the square root of a difference, with half its digits.
  // This quadratic in B has the eigenvalues 0 and plus and minus half the gap, so its norm gives all of them.
  const float         square = -0.5F * root * FastInverse(root * root - 1);
  const float         linear = 1 + square * root;
  const float         constant = 0.5F * root + square * (root * root - 3);
  const Vec<float, 3> restDiagonal{ square * (a * a + ab * ab + ac * ac) + (linear * a + constant),
                                    square * (b * b + ab * ab + bc * bc) + (linear * b + constant),
                                    square * (c * c + ac * ac + bc * bc) + (linear * c + constant) };
  const Vec<float, 3> restOff{ square * (ac * bc - c * ab) + linear * ab,
                               square * (ab * bc - b * ac) + linear * ac,
                               square * (ab * ac - a * bc) + linear * bc };
  const float         halfGap = spread * FastSqrt(VApproximate ? std::fmax(3 - 0.75F * root * root, 0.0F)
                                                       : 0.5F * SquaredNorm(restDiagonal, restOff));
  const float         farthest = mean + spread * root;
  const float         middle = mean - 0.5F * spread * root;
  return root < 0 ? Vec<float, 3>{ farthest, middle - halfGap, middle + halfGap }
                  : Vec<float, 3>{ middle - halfGap, middle + halfGap, farthest };
}
} // namespace itk::CudaFeatures::detail

#endif
