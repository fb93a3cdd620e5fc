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

/** The bundled head, resampled to voxels that count as 1 mm. By default it has the size of a usual one. */
itk::Image<short, 3>::Pointer
Head(const itk::Size<3> & size = { { 181, 217, 181 } });

/** Times a program in plain ITK on a head of 181x217x181, with the factory and without. */
void
AddPipeline(const std::string &                                       what,
            const std::function<void(const itk::Image<short, 3> *)> & program,
            const PipelineTarget &                                    target);
} // namespace bench

#endif
