// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Measures_h
#define itkCudaFeatures_detail_Measures_h

#include "CudaImageFeatures/HessianMeasure.h"
#include "itkHessian3DToVesselnessMeasureImageFilter.h"
#include "itkHessianToObjectnessMeasureImageFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename TInputImage, typename TOutputImage>
HessianMeasure
MeasureOf(const HessianToObjectnessMeasureImageFilter<TInputImage, TOutputImage> & filter)
{
  return { HessianMeasure::Kind::Objectness,
           filter.GetAlpha(),
           filter.GetBeta(),
           filter.GetGamma(),
           filter.GetObjectDimension(),
           filter.GetBrightObject(),
           filter.GetScaleObjectnessMeasure() };
}

template <typename TPixel>
HessianMeasure
MeasureOf(const Hessian3DToVesselnessMeasureImageFilter<TPixel> & filter)
{
  HessianMeasure measure{ HessianMeasure::Kind::Vesselness };
  measure.alpha1 = filter.GetAlpha1();
  measure.alpha2 = filter.GetAlpha2();
  return measure;
}
} // namespace itk::CudaFeatures::detail

#endif
