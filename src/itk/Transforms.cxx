// SPDX-License-Identifier: Apache-2.0
#include "itkCudaFeatures/detail/Transforms.h"

#include "itkBSplineTransform.h"
#include "itkCompositeTransform.h"
#include "itkCudaFeatures/detail/Displacement.h"
#include "itkCudaFeatures/detail/ImageAccess.h"
#include "itkDisplacementFieldTransform.h"
#include "itkScaleTransform.h"
#include "itkTranslationTransform.h"
#include "itkVectorLinearInterpolateImageFunction.h"

namespace itk::CudaFeatures::detail
{
namespace
{
/** These differ from DisplacementFieldTransform only in how a registration updates their field. */
constexpr const char * FieldClasses[]{ "DisplacementFieldTransform",
                                       "GaussianSmoothingOnUpdateDisplacementFieldTransform",
                                       "BSplineSmoothingOnUpdateDisplacementFieldTransform",
                                       "ConstantVelocityFieldTransform",
                                       "GaussianExponentialDiffeomorphicTransform",
                                       "BSplineExponentialDiffeomorphicTransform",
                                       "TimeVaryingVelocityFieldTransform",
                                       "GaussianSmoothingOnUpdateTimeVaryingVelocityFieldTransform",
                                       "TimeVaryingBSplineVelocityFieldTransform" };

template <typename T, unsigned int VDimension>
class Describer
{
public:
  using Any = Transform<T, VDimension, VDimension>;

  explicit Describer(const Any & transform)
  {
    m_Result.chain.singlePrecision = std::is_same_v<T, float>;
    Add(transform);
    if (IsLinear(transform) && m_Result.chain.steps.size() > TransformChain::MostLinearSteps)
    {
      m_Result.chain.steps = { Measure(transform) };
    }
  }

  [[nodiscard]] const DescribedTransform &
  Result() const
  {
    return m_Result;
  }

private:
  using PointType = typename Any::InputPointType;
  using Composite = CompositeTransform<T, VDimension>;
  using FieldKind = DisplacementFieldTransform<T, VDimension>;

  static bool
  IsLinear(const Any & transform)
  {
    return transform.GetTransformCategory() == Any::TransformCategoryEnum::Linear;
  }

  void
  Add(const Any & transform)
  {
    const auto isNamed = [&transform](const char * name) { return IsInstanceOf(&transform, name); };
    if (IsExactly<Composite>(&transform))
    {
      const auto & queue = static_cast<const Composite &>(transform).GetTransformQueue();
      std::for_each(queue.rbegin(), queue.rend(), [this](const auto & part) { Add(*part); });
    }
    else if (IsLinear(transform))
    {
      const LinearTransform step = ParametersOf(transform);
      m_Result.chain.steps.emplace_back(RoundsAlike(step, transform) ? step : Measure(transform));
    }
    else if (std::any_of(std::begin(FieldClasses), std::end(FieldClasses), isNamed))
    {
      AddField(dynamic_cast<const FieldKind &>(transform));
    }
    else if (!AddSpline<3>(transform) && !AddSpline<2>(transform) && !AddSpline<1>(transform))
    {
      m_Result.refusal = std::string("the kernels lack this ") + transform.GetNameOfClass();
    }
  }

  /** This is only a guess for a class that is none of ITK's. */
  static LinearTransform
  ParametersOf(const Any & transform)
  {
    LinearTransform step;
    if (const auto * affine = dynamic_cast<const MatrixOffsetTransformBase<T, VDimension, VDimension> *>(&transform))
    {
      for (unsigned int row = 0; row < VDimension; ++row)
      {
        std::copy_n(affine->GetMatrix()[row], VDimension, step.matrix[row].values);
      }
      step.offset = PerAxis<double>(affine->GetOffset());
    }
    if (const auto * scale = dynamic_cast<const ScaleTransform<T, VDimension> *>(&transform))
    {
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        step.matrix[axis][axis] = scale->GetScale()[axis];
      }
      step.offset = step.center = PerAxis<double>(scale->GetCenter());
    }
    if (const auto * translation = dynamic_cast<const TranslationTransform<T, VDimension> *>(&transform))
    {
      step.offset = PerAxis<double>(translation->GetOffset());
    }
    return step;
  }

