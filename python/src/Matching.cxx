// SPDX-License-Identifier: Apache-2.0
#include "Filter.h"
#include "core/histogram/QuantileMatching.h"

#include <nanobind/stl/string.h>

namespace package
{
namespace
{
/** The reference is the first input. `refusal` follows the name of an input whose quantiles are all the same. */
Filter
MatchHistogram(int points, bool separatesBackground, const std::string & refusal)
{
  const QuantileMatchingParameters parameters{ points, separatesBackground };
  return { [parameters, refusal](const Executor & executor, const Volumes & volumes) {
    QuantileSpread spread{};
    Run(executor, parameters, volumes.at(1), volumes.at(0), volumes.at(2), &spread);
    if (!spread.ofSource || !spread.ofReference)
    {
      throw std::invalid_argument((spread.ofSource ? "reference " : "image ") + refusal);
    }
  } };
}
} // namespace

void
BindMatching(nb::module_ & module)
{
  module.attr("MOST_QUANTILES") = QuantileMatchingParameters::MostPoints;
  module.def("match_histogram", MatchHistogram);
}
} // namespace package
