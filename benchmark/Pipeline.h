// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_benchmark_Pipeline_h
#define CudaImageFeatures_benchmark_Pipeline_h

#include "itkImage.h"

#include <functional>
#include <string>

namespace bench
{
/** Times a program in plain ITK on a head of 181x217x181, with the factory and without, against a target speed-up.
 * Unless `takesReleaseFlags` is off, it is also timed with the factory and the global ReleaseDataFlag. */
void
AddPipeline(const std::string &                                       what,
            const std::function<void(const itk::Image<short, 3> *)> & program,
            double                                                    faster,
            bool                                                      takesReleaseFlags = true);
} // namespace bench

#endif
