// SPDX-License-Identifier: Apache-2.0
#include "Filter.h"
#include "core/pointwise/PlainIntensity.h"

namespace package
{
void
BindIntensities(nb::module_ & module)
{
  module.def("length", [] { return FilterOf(VectorMagnitudeParameters{}); });
  module.def("clamp", [](double lower, double upper) { return FilterOf(ClampParameters{ lower, upper }); });
  module.def("binary_threshold", [](double lower, double upper, double inside, double outside) {
    return FilterOf(BinaryThresholdParameters{ lower, upper, inside, outside });
  });
  module.def("sigmoid", [](double alpha, double beta, double minimum, double maximum) {
    return FilterOf(SigmoidParameters{ alpha, beta, minimum, maximum });
  });
  module.def("rescale", [](double minimum, double maximum) {
    return FilterOf(PlainRescaleParameters{ { minimum, maximum } });
  });
  module.def("window", [](double lower, double upper, double minimum, double maximum) {
    return FilterOf(IntensityWindowingParameters{ lower, upper, minimum, maximum });
  });
  module.def("shift_scale", [](double shift, double scale) {
    return FilterOf(PlainShiftScaleParameters{ { shift, scale } });
  });
}
} // namespace package
