// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/Sections.h"

#include "core/gaussian/Deriche.h"

#include <algorithm>

namespace itk::CudaFeatures::detail
{
namespace
{
using Wide = long double;
using Block = Matrix<Wide, 2>;

/** Below this the poles are too small to matter, and their powers would underflow. */
constexpr double LeastSigma = 0.02;

Block
Square(const Block & m)
{
  const Wide trace = m[0][0] + m[1][1];
  const Wide cross = m[0][1] * m[1][0];
  return { { { m[0][0] * m[0][0] + cross, m[0][1] * trace }, { m[1][0] * trace, m[1][1] * m[1][1] + cross } } };
}

/** Gaussian elimination, with each row scaled first, since at small sigma they differ by many powers of ten. */
Vec<Wide, 4>
Solve(Matrix<Wide, 4> a, Vec<Wide, 4> b)
{
  const auto addRow = [&](unsigned int to, unsigned int from, Wide keep, Wide factor) {
    for (unsigned int k = 0; k < 4; ++k)
    {
      a[to][k] = keep * a[to][k] + factor * a[from][k];
    }
    b[to] = keep * b[to] + factor * b[from];
  };
  for (unsigned int row = 0; row < 4; ++row)
  {
    addRow(row, row, 0, 1 / std::sqrt(Dot(a[row], a[row])));
  }
  for (unsigned int column = 0; column < 4; ++column)
  {
    unsigned int pivot = column;
    for (unsigned int row = column; row < 4; ++row)
    {
      pivot = std::fabs(a[row][column]) > std::fabs(a[pivot][column]) ? row : pivot;
    }
    std::swap(a[column], a[pivot]);
    std::swap(b[column], b[pivot]);
    addRow(column, column, 0, 1 / a[column][column]);
    for (unsigned int row = 0; row < 4; ++row)
    {
      if (row != column)
      {
        addRow(row, column, 1, -a[row][column]);
      }
    }
  }
  return b;
}

/** The weights that make the sections' impulse response start as ITK's does. With the same poles, all of it agrees. */
Vec<Wide, 4>
MatchResponse(const Vec<Block, 2> & blocks, const Vec<double, 4> & numerator, const Vec<double, 4> & feedback)
{
  Vec<Wide, 4>         response{};
  Matrix<Wide, 4>      states{};
  Vec<Vec<Wide, 2>, 2> state{ { { 1, 0 }, { 1, 0 } } };
  for (unsigned int n = 0; n < 4; ++n)
  {
    response[n] = numerator[n];
    for (unsigned int k = 1; k <= n; ++k)
    {
      response[n] -= feedback[k - 1] * response[n - k];
    }
    states[n] = { state[0][0], state[0][1], state[1][0], state[1][1] };
    state = { Multiply(blocks[0], state[0]), Multiply(blocks[1], state[1]) };
  }
  return Solve(states, response);
}

/** Guards against a recursion that was not made by DericheRecursion. */
void
CheckPoles(const Vec<Block, 2> & blocks, const Recursion & recursion)
{
  const auto trace = [&](unsigned int i) { return blocks[i][0][0] + blocks[i][1][1]; };
  const auto determinant = [&](unsigned int i) {
    return blocks[i][0][0] * blocks[i][1][1] - blocks[i][0][1] * blocks[i][1][0];
  };
  const Vec<Wide, 4> expected{ -trace(0) - trace(1),
                               determinant(0) + determinant(1) + trace(0) * trace(1),
                               -trace(0) * determinant(1) - trace(1) * determinant(0),
                               determinant(0) * determinant(1) };
  for (unsigned int k = 0; k < 4; ++k)
  {
    if (!(std::fabs(expected[k] - recursion.feedback[k]) < 1e-12))
    {
      throw Error("The recursion's feedback is not that of Deriche's Gaussian at this sigma.");
    }
  }
}
} // namespace

template <bool VExact>
Sections<VExact>
Factor(const Recursion & recursion)
{
  using Real = typename Sections<VExact>::Real;
  const Wide       sigma = std::max(recursion.sigmaInPixels, LeastSigma);
  Sections<VExact> sections{};
  Vec<Block, 2>    blocks{};
  for (unsigned int i = 0; i < 2; ++i)
  {
    const Wide radius = std::exp(Decay[i] / sigma);
    const Wide real = radius * std::cos(Frequency[i] / sigma);
    const Wide imaginary = radius * std::sin(Frequency[i] / sigma);
    blocks[i] = VExact ? Block{ { { 2 * real, -radius * radius }, { 1, 0 } } }
                       : Block{ { { real, -imaginary }, { imaginary, real } } };
  }
  CheckPoles(blocks, recursion);
  // What is left of the causal numerator without the sample's own weight.
  const Vec<double, 4> & n = recursion.causal;
  const Vec<double, 4> & d = recursion.feedback;
  sections.direct = static_cast<Real>(n[0]);
  sections.causal =
    Cast<Real>(MatchResponse(blocks, { n[1] - n[0] * d[0], n[2] - n[0] * d[1], n[3] - n[0] * d[2], -n[0] * d[3] }, d));
  sections.anticausal = Cast<Real>(MatchResponse(blocks, recursion.anticausal, recursion.feedback));

  for (unsigned int i = 0; i < 2; ++i)
  {
    // From here on the matrix is the rounded one that Step uses, so that jumps and steps agree.
    Block      m{ Cast<Wide>(Cast<Real>(blocks[i][0])), Cast<Wide>(Cast<Real>(blocks[i][1])) };
    const Wide determinant = (1 - m[0][0]) * (1 - m[1][1]) - m[0][1] * m[1][0];
    sections.feedback[2 * i] = static_cast<Real>(m[0][0]);
    sections.feedback[2 * i + 1] = static_cast<Real>(m[0][1]);
    sections.steady[2 * i] = static_cast<Real>((1 - m[1][1]) / determinant);
    sections.steady[2 * i + 1] = static_cast<Real>(m[1][0] / determinant);
    for (int length = 1; length < SegmentLength; length *= 2)
    {
      m = Square(m);
    }
    for (auto & jump : sections.jumps.values)
    {
      jump[i] = { Cast<Real>(m[0]), Cast<Real>(m[1]) };
      m = Square(m);
    }
  }
  return sections;
}

template CudaImageFeatures_EXPORT Sections<true>
                                  Factor<true>(const Recursion &);
template CudaImageFeatures_EXPORT Sections<false>
                                  Factor<false>(const Recursion &);
} // namespace itk::CudaFeatures::detail
