// SPDX-License-Identifier: Apache-2.0
#include "plugin/nifti/Trace.h"

#include "itkCudaFeatures/detail/Reports.h"

#include <iomanip>
#include <sstream>

namespace itk::CudaFeatures::plugin
{
void
itkCudaFeaturesTraceWrite(const std::string & file, const std::string & how, std::chrono::duration<double> time)
{
  const std::string  name = "ParallelNiftiImageIO";
  std::ostringstream line;
  line << name << " wrote " << file << " in " << std::fixed << std::setprecision(2) << time.count() * 1e3 << " ms, "
       << how << '.';
  detail::BypassOutputWindow();
  detail::PrintTrace(line.str());
  detail::AddToSummary(name, how, time);
}
} // namespace itk::CudaFeatures::plugin
