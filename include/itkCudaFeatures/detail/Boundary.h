// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Boundary_h
#define itkCudaFeatures_detail_Boundary_h

#include "CudaImageFeatures/Geometry.h"
#include "itkConstantBoundaryCondition.h"
#include "itkCudaFeatures/detail/ImageAccess.h"
#include "itkPeriodicBoundaryCondition.h"
#include "itkZeroFluxNeumannBoundaryCondition.h"

#include <optional>
#include <typeinfo>

namespace itk::CudaFeatures::detail
{
/** The kernels' equivalent of an ITK boundary condition, if they have one. A subclass may behave in any way. */
template <typename TImage>
std::optional<Boundary<ImageComponent<TImage>>>
RecognizeBoundary(const ImageBoundaryCondition<TImage> * condition)
{
  using Result = Boundary<ImageComponent<TImage>>;
  if (condition == nullptr)
  {
    return std::nullopt;
  }
  if (typeid(*condition) == typeid(ZeroFluxNeumannBoundaryCondition<TImage>))
  {
    return Result{ BoundaryKind::ZeroFlux };
  }
  if (typeid(*condition) == typeid(PeriodicBoundaryCondition<TImage>))
  {
    return Result{ BoundaryKind::Periodic };
  }
  if constexpr (std::is_arithmetic_v<typename TImage::PixelType>)
  {
    if (typeid(*condition) == typeid(ConstantBoundaryCondition<TImage>))
    {
      const auto constant = static_cast<const ConstantBoundaryCondition<TImage> *>(condition)->GetConstant();
      return Result{ BoundaryKind::Constant, static_cast<ImageComponent<TImage>>(constant) };
    }
  }
  return std::nullopt;
}

/** Stands in for a condition in a filter that owns its condition and will not show it, as ITK 5.4's gradient does.
 * A weak pointer to the real condition then expires exactly when someone replaces it. */
template <typename TImage>
class WatchedBoundaryCondition final : public ImageBoundaryCondition<TImage>
{
public:
  using Condition = ImageBoundaryCondition<TImage>;
  using typename Condition::IndexType;
  using typename Condition::NeighborhoodAccessorFunctorType;
  using typename Condition::NeighborhoodType;
  using typename Condition::OffsetType;
  using typename Condition::OutputPixelType;
  using typename Condition::RegionType;

  explicit WatchedBoundaryCondition(std::shared_ptr<Condition> condition)
    : m_Condition(std::move(condition))
  {}

  OutputPixelType
  operator()(const OffsetType & point, const OffsetType & overlap, const NeighborhoodType * data) const override
  {
    return (*m_Condition)(point, overlap, data);
  }

  OutputPixelType
  operator()(const OffsetType &                      point,
             const OffsetType &                      overlap,
             const NeighborhoodType *                data,
             const NeighborhoodAccessorFunctorType & accessor) const override
  {
    return (*m_Condition)(point, overlap, data, accessor);
  }

  bool
  RequiresCompleteNeighborhood() override
  {
    return m_Condition->RequiresCompleteNeighborhood();
  }

  [[nodiscard]] RegionType
  GetInputRequestedRegion(const RegionType & largest, const RegionType & requested) const override
  {
    return m_Condition->GetInputRequestedRegion(largest, requested);
  }

  OutputPixelType
  GetPixel(const IndexType & index, const TImage * image) const override
  {
    return m_Condition->GetPixel(index, image);
  }

private:
  std::shared_ptr<Condition> m_Condition;
};
} // namespace itk::CudaFeatures::detail

#endif
