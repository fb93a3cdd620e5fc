// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Eigenvalues_h
#define CudaImageFeatures_detail_Eigenvalues_h

#include "CudaImageFeatures/detail/Arithmetic.h"

namespace itk::CudaFeatures::detail
{
/** The upper triangle, row by row, as in itk::SymmetricSecondRankTensor. */
template <unsigned int VDimension>
inline constexpr unsigned int TensorLength = VDimension *(VDimension + 1) / 2;

template <unsigned int VDimension>
using Tensor = Vec<double, TensorLength<VDimension>>;

/** What takes `a` to the nearer eigenvalue of the matrix (a, e; e, b). Wilkinson's shift. */
ITK_CUDA_FEATURES_HOST_DEVICE double
StepToNearerEigenvalue(double a, double b, double e)
{
  if (e == 0)
  {
    return 0;
  }
  const double p = (b - a) / (2 * e);
  const double r = std::hypot(p, 1.0);
  return -e / (p < 0 ? p - r : p + r);
}

ITK_CUDA_FEATURES_HOST_DEVICE void
Diagonalize(double & a, double & b, double e)
{
  const double step = StepToNearerEigenvalue(a, b, e);
  a += step;
  b -= step;
}

// Accurate eigenvalues: a Householder reflection, then QL steps (Bowdler, Martin, Reinsch and Wilkinson, 1968).
// ITK's unsorted order is the one in which that method finds them, which is why the signs follow its conventions.

ITK_CUDA_FEATURES_HOST_DEVICE Vec<double, 2>
                              Eigenvalues(const Tensor<2> & t)
{
  Vec<double, 2> d{ t[0], t[2] };
  Diagonalize(d[0], d[1], -t[1]);
  return d;
}

ITK_CUDA_FEATURES_HOST_DEVICE Vec<double, 3>
                              Eigenvalues(const Tensor<3> & t)
{
  Vec<double, 3> d{ t[0], t[3], t[5] };
  Vec<double, 2> e{ -t[1], 0 };
  if (const double norm = std::hypot(t[2], t[4]); norm != 0)
  {
    e[1] = t[4] < 0 ? norm : -norm;
    const double x = t[2] / e[1];
    const double y = t[4] / e[1];
    d[0] = y * y * t[0] - 2 * x * y * t[1] + x * x * t[3];
    d[1] = x * x * t[0] + 2 * x * y * t[1] + y * y * t[3];
    e[0] = x * y * (t[0] - t[3]) + (y * y - x * x) * t[1];
  }

  constexpr int MostSteps = 30;
  const double  scale = std::fabs(d[0]) + std::fabs(e[0]);
  const auto    matters = [scale](double value) { return scale + std::fabs(value) != scale; };
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (int step = 0; step < MostSteps && matters(e[0]) && matters(e[1]); ++step)
  {
    // Two rotations chase the shift from the bottom of the matrix to the top.
    const double shifted = d[2] - d[0] - StepToNearerEigenvalue(d[0], d[1], e[0]);
    const double r1 = std::hypot(e[1], shifted);
    const double s1 = e[1] / r1;
    const double c1 = shifted / r1;
    const double q1 = (d[1] - d[2]) * s1 + 2 * c1 * e[1];
    const double bulge = s1 * e[0];
    const double lower = c1 * q1 - e[1];
    const double upper = c1 * e[0];
    d[2] += s1 * q1;
    d[1] -= s1 * q1;

    e[1] = std::hypot(bulge, lower);
    const double s0 = e[1] == 0 ? 0 : bulge / e[1];
    const double c0 = e[1] == 0 ? 1 : lower / e[1];
    const double q0 = (d[0] - d[1]) * s0 + 2 * c0 * upper;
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

/** A stable sort, by value or by magnitude. */
template <unsigned int VLength>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<double, VLength>
                              Ascending(Vec<double, VLength> values, bool byMagnitude)
{
  const auto order = [byMagnitude](double & a, double & b) {
    const bool   swap = byMagnitude ? std::fabs(b) < std::fabs(a) : b < a;
    const double first = swap ? b : a;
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

// Quick eigenvalues, ascending, from the characteristic polynomial with no branch. Two that nearly coincide are
// only good to 1e-8 of the largest, which is ample for the measures.

ITK_CUDA_FEATURES_HOST_DEVICE Vec<double, 2>
                              QuickEigenvalues(const Tensor<2> & t)
{
  const double mean = 0.5 * (t[0] + t[2]);
  const double half = 0.5 * (t[0] - t[2]);
  const double radius = std::sqrt(half * half + t[1] * t[1]);
  return { mean - radius, mean + radius };
}

ITK_CUDA_FEATURES_HOST_DEVICE Vec<double, 3>
                              QuickEigenvalues(const Tensor<3> & t)
{
  const double         mean = (t[0] + t[3] + t[5]) * (1.0 / 3);
  const Vec<double, 3> diagonal{ t[0] - mean, t[3] - mean, t[5] - mean };
  const Vec<double, 3> off{ t[1], t[2], t[4] };
  const double         variance = (Dot(diagonal, diagonal) + 2 * Dot(off, off)) * (1.0 / 6);
  const double         inverse = variance > 0 ? InverseSqrt(variance) : 0;
  const double         spread = variance * inverse;
  // Shifted and scaled, the eigenvalues solve x^3 - 3x = determinant, which lies in [-2, 2].
  const double a = diagonal[0] * inverse;
  const double b = diagonal[1] * inverse;
  const double c = diagonal[2] * inverse;
  const double ab = off[0] * inverse;
  const double ac = off[1] * inverse;
  const double bc = off[2] * inverse;
  const double determinant = a * (b * c - bc * bc) - ab * (ab * c - bc * ac) + ac * (ab * bc - b * ac);

  // The root farthest from the other two lies in [sqrt(3), 2], where Newton's method is safe. The slope at the
  // first guess, which is good to 0.002, serves for every step and gains a factor of 300 in each.
  const double target = std::fabs(determinant);
  double       farthest = 1.7320508 + target * (0.16 - 0.013 * target);
  const double inverseSlope = 1.0F / static_cast<float>(3 * farthest * farthest - 3);
  ITK_CUDA_FEATURES_UNROLL
  for (int step = 0; step < 5; ++step)
  {
    farthest -= (farthest * (farthest * farthest - 3) - target) * inverseSlope;
  }
  const double gap = spread * std::sqrt(Max(3 - 0.75 * farthest * farthest, 0.0));
  const double distance = spread * farthest;
  return determinant < 0 ? Vec<double, 3>{ mean - distance, mean + 0.5 * distance - gap, mean + 0.5 * distance + gap }
                         : Vec<double, 3>{ mean - 0.5 * distance - gap, mean - 0.5 * distance + gap, mean + distance };
}
} // namespace itk::CudaFeatures::detail

#endif
