// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/DiscreteGaussian.h"
#include "CudaImageFeatures/HessianEigenvalues.h"
#include "CudaImageFeatures/MultiScaleMeasure.h"
#include "CudaImageFeatures/Runtime.h"
#include "CudaImageFeatures/StructureTensor.h"
#include "HostOperators.h"

namespace package
{
namespace
{
Filter
Recursive(GaussianProgram program, bool approximate)
{
  program.approximate = approximate;
  return FilterOf(program);
}

/** An axis whose sigma is 0 gets no pass. */
Filter
Smoothing(const PlacedGrid & placed, const std::vector<double> & sigma, bool approximate)
{
  const GaussianProgram program = SmoothingAlongSomeAxes(placed.grid, ForAxes(sigma, 0.0));
  return program.passes.empty() ? FilterOf(CastParameters{}) : Recursive(program, approximate);
}

/** ITK's derivatives are per pixel, and this one is per unit of length. */
Filter
AxisDerivative(const PlacedGrid & placed, double sigma, bool normalize, bool approximate, unsigned int axis, int order)
{
  GaussianProgram program = RecursiveGaussian(placed.grid, sigma, axis, order, normalize);
  Recursion &     recursion = program.passes.front().fields.front().recursion;
  const double    gain = std::pow(placed.grid.spacing[axis], -order);
  for (unsigned int i = 0; i < 4; ++i)
  {
    recursion.causal[i] *= gain;
    recursion.anticausal[i] *= gain;
  }
  return Recursive(program, approximate);
}

/** A frame that only swaps and flips axes costs nothing, since the fields then change places and signs. */
Filter
Hessian(const PlacedGrid & placed, double sigma, bool normalize, bool approximate)
{
  GaussianProgram         alongAxes = HessianRecursiveGaussian(placed.grid, sigma, normalize);
  GaussianProgram         swapped = alongAxes;
  const auto &            fields = alongAxes.passes.back().fields;
  const Matrix<double, 6> change = TensorFrame(placed.grid.direction, placed.grid.dimension);
  for (unsigned int to = 0; to < fields.size(); ++to)
  {
    const auto & row = change[to].values;
    const auto   isUsed = [](double weight) { return weight != 0; };
    if (std::count_if(std::begin(row), std::end(row), isUsed) != 1)
    {
      alongAxes.rotation = placed.grid.direction;
      return Recursive(alongAxes, approximate);
    }
    const auto from = static_cast<unsigned int>(std::find_if(std::begin(row), std::end(row), isUsed) - row);
    swapped.passes.back().fields[to] = fields[from];
    swapped.weights[to] = row[from] * alongAxes.weights[from];
  }
  return Recursive(swapped, approximate);
}

/** On a sheared grid, the trace of the physical Hessian has a share of every second derivative. */
Filter
Laplacian(const PlacedGrid & placed, double sigma, bool normalize, bool approximate)
{
  const Grid & grid = placed.grid;
  if (!IsSheared(grid))
  {
    return Recursive(LaplacianRecursiveGaussian(grid, sigma, normalize), approximate);
  }
  GaussianProgram         program = HessianRecursiveGaussian(grid, sigma, normalize);
  const Matrix<double, 3> metric = MetricOf(FramePerPixel(grid));
  program.combination = GaussianProgram::Combination::Sum;
  for (unsigned int row = 0, element = 0; row < grid.dimension; ++row)
  {
    for (unsigned int column = row; column < grid.dimension; ++column)
    {
      program.weights[element++] = (row == column ? 1 : 2) * metric[row][column];
    }
  }
  return Recursive(program, approximate);
}

/** A weighted sum along one axis, of any length, in the order and the precision of ITK's. */
HostOperator
Correlation(unsigned int dimension, unsigned int axis, const std::vector<double> & taps)
{
  return Typed(dimension, [=](auto zero, auto, const Volumes & volumes, const Box & part) {
    using Real = decltype(zero);
    const Extent &     size = volumes.front().box.size;
    const std::int64_t components = volumes.front().pixel.components;
    const std::int64_t length = size[0] * components;
    const auto         rowAt = [&](const Volume & volume, const Extent & index) {
      return static_cast<Real *>(volume.data) + length * (index[1] + size[1] * index[2]);
    };
    std::vector<double> sums(length);
    for (Extent index = part.start; index[1] < part.End(1); ++index[1])
    {
      std::fill(sums.begin(), sums.end(), 0);
      auto step = -static_cast<std::int64_t>(taps.size() / 2);
      for (const double tap : taps)
      {
        Extent from = index;
        from[axis] = Clamp<std::int64_t>(index[axis] + step, 0, size[axis] - 1);
        const Real * row = rowAt(volumes.front(), from);
        // Along x, the values before `first` and from `end` on repeat the pixel at an edge.
        const std::int64_t shift = axis == 0 ? step * components : 0;
        const std::int64_t first = Clamp<std::int64_t>(-shift, 0, length);
        const std::int64_t end = Clamp<std::int64_t>(length - shift, 0, length);
        for (std::int64_t i = 0; i < first; ++i)
        {
          sums[i] += tap * row[i % components];
        }
        for (std::int64_t i = first; i < end; ++i)
        {
          sums[i] += tap * row[i + shift];
        }
        for (std::int64_t i = end; i < length; ++i)
        {
          sums[i] += tap * row[length - components + i % components];
        }
        ++step;
      }
      std::transform(
        sums.begin(), sums.end(), rowAt(volumes.back(), index), [](double sum) { return static_cast<Real>(sum); });
    }
  });
}

/** A further output receives the best scales. */
Filter
MultiScale(const PlacedGrid &          placed,
           const std::vector<double> & sigmas,
           const HessianMeasure &      measure,
           bool                        approximate)
{
  const MultiScaleMeasure parameters{ placed.grid, sigmas, measure, true, approximate, placed.grid.direction };
  return { [parameters](const Executor & executor, const Volumes & volumes) {
    Run(executor, parameters, volumes.front(), volumes.back(), volumes.size() > 2 ? volumes[1] : Volume{});
  } };
}

void
BindRecursive(nb::module_ & module)
{
  module.attr("MAXIMUM_RECURSIVE_SIGMA") = MaximumRecursiveSigma;
  module.def("smooth", Smoothing);
  module.def("hessian", Hessian);
  module.def("hessian_eigenvalues",
             [](const PlacedGrid & placed, double sigma, bool normalize, bool approximate, bool byMagnitude) {
               return FilterOf(HessianEigenvaluesParameters{ placed.grid, sigma, normalize, approximate, byMagnitude });
             });
  module.def("recursive_gaussian", AxisDerivative);
  module.def("gaussian_gradient", [](const PlacedGrid & placed, double sigma, bool normalize, bool approximate) {
    return Recursive(GradientRecursiveGaussian(placed.grid, Vec<double, 3>::Filled(sigma), normalize), approximate);
  });
  module.def("gaussian_gradient_magnitude",
             [](const PlacedGrid & placed, double sigma, bool normalize, bool approximate) {
               return Recursive(GradientMagnitudeRecursiveGaussian(placed.grid, sigma, normalize), approximate);
             });
  module.def("gaussian_laplacian", Laplacian);
  module.def("structure_tensor",
             [](const PlacedGrid & placed, double gradient, double integration, bool normalize, bool approximate) {
               return FilterOf(StructureTensorParameters{ placed.grid, gradient, integration, normalize, approximate });
             });
  module.def("multiscale", MultiScale);
}
} // namespace

Filter
Separable(const Taps & taps, bool cancels)
{
  return { [=](const Executor & executor, const Volumes & volumes) {
    VisitTypeAndDimension(volumes.front(), static_cast<unsigned int>(taps.size()), [&](auto zero, auto axes) {
      SeparableKernel<decltype(zero), RealFor<decltype(zero)>, axes> kernel{ taps };
      kernel.cancels = cancels;
      // Like the launcher, it takes scratch for the whole image rather than compute halos twice.
      const Intercepting uncut(executor, [&executor](Job job) {
        job.residentBytes = NoMemoryLimit;
        executor.Run(job);
      });
      Run(uncut, kernel, volumes.front(), volumes.back());
    });
  } };
}

void
BindGaussians(nb::module_ & module)
{
  BindRecursive(module);
  module.def("gaussian_taps", DiscreteGaussianTaps);
  module.def("separable", Separable);
  module.def("host_correlation", Correlation);
}
} // namespace package
