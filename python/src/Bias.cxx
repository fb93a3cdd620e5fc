// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/N4.h"
#include "Filter.h"

namespace package
{
namespace
{
/** The fault is the caller's, and not the GPU's. */
void
CheckRange(const Vec<double, 2> & range)
try
{
  ValidateN4Range(range);
}
catch (const Error & error)
{
  throw nb::value_error(error.what());
}

/** The volumes are the image, the mask if there is one, the field if it is wanted, and the output. */
Filter
N4(const std::vector<unsigned int> & iterations,
   const std::vector<unsigned int> & controlPoints,
   const std::vector<std::int64_t> & samples,
   float                             fullWidthAtHalfMaximum,
   bool                              hasMask)
{
  N4Parameters parameters{ iterations, ForAxes(controlPoints, 1U) };
  parameters.fullWidthAtHalfMaximum = fullWidthAtHalfMaximum;
  parameters.samples = ForAxes<std::int64_t>(samples, 1);
  parameters.physical = true;
  parameters.dropsBackground = !hasMask;
  return { [parameters, hasMask](const Executor & executor, const Volumes & volumes) {
    const std::size_t inputs = hasMask ? 2 : 1;
    const Volume      mask = hasMask ? volumes[1] : Volume{};
    const Volume      field = volumes.size() > inputs + 1 ? volumes[inputs] : Volume{};
    N4Iteration       iteration(executor, parameters, { volumes.front(), mask, {}, volumes.back(), field });
    CheckRange(iteration.GetRange());
    iteration.RunLevels();
    iteration.Finish();
  } };
}
} // namespace

void
BindBias(nb::module_ & module)
{
  module.def("n4", N4);
  module.def("check_n4_range", [](double least, double greatest) { CheckRange({ least, greatest }); });
}
} // namespace package
