// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaLocalExtremaImageFilter_h
#define itkCudaLocalExtremaImageFilter_h

#include "CudaImageFeatures/LocalExtrema.h"
#include "CudaImageFeatures/detail/FindMarked.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkCudaFeatures/detail/Neighborhood.h"

#include <optional>

namespace itk
{
/** \class CudaLocalExtremaImageFilter
 * \brief Marks and lists the pixels that are strict maxima, or strict minima, of their neighbourhood.
 *
 * The output is 1 at those pixels and 0 elsewhere. A plateau holds no extremum. Neighbours that are outside the
 * image, or NaN, are ignored; a NaN pixel is never an extremum. Without a GPU the same code runs on the CPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage = typename TInputImage::template RebindImageType<unsigned char>>
class ITK_TEMPLATE_EXPORT CudaLocalExtremaImageFilter
  : public CudaFeaturesImageFilter<ImageToImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaLocalExtremaImageFilter);

  using Self = CudaLocalExtremaImageFilter;
  using Superclass = CudaFeaturesImageFilter<ImageToImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaLocalExtremaImageFilter);

  using InputPixelType = typename TInputImage::PixelType;
  using IndexType = typename TOutputImage::IndexType;

  /** Set/Get whether the filter finds minima. By default it finds maxima. */
  itkSetMacro(FindMinima, bool);
  itkGetConstMacro(FindMinima, bool);
  itkBooleanMacro(FindMinima);

  /** Set/Get whether all 8 or 26 neighbours count, as by default, or only the 4 or 6 that share a face. */
  itkSetMacro(FullyConnected, bool);
  itkGetConstMacro(FullyConnected, bool);
  itkBooleanMacro(FullyConnected);

  /** A maximum must be above this, and a minimum below. By default there is none, and every extremum counts. */
  void
  SetThreshold(InputPixelType threshold)
  {
    this->SetIfChanged(m_Threshold, std::optional(threshold));
  }
  void
  RemoveThreshold()
  {
    this->SetIfChanged(m_Threshold, {});
  }
  [[nodiscard]] InputPixelType
  GetThreshold() const;

  /** The extrema in the region of the last update, in the order of the pixels in memory. */
  [[nodiscard]] std::vector<IndexType>
  GetIndices() const;
  [[nodiscard]] SizeValueType
  GetNumberOfExtrema() const
  {
    return m_Offsets.size();
  }

protected:
  CudaLocalExtremaImageFilter() = default;
  ~CudaLocalExtremaImageFilter() override = default;

  void
  GenerateInputRequestedRegion() override;
  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override;
  void
  GenerateDataOnCPU() override;
  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
  static_assert(std::is_same_v<typename TOutputImage::PixelType, unsigned char>,
                "CudaLocalExtremaImageFilter supports output pixels of unsigned char.");

  /** Calls `apply` with the operator and the boundary. */
  template <typename TApply>
  void
  Mark(const TApply & apply);

  void
  FindMarkedOnHost(const unsigned char * marks);

  bool                              m_FindMinima{ false };
  bool                              m_FullyConnected{ true };
  std::optional<InputPixelType>     m_Threshold;
  typename TOutputImage::RegionType m_Region;
  std::vector<std::int64_t>         m_Offsets;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaLocalExtremaImageFilter.hxx"
#endif

#endif
