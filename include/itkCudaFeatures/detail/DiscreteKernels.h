// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_DiscreteKernels_h
#define itkCudaFeatures_detail_DiscreteKernels_h

#include "CudaImageFeatures/DiscreteGaussian.h"
#include "itkImageAlgorithm.h"
#include "itkNeighborhoodOperatorImageFilter.h"

namespace itk::CudaFeatures::detail
{
/** The kernel of each axis. They are the linked ITK's, to the bit, unless its Bessel functions overflow, as they do
 * from a sigma of about 26.6 pixels; then they are the true ones, and ITK's filters must not be left to make them. */
struct CudaImageFeatures_EXPORT DiscreteKernels
{
  std::vector<std::vector<double>> taps;
  bool                             areITKs = true;

  /** Adds the next axis. The variance is in squared pixels. */
  void
  AddGaussian(double variance, double maximumError, unsigned int maximumKernelWidth = 32);
  void
  AddDerivative(double       variance,
                double       maximumError,
                unsigned int maximumKernelWidth,
                unsigned int order,
                bool         normalize);

  /** Returns the kernels of Gaussians whose variances are in physical units. */
  template <unsigned int VDimension>
  static DiscreteKernels
  Gaussians(const ImageBase<VDimension> &          image,
            const FixedArray<double, VDimension> & variance,
            const FixedArray<double, VDimension> & maximumError)
  {
    DiscreteKernels kernels;
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      kernels.AddGaussian(variance[axis] / (image.GetSpacing()[axis] * image.GetSpacing()[axis]), maximumError[axis]);
    }
    return kernels;
  }

  /** Requests of `input` what these need for the requested region of `output`, and `margin` more. */
  template <unsigned int VDimension>
  void
  Request(const ImageBase<VDimension> & input, const ImageBase<VDimension> & output, SizeValueType margin = 0) const
  {
    auto radius = Size<VDimension>::Filled(margin);
    for (unsigned int axis = 0; axis < taps.size(); ++axis)
    {
      radius[axis] += taps[axis].size() / 2;
    }
    auto region = output.GetRequestedRegion();
    region.PadByRadius(radius);
    region.Crop(input.GetLargestPossibleRegion());
    const_cast<ImageBase<VDimension> &>(input).SetRequestedRegion(region);
  }

  /** Allocates and fills the requested region of `output`, with ITK's passes in their order. */
  template <typename TInputImage,
            typename TOutputImage,
            typename TPassImage = Image<typename TOutputImage::PixelType, TOutputImage::ImageDimension>>
  void
  ApplyOnCPU(const TInputImage &                   input,
             TOutputImage &                        output,
             ImageBoundaryCondition<TInputImage> * inputBoundary = nullptr,
             ImageBoundaryCondition<TPassImage> *  laterBoundary = nullptr) const
  {
    const auto detached = TInputImage::New();
    detached->Graft(&input);
    std::vector<ProcessObject::Pointer> passes;
    TPassImage *                        result = AddPass<TPassImage>(passes, *detached, taps.size() - 1, inputBoundary);
    for (std::size_t axis = taps.size() - 1; axis-- > 0;)
    {
      result = AddPass<TPassImage>(passes, *result, axis, laterBoundary);
    }
    const auto region = output.GetRequestedRegion();
    result->SetRequestedRegion(region);
    result->Update();
    output.SetBufferedRegion(region);
    output.Allocate();
    ImageAlgorithm::Copy(result, &output, region, region);
  }

private:
  template <typename TPassImage, typename TInputImage>
  TPassImage *
  AddPass(std::vector<ProcessObject::Pointer> & passes,
          const TInputImage &                   input,
          std::size_t                           axis,
          ImageBoundaryCondition<TInputImage> * boundary) const
  {
    using Pass = NeighborhoodOperatorImageFilter<TInputImage, TPassImage, double>;
    typename Pass::OutputNeighborhoodType kernel;
    auto                                  radius = TPassImage::SizeType::Filled(0);
    radius[axis] = taps[axis].size() / 2;
    kernel.SetRadius(radius);
    std::copy(taps[axis].begin(), taps[axis].end(), kernel.Begin());
    const auto pass = Pass::New();
    pass->SetInput(&input);
    pass->SetOperator(kernel);
    if (boundary != nullptr)
    {
      pass->OverrideBoundaryCondition(boundary);
    }
    passes.emplace_back(pass);
    return pass->GetOutput();
  }
};
} // namespace itk::CudaFeatures::detail

#endif
