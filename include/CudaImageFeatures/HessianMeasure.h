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

  /** In ITK the vesselness of NaN is 0, and NaN is never the best of several scales. With this, both are NaN. */
  bool propagatesNaN = false;
};

namespace detail
{
/** The rounding of its argument adds |value| units in the last place. */
ITK_CUDA_FEATURES_HOST_DEVICE float
FastExp(float value)
{
  return FastExp2(value * static_cast<float>(Log2OfE));
}

/** Computes a measure in float, on a tensor that is first scaled to near 1. VApproximate goes to QuickEigenvalues.
 * The parameters become weights, so that a pixel takes no branch but the one between the two measures. */
template <unsigned int VDimension, bool VApproximate = false>
class MeasureEvaluator
{
public:
  explicit MeasureEvaluator(const HessianMeasure & measure)
    : m_IsVesselness(measure.kind == HessianMeasure::Kind::Vesselness)
    , m_Scales(m_IsVesselness || measure.scaleObjectness)
    , m_VesselRates{ Rate(measure.alpha1), Rate(measure.alpha2) }
    , m_VesselnessOfNaN(measure.propagatesNaN ? NAN : 0)
  {
    const unsigned int object = measure.objectDimension;
    if (m_IsVesselness ? VDimension != 3 : object >= VDimension)
    {
      throw Error(m_IsVesselness ? "The vesselness measure is 3D only."
                                 : "ObjectDimension must be lower than ImageDimension.");
    }
    if (m_IsVesselness)
    {
      return;
    }
    for (unsigned int i = object; i < VDimension; ++i)
    {
      m_WrongSigns[i] = measure.brightObject ? 1 : -1;
    }
    // As in ITK, a zero alpha or gamma drops its factor, and a zero beta or denominator gives zero.
    if (object < Last && std::isfinite(Rate(measure.alpha)))
    {
      m_AlphaRates[object] = Rate(measure.alpha);
      m_AlphaBias = 0;
    }
    if (object > 0 && std::isfinite(Rate(measure.beta)))
    {
      m_BetaRates[object - 1] = Rate(measure.beta);
    }
    else if (object > 0)
    {
      m_LeastLargest = HUGE_VALF;
    }
    m_LeastNext = VDimension == 3 && object < 2 ? LeastEigenvalue : 0;
    if (measure.gamma != 0)
    {
      m_GammaExponent = ExponentOf(measure.gamma);
      m_GammaRate = Rate(std::ldexp(measure.gamma, -m_GammaExponent));
      m_GammaBias = 0;
    }
  }

  template <typename TOutput, typename TInput>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  As(const Tensor<VDimension, TInput> & hessian) const
  {
    const int                    exponent = CommonExponent(hessian);
    const Vec<float, VDimension> values = QuickEigenvalues<VApproximate>(Narrowed(hessian, exponent));
    const float measure = m_IsVesselness ? Vesselness(values) : Objectness(Ascending(values, true), exponent);
    if constexpr (std::is_same_v<TInput, float>)
    {
      return m_Scales ? measure * PowerOfTwo<float>(exponent) : measure;
    }
    else
    {
      return TimesPowerOfTwo<TOutput>(measure, m_Scales ? exponent : 0);
    }
  }

private:
  static constexpr unsigned int Last = VDimension - 1;
  /** Smaller ones count as zero, since they have no inverse in float. */
  static constexpr float LeastEigenvalue = 0x1p-126F;

  /** Returns infinity for a width of zero. */
  static float
  Rate(double width)
  {
    return width == 0 ? HUGE_VALF : Narrowed(0.5 / (width * width));
  }

