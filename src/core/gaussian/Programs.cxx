// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/RecursiveGaussian.h"
#include "CudaImageFeatures/detail/Validation.h"
#include "core/gaussian/Deriche.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace itk::CudaFeatures
{
namespace
{
using Combination = GaussianProgram::Combination;
using AxisRecursions = Vec<Recursion, 3>;

constexpr const char * SigmaIsNotPositive = "Sigma must be greater than zero, and finite.";

Recursion
MakeRecursion(const Grid & grid, unsigned int axis, double sigma, int order, bool normalize)
{
  detail::ValidateAxis(axis, grid.dimension);
  detail::ValidateSpacing(grid.spacing[axis], axis);
  if (!(sigma > 0) || std::isinf(sigma))
  {
    throw Error(SigmaIsNotPositive);
  }
  detail::ValidateRecursiveSigma(sigma, grid.spacing[axis], axis);
  if (order < 0 || order > 2)
  {
    throw Error("The order of a recursive Gaussian must be 0, 1 or 2.");
  }
  const double sign = order == 1 && grid.spacing[axis] < 0 ? -1 : 1;
  return detail::DericheRecursion(
    sigma / std::abs(grid.spacing[axis]), order, sign * (normalize ? std::pow(sigma, order) : 1));
}

GaussianProgram
EmptyProgram(const Grid & grid, bool differentiates)
{
  detail::ValidateDimension(grid.dimension);
  GaussianProgram program;
  program.dimension = grid.dimension;
  program.differentiates = differentiates;
  return program;
}

/** Runs from the last axis to x. Results that start with the same recursions share those passes. */
void
AddSharedPasses(GaussianProgram & program, const std::vector<AxisRecursions> & results)
{
  std::vector<int> sources(results.size(), 0);
  for (unsigned int axis = program.dimension; axis-- > 0;)
  {
    std::vector<GaussianProgram::Field> fields;
    for (std::size_t i = 0; i < results.size(); ++i)
    {
      const GaussianProgram::Field field{ sources[i], results[i][axis] };
      const auto                   same = [&](const auto & other) {
        return axis > 0 && other.source == field.source && other.recursion == field.recursion;
      };
      sources[i] = static_cast<int>(std::find_if(fields.begin(), fields.end(), same) - fields.begin());
      if (sources[i] == static_cast<int>(fields.size()))
      {
        fields.push_back(field);
      }
    }
    program.passes.push_back({ axis, fields });
  }
}

/** One result for each axis: a derivative along it, and smoothing along the others.
 * As in ITK, the derivative takes the last sigma and the smoothing the others in order, whatever their axes. */
GaussianProgram
AxisDerivatives(const Grid & grid, const Vec<double, 3> & sigma, int order, bool normalize, Combination combination)
{
  GaussianProgram             program = EmptyProgram(grid, true);
  std::vector<AxisRecursions> results(grid.dimension);
  for (unsigned int derived = 0; derived < grid.dimension; ++derived)
  {
    for (unsigned int axis = 0; axis < grid.dimension; ++axis)
    {
      results[derived][axis] = axis == derived
                                 ? MakeRecursion(grid, axis, sigma[grid.dimension - 1], order, normalize)
                                 : MakeRecursion(grid, axis, sigma[axis < derived ? axis : axis - 1], 0, normalize);
    }
    program.weights[derived] = std::pow(grid.spacing[derived], -order);
  }
  AddSharedPasses(program, results);
  program.combination = combination;
  return program;
}
} // namespace

void
detail::ValidateRecursiveSigma(double sigma, double spacing, unsigned int axis)
{
  if (sigma > MaximumRecursiveSigma * std::abs(spacing))
  {
    std::ostringstream message;
    message << "Sigma is " << sigma / std::abs(spacing) << " pixels along axis " << axis
            << ", but a recursive Gaussian is stable for at most " << MaximumRecursiveSigma << '.';
    throw Error(message.str());
  }
}

void
detail::ValidateLinesForITK(const GaussianProgram & program, const Grid & grid, const Extent & size)
{
  constexpr std::int64_t ShortestLine = 4;
  constexpr double       LeastSpacing = 1e-8;
  for (const auto & pass : program.passes)
  {
    if (std::abs(grid.spacing[pass.axis]) < LeastSpacing)
    {
      throw Error("The spacing along axis " + std::to_string(pass.axis) + " is suspiciously small: under 1e-8.");
    }
    if (size[pass.axis] < ShortestLine)
    {
      throw Error("The number of pixels along direction " + std::to_string(pass.axis) +
                  " is less than 4, the least that a recursive Gaussian can filter.");
    }
  }
}

GaussianProgram
detail::SmoothingAlongSomeAxes(const Grid & grid, const Vec<double, 3> & sigma)
{
  GaussianProgram program = EmptyProgram(grid, false);
  // ITK's order, which keeps its roundings: the last axis, then the others from x on.
  for (unsigned int i = 0; i < grid.dimension; ++i)
  {
    if (const unsigned int axis = (i + grid.dimension - 1) % grid.dimension; sigma[axis] != 0)
    {
      program.passes.push_back({ axis, { { 0, MakeRecursion(grid, axis, sigma[axis], 0, false) } } });
    }
  }
  return program;
}

GaussianProgram
RecursiveGaussian(const Grid & grid, double sigma, unsigned int axis, int order, bool normalize)
{
  GaussianProgram program = EmptyProgram(grid, order > 0);
  program.passes = { { axis, { { 0, MakeRecursion(grid, axis, sigma, order, normalize) } } } };
  return program;
}

GaussianProgram
SmoothingRecursiveGaussian(const Grid & grid, const Vec<double, 3> & sigma)
{
  GaussianProgram program = detail::SmoothingAlongSomeAxes(grid, sigma);
  if (program.passes.size() < grid.dimension)
  {
    throw Error(SigmaIsNotPositive);
  }
  return program;
}

GaussianProgram
GradientRecursiveGaussian(const Grid & grid, const Vec<double, 3> & sigma, bool normalize)
{
  GaussianProgram program = AxisDerivatives(grid, sigma, 1, normalize, Combination::Vector);
  program.rotation = grid.direction;
  return program;
}

GaussianProgram
GradientMagnitudeRecursiveGaussian(const Grid & grid, double sigma, bool normalize)
{
  return AxisDerivatives(grid, Vec<double, 3>::Filled(sigma), 1, normalize, Combination::Norm);
}

GaussianProgram
LaplacianRecursiveGaussian(const Grid & grid, double sigma, bool normalize)
{
  return AxisDerivatives(grid, Vec<double, 3>::Filled(sigma), 2, normalize, Combination::Sum);
}

GaussianProgram
HessianRecursiveGaussian(const Grid & grid, double sigma, bool normalize)
{
  GaussianProgram             program = EmptyProgram(grid, true);
  std::vector<AxisRecursions> results;
  for (unsigned int row = 0; row < grid.dimension; ++row)
  {
    for (unsigned int column = row; column < grid.dimension; ++column)
    {
      program.weights[static_cast<unsigned int>(results.size())] = 1 / (grid.spacing[row] * grid.spacing[column]);
      AxisRecursions & result = results.emplace_back();
      for (unsigned int axis = 0; axis < grid.dimension; ++axis)
      {
        result[axis] = MakeRecursion(grid, axis, sigma, (axis == row ? 1 : 0) + (axis == column ? 1 : 0), normalize);
      }
    }
  }
  AddSharedPasses(program, results);
  program.combination = Combination::Tensor;
  return program;
}
} // namespace itk::CudaFeatures
