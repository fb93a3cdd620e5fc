// SPDX-License-Identifier: Apache-2.0
#include "itkCudaFeatures/detail/LinkedITK.h"

#include "itkCudaFeatures/detail/Repairs.h"
#include "itkDisplacementFieldJacobianDeterminantFilter.h"
#include "itkExponentialDisplacementFieldImageFilter.h"

namespace itk::CudaFeatures::detail
{
namespace
{
using Field = Image<Vector<float, 2>, 2>;
constexpr IndexValueType Middle = 2;

/** Stretches x by a half about the middle, so that its longest vector is one pixel long. */
Field::Pointer
Stretch()
{
  const auto field = Field::New();
  field->SetRegions(Field::SizeType{ { 2 * Middle + 1, 1 } });
  field->Allocate();
  for (IndexValueType x = 0; x <= 2 * Middle; ++x)
  {
    field->SetPixel({ { x, 0 } }, MakeVector(static_cast<float>(x - Middle) / 2, 0.0F));
  }
  return field;
}

template <typename TFilter>
auto
ResultBesideMiddle(TFilter & filter, const Field * input)
{
  filter.SetInput(input);
  filter.SetNumberOfWorkUnits(1);
  filter.Update();
  return filter.GetOutput()->GetPixel({ { Middle + 1, 0 } });
}
} // namespace

bool
JacobianOfITKUsesDirection()
{
  static const bool usesDirection = [] {
    // On a flipped axis the same vectors compress.
    const Field::Pointer field = Stretch();
    auto                 direction = field->GetDirection();
    direction(0, 0) = -1;
    field->SetDirection(direction);
    return ResultBesideMiddle(*WithoutFactory<DisplacementFieldJacobianDeterminantFilter<Field>>::New(), field) < 1;
  }();
  return usesDirection;
}

SquaringRule
SquaringRuleOfITK()
{
  static const SquaringRule rule = [] {
    const auto withAtMost = [](unsigned int squarings) {
      const auto exponential = WithoutFactory<ExponentialDisplacementFieldImageFilter<Field, Field>>::New();
      exponential->SetMaximumNumberOfIterations(squarings);
      return ResultBesideMiddle(*exponential, Stretch());
    };
    // The field needs exactly 2 squarings, so only a rule that goes above that takes a third.
    return withAtMost(2) == withAtMost(3) ? SquaringRule::Ceiling : SquaringRule::Above;
  }();
  return rule;
}
} // namespace itk::CudaFeatures::detail
