// SPDX-License-Identifier: Apache-2.0
#include "../../examples/RegisterWithSyN/Registration.h"
#include "itkBinShrinkImageFilter.h"
#include "itkCudaImageFeaturesFactory.h"
#include "support/Filters.h"
#include "support/Scans.h"

#include <map>

// The example's registration, with the factory and without, on a head under a known transform.
namespace test
{
namespace
{
using example::Volume;
using Point = itk::Point<double, 3>;

Volume::Pointer
SmallHead()
{
  const auto shrink = NewFilter<itk::BinShrinkImageFilter<Volume, Volume>>(RealImage<Volume>());
  shrink->SetShrinkFactors(itk::FixedArray<unsigned int, 3>({ 2, 2, 2 }));
  shrink->Update();
  Volume::Pointer head = shrink->GetOutput();
  head->DisconnectPipeline();
  head->SetRegions(head->GetBufferedRegion().GetSize());
  head->SetSpacing(itk::MakeVector(2.0, 2.2, 3.1));
  return head;
}

class KnownPair
{
public:
  KnownPair()
  {
    m_Head->SetInputImage(fixed);
    std::mt19937 random(1);
    moving->SetRegions(itk::MakeSize(70, 60, 36));
    moving->SetSpacing(itk::MakeVector(1.9, 2.4, 2.8));
    moving->SetDirection(fixed->GetDirection());
    moving->SetOrigin(fixed->GetOrigin());
    moving->Allocate();
    Paint(*moving, [&](const Point & point) {
      return 20 * std::sqrt(HeadAt(ToFixed(point))) + 1e-3 * static_cast<double>(random() % 8000);
    });
  }

  /** The true transform, from the moving image to the fixed one. */
  [[nodiscard]] Point
  ToFixed(const Point & point) const
  {
    const auto p = point - m_Middle;
    return point + itk::MakeVector(3 + 0.06 * p[1] + 2.5 * std::sin(p[2] / 14),
                                   -2 - 0.04 * p[0] + 2.5 * std::cos(p[0] / 16),
                                   1 + 0.03 * p[2] + 2 * std::sin(p[1] / 15));
  }

  [[nodiscard]] double
  HeadAt(const Point & point) const
  {
    return m_Head->IsInsideBuffer(point) ? m_Head->Evaluate(point) : 0;
  }

  /** Two tissues in each octant. The air is 0. */
  [[nodiscard]] int
  LabelAt(const Point & point) const
  {
    const double value = HeadAt(point);
    const auto   p = point - m_Middle;
    return value < 30 ? 0 : 1 + (value > 80) + 2 * (p[0] > 0) + 4 * (p[1] > 0) + 8 * (p[2] > 0);
  }

  Volume::Pointer fixed = SmallHead();
  Volume::Pointer moving = Volume::New();

private:
  Point m_Middle = fixed->TransformIndexToPhysicalPoint<double>(CenterOf(*fixed));
  itk::LinearInterpolateImageFunction<Volume>::Pointer m_Head = itk::LinearInterpolateImageFunction<Volume>::New();
};

struct Outcome
{
  explicit Outcome(const KnownPair & pair)
  {
    const auto affine = example::Align(pair.fixed, pair.moving);
    const auto syn = example::MakeSyN(pair.fixed, pair.moving, affine);
    syn->Update();
    name = syn->GetNameOfClass();
    metric = syn->GetCurrentMetricValue();
    const example::Warp & warp = *syn->GetTransform();
    const auto            inverse = warp.GetInverseTransform();
    for (std::size_t i = 0; i < SamplesOf(*pair.fixed).count; ++i)
    {
      const auto point = pair.fixed->TransformIndexToPhysicalPoint<double>(
        pair.fixed->ComputeIndex(static_cast<itk::OffsetValueType>(i)));
      const Point warped = warp.TransformPoint(point);
      points.push_back(affine->TransformPoint(warped));
      truth.push_back(pair.LabelAt(point));
      carried.push_back(pair.LabelAt(pair.ToFixed(points.back())));
      squaredResidual += inverse->TransformPoint(warped).SquaredEuclideanDistanceTo(point);
      itk::Matrix<double, 3, 3> jacobian;
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        Point beside = point;
        beside[axis] += 1;
        std::copy_n((warp.TransformPoint(beside) - warped).begin(), 3, jacobian[axis]);
      }
      leastJacobian = std::min(leastJacobian, vnl_det(jacobian.GetVnlMatrix()));
    }
  }

  std::string        name;
  double             metric = 0;
  std::vector<Point> points;
  std::vector<int>   truth;
  std::vector<int>   carried;
  double             squaredResidual = 0;
  double             leastJacobian = HUGE_VAL;
};

double
MeanDice(const std::vector<int> & a, const std::vector<int> & b)
{
  std::map<int, std::pair<double, double>> commonAndAll;
  for (std::size_t i = 0; i < a.size(); ++i)
  {
    commonAndAll[a[i]].first += a[i] == b[i] ? 2 : 0;
    ++commonAndAll[a[i]].second;
    ++commonAndAll[b[i]].second;
  }
  commonAndAll.erase(0);
  double sum = 0;
  for (const auto & [label, counts] : commonAndAll)
  {
    sum += counts.first / counts.second;
  }
  return sum / static_cast<double>(commonAndAll.size());
}

using GPUWholeRegistration = GPUTest;

TEST_F(GPUWholeRegistration, FindsAKnownTransformAsITKDoes)
{
  const KnownPair pair;
  const Outcome   ofITK(pair);
  itk::CudaImageFeaturesFactory::RegisterOneFactory();
  const Outcome ours(pair);
  itk::CudaImageFeaturesFactory::UnRegisterOneFactory();
  ASSERT_EQ(ours.name, "Cuda" + ofITK.name);

  double squares = 0;
  double count = 0;
  for (std::size_t i = 0; i < ours.points.size(); ++i)
  {
    squares += ours.truth[i] != 0 ? ours.points[i].SquaredEuclideanDistanceTo(ofITK.points[i]) : 0;
    count += ours.truth[i] != 0;
  }
  EXPECT_LE(std::sqrt(squares / count), 0.1 * pair.fixed->GetSpacing()[0]);
  EXPECT_NEAR(ours.metric, ofITK.metric, 0.01 * std::abs(ofITK.metric));
  EXPECT_GE(MeanDice(ours.carried, ofITK.carried), 0.97);
  EXPECT_NEAR(MeanDice(ours.carried, ours.truth), MeanDice(ofITK.carried, ours.truth), 0.005);
  EXPECT_GE(MeanDice(ours.carried, ours.truth), 0.85);
  EXPECT_GT(ours.leastJacobian, 0);
  EXPECT_LE(std::sqrt(ours.squaredResidual), 1.05 * std::sqrt(ofITK.squaredResidual));
}
} // namespace
} // namespace test
