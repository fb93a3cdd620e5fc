// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Bilateral.h"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/bilateral/BilateralOperator.h"
#include "core/execution/DeviceValue.cuh"
#include "core/stencil/Direct.cuh"

#include <sstream>

namespace itk::CudaFeatures::detail
{
namespace
{
/** ITK's filter takes any values, so those that the kernel does not are left to it. */
void
RequireWithin(double value, double least, double most, const std::string & what)
{
  if (!(value >= least && value <= most))
  {
    std::ostringstream message;
    message << "The " << what << " of a bilateral filter is not between " << least << " and " << most << '.';
    throw UnavailableError(message.str());
  }
}
} // namespace

void
Run(const Executor & executor, const BilateralParameters & parameters, const Volume & input, const Volume & output)
{
  constexpr double Extreme = 1e30;
  const Grid &     grid = parameters.grid;
  ValidateGrid(grid, input);
  ValidateScalars(input, output);
  RequireWithin(parameters.rangeSigma, 1 / Extreme, Extreme, "range sigma");
  RequireWithin(
    static_cast<double>(parameters.rangeSamples), 1, BilateralParameters::MostRangeSamples, "number of range samples");
  Vec<int, 3>    radius{};
  Vec<double, 3> sigmaInPixels{ 1, 1, 1 };
  for (unsigned int axis = 0; axis < grid.dimension; ++axis)
  {
    const double sigma = parameters.domainSigma[axis];
    const double pixels = parameters.radius ? static_cast<double>((*parameters.radius)[axis])
                                            : std::ceil(parameters.domainMu * sigma / grid.spacing[axis]);
    RequireWithin(sigma, 1 / Extreme, Extreme, "domain sigma");
    RequireWithin(pixels, 0, BilateralParameters::MostRadius, "radius");
    radius[axis] = static_cast<int>(pixels);
    sigmaInPixels[axis] = sigma / grid.spacing[axis];
  }

  VisitReal(NeedsDouble(input.pixel.type, output.pixel.type), [&](auto zero) {
    using Real = decltype(zero);
    const MakeDomainWeight<Real>        makeWeight{ radius, sigmaInPixels };
    const MakeRangeStep<Real>           makeStep{ parameters.rangeSigma, static_cast<int>(parameters.rangeSamples) };
    const DeviceValues<Real>            weights(executor, makeWeight.Count());
    const DeviceValues<RangeStep<Real>> steps(executor, makeStep.samples + 1);
    weights.Fill(makeWeight);
    steps.Fill(makeStep);
    VisitFlag(parameters.propagatesNaN, [&](auto propagatesNaN) {
      const BilateralOperator<Real, decltype(propagatesNaN)::value> bilateral{ radius,
                                                                               weights.Get(),
                                                                               steps.Get(),
                                                                               static_cast<Real>(
                                                                                 makeStep.StepsPerUnit()),
                                                                               static_cast<Real>(makeStep.samples) };
      executor.Run(DirectJob(bilateral, { input }, output));
    });
  });
}
} // namespace itk::CudaFeatures::detail
