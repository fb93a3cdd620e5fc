// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_benchmark_Pipeline_h
#define CudaImageFeatures_benchmark_Pipeline_h

#include "itkImage.h"

#include <functional>
#include <string>

namespace bench
{
struct PipelineTarget
{
  /** The program should be so many times faster with the factory. */
  double faster;
  int    runsOfITK = 1;
  /** Whether it is also timed with the factory and the global ReleaseDataFlag. */
  bool takesReleaseFlags = true;
};

/** Times a program in plain ITK on a head of 181x217x181, with the factory and without. */
void
AddPipeline(const std::string &                                       what,
            const std::function<void(const itk::Image<short, 3> *)> & program,
            const PipelineTarget &                                    target);
} // namespace bench

#endif
