// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Tensors_h
#define CudaImageFeatures_test_Tensors_h

#include "itkSymmetricSecondRankTensor.h"
#include "support/Images.h"

namespace test
{
template <typename T, unsigned int VDimension>
using TensorImage = itk::Image<itk::SymmetricSecondRankTensor<T, VDimension>, VDimension>;

/** Ascending eigenvalues by Jacobi's method in long double, which shares nothing with the module's solvers. */
template <unsigned int VDimension, typename TTensor>
std::array<long double, VDimension>
ReferenceEigenvalues(const TTensor & tensor)
{
  std::array<std::array<long double, VDimension>, VDimension> a{};
  for (unsigned int i = 0; i < VDimension * VDimension; ++i)
  {
    a[i / VDimension][i % VDimension] = tensor(i / VDimension, i % VDimension);
  }
  for (unsigned int step = 0; step < 45; ++step)
  {
    const unsigned int p = step % VDimension;
    const unsigned int q = (step + 1) % VDimension;
    const long double  angle = a[p][q] == 0 ? 0 : std::atan(2 * a[p][q] / (a[q][q] - a[p][p])) / 2;
    const auto         rotate = [c = std::cos(angle), s = std::sin(angle)](long double & x, long double & y) {
      std::tie(x, y) = std::pair(c * x - s * y, s * x + c * y);
    };
    for (unsigned int k = 0; k < VDimension; ++k)
    {
      rotate(a[k][p], a[k][q]);
    }
    for (unsigned int k = 0; k < VDimension; ++k)
    {
      rotate(a[p][k], a[q][k]);
    }
  }
  std::array<long double, VDimension> values{};
  for (unsigned int i = 0; i < VDimension; ++i)
  {
    values[i] = a[i][i];
  }
  std::sort(values.begin(), values.end());
  return values;
}

/** Tensors with repeated, zero and widely spread eigenvalues, along the axes and in random orientations. */
template <unsigned int VDimension>
typename TensorImage<double, VDimension>::Pointer
HardTensors()
{
  const std::vector<std::array<double, 3>> spectra{ { 0, 0, 0 },
                                                    { 1, 1, 1 },
                                                    { 4, 4, 0 },
                                                    { 0, 0, -3 },
                                                    { 1, 1 + 1e-9, 1 - 1e-9 },
                                                    { 1e8, 1, 1e-8 },
                                                    { -2, 2, 0 },
                                                    { 1e-100, 2e-100, 2e-100 },
                                                    { 1e100, -1e100, 1 },
                                                    { 1, 2, 3 } };
  auto image = EmptyImage<TensorImage<double, VDimension>>(itk::Size<VDimension>::Filled(VDimension == 2 ? 40 : 12));
  std::mt19937                     engine(1);
  std::normal_distribution<double> normal;
  for (itk::SizeValueType i = 0; i < image->GetBufferedRegion().GetNumberOfPixels(); ++i)
  {
    vnl_vector_fixed<double, VDimension> mirror(0.0);
    std::generate_n(mirror.begin(), i < spectra.size() ? 0 : VDimension, [&] { return normal(engine); });
    mirror.normalize();
    itk::Matrix<double, VDimension, VDimension> reflection = itk::Matrix<double, VDimension, VDimension>::GetIdentity();
    reflection.GetVnlMatrix() -= 2.0 * outer_product(mirror, mirror);
    itk::SymmetricSecondRankTensor<double, VDimension> diagonal;
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      diagonal(axis, axis) = spectra[i % spectra.size()][axis];
    }
    image->GetBufferPointer()[i] = diagonal.Rotate(reflection);
  }
  return image;
}

/** The largest error of any tensor's ascending eigenvalues, over that tensor's own largest. */
template <unsigned int VDimension>
double
EigenvalueError(const TensorImage<double, VDimension> & tensors, const Samples & eigenvalues)
{
  double worst = 0;
  for (itk::SizeValueType i = 0; i < tensors.GetBufferedRegion().GetNumberOfPixels(); ++i)
  {
    const auto                wide = ReferenceEigenvalues<VDimension>(tensors.GetBufferPointer()[i]);
    const std::vector<double> expected(wide.begin(), wide.end());
    const Samples             actual{ static_cast<const double *>(eigenvalues.data) + i * VDimension,
                          VDimension,
                          eigenvalues.type };
    worst = std::max(worst, RelativeError(actual, SamplesOf(expected)));
  }
  return worst;
}
} // namespace test

#endif
