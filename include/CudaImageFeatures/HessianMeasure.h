// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_HessianMeasure_h
#define CudaImageFeatures_HessianMeasure_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Eigenvalues.h"

namespace itk::CudaFeatures
{
/** The parameters of HessianToObjectnessMeasureImageFilter or of Hessian3DToVesselnessMeasureImageFilter. */
struct HessianMeasure
{
  enum class Kind
  {
    Objectness,
    Vesselness
  };
  Kind kind = Kind::Objectness;

  double       alpha = 0.5;
  double       beta = 0.5;
  double       gamma = 5;
  unsigned int objectDimension = 1;
  bool         brightObject = true;
  bool         scaleObjectness = true;

  double alpha1 = 0.5;
  double alpha2 = 2;
};

namespace detail
{
/** Eigenvalues in double, and the exponentials of their ratios in float. */
template <unsigned int VDimension>
class MeasureEvaluator
{
public:
  explicit MeasureEvaluator(const HessianMeasure & measure)
    : m_IsVesselness(measure.kind == HessianMeasure::Kind::Vesselness)
    , m_ObjectDimension(measure.objectDimension)
    , m_IsBright(measure.brightObject)
    , m_Scales(measure.scaleObjectness)
    , m_FirstRate(static_cast<float>(Rate(m_IsVesselness ? measure.alpha1 : measure.alpha)))
    , m_SecondRate(static_cast<float>(Rate(m_IsVesselness ? measure.alpha2 : measure.beta)))
    , m_NormRate(Rate(measure.gamma))
  {
    if (m_IsVesselness ? VDimension != 3 : m_ObjectDimension >= VDimension)
    {
      throw Error(m_IsVesselness ? "The vesselness measure is 3D only."
                                 : "ObjectDimension must be lower than ImageDimension.");
    }
  }

  ITK_CUDA_FEATURES_HOST_DEVICE double
  operator()(const Tensor<VDimension> & hessian) const
  {
    const Vec<double, VDimension> values = QuickEigenvalues(hessian);
    return m_IsVesselness ? Vesselness(values) : Objectness(Ascending(values, true));
  }

private:
  static constexpr unsigned int Last = VDimension - 1;

  /** Infinite for a width of zero. */
  static double
  Rate(double width)
  {
    return width == 0 ? HUGE_VAL : 0.5 / (width * width);
  }

  /** 1 - exp(-x), which in ITK's double arithmetic is exactly 0 for a tiny x. */
  ITK_CUDA_FEATURES_HOST_DEVICE static float
  Rise(float x)
  {
    return x < 0x1p-54F ? 0 : -std::expm1(-x);
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Vesselness(const Vec<double, VDimension> & byValue) const
  {
    const double strength = -byValue[1];
    if (!(strength > 0))
    {
      return 0;
    }
    const auto ratio = static_cast<float>(byValue[Last] / strength);
    return strength * std::exp(-ratio * ratio * (byValue[Last] <= 0 ? m_FirstRate : m_SecondRate));
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Objectness(const Vec<double, VDimension> & byMagnitude) const
  {
    const double largest = std::fabs(byMagnitude[Last]);
    bool         rejected = largest == 0 || (m_ObjectDimension > 0 && std::isinf(m_SecondRate));
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < VDimension; ++i)
    {
      rejected |= i >= m_ObjectDimension && (m_IsBright ? byMagnitude[i] > 0 : byMagnitude[i] < 0);
    }
    if (rejected)
    {
      return 0;
    }

    // Each eigenvalue over the geometric mean of the larger ones, squared.
    const double inverse = 1 / largest;
    const auto   smallest = static_cast<float>(std::fabs(byMagnitude[0]) * inverse);
    const auto   next = static_cast<float>(std::fabs(byMagnitude[Last - 1]) * inverse);
    if (VDimension == 3 && m_ObjectDimension < 2 && next == 0)
    {
      return 0;
    }
    const auto squaredRatio = [&](unsigned int i) { return i == Last - 1 ? next * next : smallest / next * smallest; };

    float measure = 1;
    if (m_ObjectDimension < Last && !std::isinf(m_FirstRate))
    {
      measure *= Rise(m_FirstRate * squaredRatio(m_ObjectDimension));
    }
    if (m_ObjectDimension > 0)
    {
      measure *= std::exp(-m_SecondRate * squaredRatio(m_ObjectDimension - 1));
    }
    if (!std::isinf(m_NormRate))
    {
      measure *= Rise(static_cast<float>(m_NormRate * Dot(byMagnitude, byMagnitude)));
    }
    return m_Scales ? measure * largest : measure;
  }

  bool         m_IsVesselness;
  unsigned int m_ObjectDimension;
  bool         m_IsBright;
  bool         m_Scales;
  float        m_FirstRate;
  float        m_SecondRate;
  double       m_NormRate;
};

/** The base of operators that read one symmetric tensor of the image's dimension. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct TensorOperator : StencilOperator<TInput, TOutput, VDimension>
{
  static_assert(IsReal<TInput>, "CudaImageFeatures supports tensors of float and double.");
  static_assert(RequireRealOutput<typename ComponentOf<TOutput>::Type>::Value);
  static constexpr int  Components = TensorLength<VDimension>;
  static constexpr int  RunLength = 1;
  static constexpr bool HasFixedOffsets = false;

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return {};
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE static Tensor<VDimension>
  TensorAt(const TNeighborhood & at)
  {
    Tensor<VDimension> tensor{};
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Components; ++i)
    {
      tensor[i] = at.Component(i, 0, 0);
    }
    return tensor;
  }
};
} // namespace detail

/** A measure of each Hessian in an image. For LaunchStencil. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct HessianMeasureOperator : detail::TensorOperator<TInput, TOutput, VDimension>
{
  explicit HessianMeasureOperator(const HessianMeasure & measure)
    : evaluate(measure)
  {}

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  operator()(const TNeighborhood & at) const
  {
    return static_cast<TOutput>(evaluate(this->TensorAt(at)));
  }

  detail::MeasureEvaluator<VDimension> evaluate;
};

enum class EigenvalueOrder
{
  ByValue,
  ByMagnitude,
  AsFound
};

/** The eigenvalues of each symmetric tensor in an image, ascending unless AsFound. For LaunchStencil. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct EigenvaluesOperator : detail::TensorOperator<TInput, Vec<TOutput, VDimension>, VDimension>
{
  explicit EigenvaluesOperator(EigenvalueOrder ordering = EigenvalueOrder::ByValue)
    : order(ordering)
  {}

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE Vec<TOutput, VDimension>
                                operator()(const TNeighborhood & at) const
  {
    const auto values = detail::Eigenvalues(this->TensorAt(at));
    return detail::Cast<TOutput>(
      order == EigenvalueOrder::AsFound ? values : detail::Ascending(values, order == EigenvalueOrder::ByMagnitude));
  }

  EigenvalueOrder order;
};
} // namespace itk::CudaFeatures

#endif
