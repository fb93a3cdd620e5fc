// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Frame_h
#define CudaImageFeatures_detail_Frame_h

#include "CudaImageFeatures/Geometry.h"
#include "CudaImageFeatures/detail/Arithmetic.h"

// A frame is the matrix that takes the derivatives along the axes of a grid to those along axes at right angles. It is
// the inverse of the transposed direction, and so the direction itself unless the grid is sheared.
namespace itk::CudaFeatures::detail
{
/** A product with a matrix. The identity is skipped, since its zeros would cost time and spread NaN. */
template <typename TReal, unsigned int VLength>
struct FrameChange
{
  explicit FrameChange(const Matrix<double, VLength> & frame = Identity<double, VLength>())
    : matrix(CastMatrix<TReal>(frame))
    , applies(!(frame == Identity<double, VLength>()))
  {}

  ITK_CUDA_FEATURES_HOST_DEVICE Vec<TReal, VLength>
                                operator()(const Vec<TReal, VLength> & components) const
  {
    return applies ? Multiply(matrix, components) : components;
  }

  Matrix<TReal, VLength> matrix;
  bool                   applies;
};

template <unsigned int VLength, unsigned int VWhole>
Vec<double, VLength>
Leading(const Vec<double, VWhole> & values)
{
  Vec<double, VLength> part{};
  for (unsigned int i = 0; i < VLength; ++i)
  {
    part[i] = values[i];
  }
  return part;
}

template <unsigned int VLength, unsigned int VWhole>
Matrix<double, VLength>
Leading(const Matrix<double, VWhole> & rows)
{
  Matrix<double, VLength> part{};
  for (unsigned int i = 0; i < VLength; ++i)
  {
    part[i] = Leading<VLength>(rows[i]);
  }
  return part;
}

/** Takes derivatives per pixel to physical ones, for a grid whose direction holds its frame. */
inline Matrix<double, 3>
FramePerPixel(const Grid & grid)
{
  Matrix<double, 3> frame{};
  for (unsigned int row = 0; row < grid.dimension; ++row)
  {
    for (unsigned int axis = 0; axis < grid.dimension; ++axis)
    {
      frame[row][axis] = grid.direction[row][axis] / grid.spacing[axis];
    }
  }
  return frame;
}

/** The weight of the product of the derivatives along each two axes in a squared length, or in a Laplacian. */
inline Matrix<double, 3>
MetricOf(const Matrix<double, 3> & frame)
{
  Matrix<double, 3> metric{};
  for (unsigned int i = 0; i < 3; ++i)
  {
    for (unsigned int j = 0; j < 3; ++j)
    {
      metric[i][j] = frame[0][i] * frame[0][j] + frame[1][i] * frame[1][j] + frame[2][i] * frame[2][j];
    }
  }
  return metric;
}

/** The matrix that changes the frame of a symmetric tensor, which is held as its upper triangle, row by row. */
inline Matrix<double, 6>
TensorFrame(const Matrix<double, 3> & frame, unsigned int dimension)
{
  const auto forEachElement = [dimension](const auto & visit) {
    unsigned int element = 0;
    for (unsigned int row = 0; row < dimension; ++row)
    {
      for (unsigned int column = row; column < dimension; ++column)
      {
        visit(element++, row, column);
      }
    }
  };
  Matrix<double, 6> change = Identity<double, 6>();
  forEachElement([&](unsigned int to, unsigned int i, unsigned int j) {
    forEachElement([&](unsigned int from, unsigned int k, unsigned int l) {
      change[to][from] = frame[i][k] * frame[j][l] + (k == l ? 0 : frame[i][l] * frame[j][k]);
    });
  });
  return change;
}
} // namespace itk::CudaFeatures::detail

#endif