  /** Returns 1 - exp(-x), to within 3e-6 of itself. In ITK's double arithmetic it is exactly 0 for a tiny x. */
  ITK_CUDA_FEATURES_HOST_DEVICE static float
  Rise(float x)
  {
    const float series = x < 0x1p-54F ? 0 : x * (1 + x * (-0.5F + x * (1.0F / 6 - x * (1.0F / 24))));
    const float direct = 1 - FastExp(-x);
    return x < 0.1F ? series : direct;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE float
  Vesselness(const Vec<float, VDimension> & byValue) const
  {
    const float strength = -byValue[1];
    const float ratio = byValue[Last] * FastInverse(strength);
    const float measure =
      strength * FastExp(-ratio * ratio * (byValue[Last] <= 0 ? m_VesselRates[0] : m_VesselRates[1]));
    return strength >= LeastEigenvalue ? measure : strength < LeastEigenvalue ? 0 : m_VesselnessOfNaN;
  }

  /** The eigenvalues are in units of 2^exponent, as is the result if it scales with them. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE float
  Objectness(const Vec<float, VDimension> & byMagnitude, int exponent) const
  {
    const float largest = std::fabs(byMagnitude[Last]);
    const float inverse = FastInverse(largest);
    const float next = std::fabs(byMagnitude[Last - 1]) * inverse;
    bool        rejected = (largest < m_LeastLargest) | (next < m_LeastNext);
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < VDimension; ++i)
    {
      rejected |= m_WrongSigns[i] * byMagnitude[i] > 0;
    }

    // Each eigenvalue over the geometric mean of the larger ones, squared.
    Vec<float, Last> ratios{};
    ratios[Last - 1] = next * next;
    if constexpr (VDimension == 3)
    {
      const float smallest = byMagnitude[0] * inverse;
      ratios[0] = smallest * FastInverse(std::fmax(next, +LeastEigenvalue)) * smallest;
    }
    constexpr int Most = RealFormat<float>::Bias - 1;
    const float   gammaRate = m_GammaRate * PowerOfTwo<float>(Max(-Most, Min(2 * (exponent - m_GammaExponent), +Most)));

    const float measure = Rise(Dot(m_AlphaRates, ratios) + m_AlphaBias) * FastExp(-Dot(m_BetaRates, ratios)) *
                          Rise(gammaRate * Dot(byMagnitude, byMagnitude) + m_GammaBias);
    return rejected ? 0 : measure * (m_Scales ? largest : 1);
  }

  bool          m_IsVesselness;
  bool          m_Scales;
  Vec<float, 2> m_VesselRates;
  float         m_VesselnessOfNaN;

  /** An eigenvalue that has this sign, or is under its least, makes the objectness zero. */
  Vec<float, VDimension> m_WrongSigns{};
  float                  m_LeastLargest = LeastEigenvalue;
  float                  m_LeastNext = 0;
  /** The weights of the ratios. An infinite bias makes a factor 1. */
  Vec<float, Last> m_AlphaRates{};
  float            m_AlphaBias = HUGE_VALF;
  Vec<float, Last> m_BetaRates{};
  /** Gamma has the unit of the tensors, so its exponent is kept apart like theirs. */
  int   m_GammaExponent = 0;
  float m_GammaRate = 0;
  float m_GammaBias = HUGE_VALF;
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
  ITK_CUDA_FEATURES_HOST_DEVICE static Tensor<VDimension, TInput>
  TensorAt(const TNeighborhood & at)
  {
    Tensor<VDimension, TInput> tensor{};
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
    return evaluate.template As<TOutput>(this->TensorAt(at));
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
    const auto tensor = this->TensorAt(at);
    const bool byMagnitude = order == EigenvalueOrder::ByMagnitude;
    // The order in which they are found depends on the number of steps, so only doubles give ITK's.
    if (std::is_same_v<TOutput, double> || order == EigenvalueOrder::AsFound)
    {
      auto       values = detail::Eigenvalues(detail::Cast<double>(tensor));
      const auto unknown = detail::NaNUnlessFinite(tensor);
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int i = 0; i < VDimension; ++i)
      {
        values[i] += unknown;
      }
      return detail::Cast<TOutput>(order == EigenvalueOrder::AsFound ? values : detail::Ascending(values, byMagnitude));
    }
    const int   exponent = detail::CommonExponent(tensor);
    const auto  narrowed = detail::Narrowed(tensor, exponent);
    const float unknown = detail::NaNUnlessFinite(narrowed);
    auto        values = detail::Ascending(detail::Eigenvalues(narrowed), byMagnitude);
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < VDimension; ++i)
    {
      values[i] = detail::TimesPowerOfTwo<float>(values[i] + unknown, exponent);
    }
    return detail::Cast<TOutput>(values);
  }

  EigenvalueOrder order;
};
} // namespace itk::CudaFeatures

#endif
