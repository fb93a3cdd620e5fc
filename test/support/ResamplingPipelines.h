// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_ResamplingPipelines_h
#define CudaImageFeatures_test_ResamplingPipelines_h

#include "itkBSplineInterpolateImageFunction.h"
#include "itkEuler3DTransform.h"
#include "itkHistogramMatchingImageFilter.h"
#include "itkMultiResolutionPDEDeformableRegistration.h"
#include "itkNearestNeighborInterpolateImageFunction.h"
#include "itkResampleImageFilter.h"
#include "support/Pipelines.h"

// Programs in plain ITK that change an image's grid.
namespace pipelines
{
using Displacements = itk::Image<itk::Vector<float, 3>, 3>;

/** Resamples onto voxels of 0.7 times the size, after a turn about the middle. */
template <typename TImage>
typename TImage::Pointer
Refined(const TImage * input, itk::InterpolateImageFunction<TImage> * interpolator, double angle)
{
  constexpr double Scale = 0.7;
  auto             size = input->GetLargestPossibleRegion().GetSize();
  auto             middle = input->GetLargestPossibleRegion().GetIndex();
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    middle[axis] += static_cast<itk::IndexValueType>(size[axis] / 2);
    size[axis] = static_cast<itk::SizeValueType>(static_cast<double>(size[axis]) / Scale);
  }
  const auto turn = itk::Euler3DTransform<>::New();
  turn->SetCenter(input->template TransformIndexToPhysicalPoint<double>(middle));
  turn->SetRotation(angle / 2, 0, angle);
  const auto resample = After<itk::ResampleImageFilter<TImage, TImage>>(input);
  resample->SetOutputParametersFromImage(input);
  resample->SetOutputSpacing(input->GetSpacing() * Scale);
  resample->SetSize(size);
  resample->SetTransform(turn);
  resample->SetInterpolator(interpolator);
  return ResultOf(resample);
}

inline Floats::Pointer
CubicTurned(const Bytes * input)
{
  const auto cast = After<itk::CastImageFilter<Bytes, Floats>>(input);
  cast->UpdateOutputInformation();
  return Refined<Floats>(cast->GetOutput(), itk::BSplineInterpolateImageFunction<Floats>::New(), 0.3);
}

inline Bytes::Pointer
LinearTurned(const Bytes * input)
{
  return Refined<Bytes>(input, itk::LinearInterpolateImageFunction<Bytes>::New(), 0.3);
}

inline Bytes::Pointer
NearestStraight(const Bytes * input)
{
  return Refined<Bytes>(input, itk::NearestNeighborInterpolateImageFunction<Bytes>::New(), 0);
}

/** Matches the moving image's histogram to the fixed one's, and runs Demons on three levels. */
inline Displacements::Pointer
Registered(const Floats * fixed, const Floats * moving, unsigned int iterations)
{
  const auto match = After<itk::HistogramMatchingImageFilter<Floats, Floats>>(moving);
  match->SetReferenceImage(fixed);
  match->SetNumberOfHistogramLevels(1024);
  match->SetNumberOfMatchPoints(7);
  const auto demons = itk::DemonsRegistrationFilter<Floats, Floats, Displacements>::New();
  demons->SetStandardDeviations(1.0);
  const auto levels = itk::MultiResolutionPDEDeformableRegistration<Floats, Floats, Displacements>::New();
  levels->SetRegistrationFilter(demons);
  levels->SetNumberOfLevels(3);
  levels->SetNumberOfIterations(itk::Array<unsigned int>(3, iterations));
  levels->SetFixedImage(fixed);
  levels->SetMovingImage(match->GetOutput());
  return ResultOf(levels);
}
} // namespace pipelines

#endif
