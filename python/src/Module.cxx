// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/HessianMeasure.h"
#include "CudaImageFeatures/Runtime.h"
#include "CudaImageFeatures/detail/Memory.h"
#include "Filter.h"

#include <nanobind/stl/string.h>

namespace package
{
namespace
{
/** As NumPy spells them, in the order of ScalarType. */
template <typename... T>
std::vector<std::string>
NamesOf(TypeList<T...>)
{
  return { (IsReal<T> ? "float" : std::is_signed_v<T> ? "int" : "uint") + std::to_string(8 * sizeof(T))... };
}

void
MakeGrid(PlacedGrid *                             self,
         const std::vector<double> &              spacing,
         const std::vector<std::vector<double>> & direction,
         const std::vector<double> &              origin)
{
  const auto dimension = static_cast<unsigned int>(spacing.size());
  ValidateDimension(dimension);
  new (self) PlacedGrid{ { dimension, ForAxes(spacing, 1.0) }, ForAxes(origin, 0.0) };
  for (unsigned int row = 0; row < dimension; ++row)
  {
    self->grid.direction[row] = ForAxes(direction.at(row), 0.0);
  }
}

void
BindRuntime(nb::module_ & module)
{
  const nb::exception<Error>                   error(module, "Error", PyExc_RuntimeError);
  const nb::exception<UnavailableError>        unavailable(module, "UnavailableError", error);
  const nb::call_guard<nb::gil_scoped_release> unlocked;
  module.attr("VERSION") = PACKAGE_VERSION;
  module.attr("SCALAR_TYPES") = NamesOf(StoredTypes{});
  module.attr("CURRENT_DEVICE") = CurrentDevice;
  module.attr("NO_MEMORY_LIMIT") = NoMemoryLimit;
  module.def("set_require_gpu", SetRequireGPU);
  module.def("get_require_gpu", GetRequireGPU);
  module.def("set_memory_limit", SetMemoryLimitInBytes, unlocked);
  module.def("get_memory_limit", GetMemoryLimitInBytes);
  module.def("why_no_gpu", WhyNoGPU, unlocked);
  module.def("describe_gpu", DescribeGPU, unlocked);
  module.def("release_memory", ReleaseCachedMemory, unlocked);
  module.def("host_memory", HostMemoryBytes);
  module.def("reset_statistics", ResetStatistics);
  module.def("statistics", [] {
    const Statistics all = GetStatistics();
    return nb::make_tuple(all.bytesUploaded, all.bytesDownloaded, all.peakDeviceBytes, all.deviceBytes);
  });
}

void
BindParameters(nb::module_ & module)
{
  nb::class_<PlacedGrid>(module, "Grid").def("__init__", MakeGrid);
  nb::class_<HessianMeasure>(module, "Measure")
    .def_static(
      "objectness",
      [](unsigned int objectDimension, double alpha, double beta, double gamma, bool bright, bool scaled) {
        HessianMeasure measure{ HessianMeasure::Kind::Objectness, alpha, beta, gamma, objectDimension, bright, scaled };
        measure.propagatesNaN = true;
        return measure;
      })
    .def_static("vesselness", [](double alpha1, double alpha2) {
      HessianMeasure measure{ HessianMeasure::Kind::Vesselness };
      measure.alpha1 = alpha1;
      measure.alpha2 = alpha2;
      measure.propagatesNaN = true;
      return measure;
    });
}
} // namespace
} // namespace package

NB_MODULE(_core, module) // NOLINT(performance-unnecessary-value-param): nanobind's signature.
{
  using namespace package;
  // Python need not free a module's globals at exit, and the remembered plans are among them.
  nb::set_leak_warnings(false);
  BindRuntime(module);
  BindParameters(module);
  BindExecution(module);
  BindMemory(module);
  BindBias(module);
  BindDifferences(module);
  BindGaussians(module);
  BindSmoothing(module);
  BindRegistration(module);
  BindDemons(module);
  BindMasks(module);
  BindMatching(module);
  BindDetectors(module);
  BindIntensities(module);
  BindResampling(module);
}
