// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_FunctorStencil_h
#define CudaImageFeatures_FunctorStencil_h

#include "CudaImageFeatures/Stencil.h"

namespace itk::CudaFeatures
{
namespace detail
{
template <typename TPixel>
struct KernelPixel
{
  using Type = KernelType<TPixel>;
};

template <typename T, unsigned int VLength>
struct KernelPixel<Vec<T, VLength>>
{
  using Type = Vec<KernelType<T>, VLength>;
};

template <typename TInputPixel, typename TOutputPixel, unsigned int VDimension, typename TFunctor>
struct FunctorAdaptor : StencilOperator<typename ComponentOf<TInputPixel>::Type, TOutputPixel, VDimension>
{
  static_assert(RequireSupported<typename ComponentOf<TOutputPixel>::Type, VDimension>::Value);
  static_assert(TFunctor::Radius >= 0, "A stencil's Radius cannot be negative.");
  static constexpr int  Components = LengthOf<TInputPixel>;
  static constexpr bool HasFixedOffsets = TFunctor::Radius == 1;

  explicit FunctorAdaptor(const TFunctor & stencil = {})
    : functor(stencil)
  {}

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return { TFunctor::Radius, TFunctor::Radius, VDimension == 3 ? TFunctor::Radius : 0 };
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TOutputPixel
  operator()(const TNeighborhood & at) const
  {
    return static_cast<TOutputPixel>(functor(at));
  }

  TFunctor functor;
};
} // namespace detail

/** Makes an operator for LaunchStencil out of a functor with a `static constexpr int Radius` and a call operator as
 * described at StencilOperator. The pixel types are scalars or Vec. Compile its kernel in a .cu file with
 * ITK_CUDA_FEATURES_INSTANTIATE_STENCIL and the same four arguments. */
template <typename TInputPixel, typename TOutputPixel, unsigned int VDimension, typename TFunctor>
using FunctorOperator = detail::FunctorAdaptor<typename detail::KernelPixel<TInputPixel>::Type,
                                               typename detail::KernelPixel<TOutputPixel>::Type,
                                               VDimension,
                                               TFunctor>;
} // namespace itk::CudaFeatures

#endif