  /** Whether the step gives the transform's bits at some points with no pattern. */
  static bool
  RoundsAlike(const LinearTransform & step, const Any & transform)
  {
    constexpr int Trials = 16;
    bool          isAlike = true;
    for (int trial = 1; trial <= Trials; ++trial)
    {
      PointType point;
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        point[axis] = static_cast<T>(trial * trial * std::sin(VDimension * trial + axis));
      }
      const PointType expected = transform.TransformPoint(point);
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        T sum = 0;
        for (unsigned int along = 0; along < VDimension; ++along)
        {
          // Storing the product keeps a compiler from fusing it with the sum.
          const volatile T product =
            static_cast<T>(step.matrix[axis][along]) * (point[along] - static_cast<T>(step.center[along]));
          sum += product;
        }
        isAlike = isAlike && sum + static_cast<T>(step.offset[axis]) == expected[axis];
      }
    }
    return isAlike;
  }

  /** Finds the matrix and the offset of any linear transform from what it does to points. */
  LinearTransform
  Measure(const Any & transform)
  {
    // A long step leaves the matrix none of the offset's rounding.
    constexpr double Step = 1 << 20;
    LinearTransform  step;
    step.offset = PerAxis<double>(transform.TransformPoint(PointType{}));
    for (unsigned int along = 0; along < VDimension; ++along)
    {
      PointType point{};
      point[along] = Step;
      const PointType moved = transform.TransformPoint(point);
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        step.matrix[axis][along] = (moved[axis] - step.offset[axis]) / Step;
      }
    }
    m_Result.roundsAlike = false;
    return step;
  }

  void
  AddField(const FieldKind & transform)
  {
    using Field = typename FieldKind::DisplacementFieldType;
    const Field * field = transform.GetDisplacementField();
    if (field == nullptr || field->GetBufferPointer() == nullptr)
    {
      m_Result.refusal = "the transform has no displacement field";
    }
    else if (!IsExactly<VectorLinearInterpolateImageFunction<Field, T>>(transform.GetInterpolator()))
    {
      m_Result.refusal = "the interpolator of a displacement field is not the linear one";
    }
    else
    {
      m_Result.chain.steps.emplace_back(FieldTransform{ PlacedGridOf(*field), TypedImageAccess(*field).ForReading() });
    }
  }

  /** Returns whether the transform is a B-spline of that order. ITK keeps an image for each component. */
  template <unsigned int VOrder>
  bool
  AddSpline(const Any & transform)
  {
    using Spline = BSplineTransform<T, VDimension, VOrder>;
    if (!IsExactly<Spline>(&transform))
    {
      return false;
    }
    const auto images = static_cast<const Spline &>(transform).GetCoefficientImages();
    if (images[0]->GetBufferPointer() == nullptr)
    {
      m_Result.refusal = "the B-spline transform has no coefficients";
      return true;
    }
    const Volume vectors = MakeHostVolume(BoxOf(images[0]->GetBufferedRegion()), { ScalarTypeOf<T>, VDimension });
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      const T * coefficients = images[axis]->GetBufferPointer();
      for (std::int64_t i = 0; i < PixelCount(vectors.box.size); ++i)
      {
        static_cast<T *>(vectors.data)[i * VDimension + axis] = coefficients[i];
      }
    }
    m_Result.chain.steps.emplace_back(FieldTransform{ PlacedGridOf(*images[0]), vectors, VOrder });
    return true;
  }

  DescribedTransform m_Result;
};
} // namespace

DescribedTransform
Describe(const Transform<float, 2, 2> & transform)
{
  return Describer<float, 2>(transform).Result();
}

DescribedTransform
Describe(const Transform<float, 3, 3> & transform)
{
  return Describer<float, 3>(transform).Result();
}

DescribedTransform
Describe(const Transform<double, 2, 2> & transform)
{
  return Describer<double, 2>(transform).Result();
}

DescribedTransform
Describe(const Transform<double, 3, 3> & transform)
{
  return Describer<double, 3>(transform).Result();
}
} // namespace itk::CudaFeatures::detail
