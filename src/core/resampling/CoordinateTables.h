// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_CoordinateTables_h
#define CudaImageFeatures_src_CoordinateTables_h

#include "core/resampling/ExactChain.h"

namespace itk::CudaFeatures::detail
{
/** ITK's continuous indices for a linear transform. ITK transforms both ends of each row of the whole output, and
 * blends between them.
 *
 * Where each axis of the input follows a single axis of the output, the tables hold the results, and a pixel costs no
 * arithmetic. Otherwise they hold the share of the row for each column, and then the start and the span of each row. */
struct CoordinateTables
{
  static constexpr int ValuesOfARow = 6;

  double *  values;
  Precision round;
  Extent    outputStart;
  Index     outputSize;
  /** These are the first column of the whole output, and its number of columns. */
  std::int64_t rowStart;
  std::int64_t rowLength;
  bool         isAligned;
  /** For each axis of the input, this is the axis of the output that it follows. */
  Index follows;
  int   longestAxis;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                                              Rows() const
  {
    return std::int64_t{ outputSize[1] } * outputSize[2];
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                                              Entries() const
  {
    return isAligned ? 3 * std::int64_t{ longestAxis } : outputSize[0] + Rows();
  }

  [[nodiscard]] std::int64_t
  Values() const
  {
    return isAligned ? Entries() : outputSize[0] + ValuesOfARow * Rows();
  }

  /** `locate` maps an index of the output to a continuous one of the input. */
#ifdef __CUDACC__
#  pragma nv_exec_check_disable
#endif
  template <typename TLocate>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  Fill(std::int64_t entry, const TLocate & locate) const
  {
    if (!isAligned && entry < outputSize[0])
    {
      values[entry] = ShareAt(entry);
      return;
    }
    const std::int64_t row = entry - outputSize[0];
    const auto         axis = static_cast<int>(isAligned ? entry / longestAxis : 0);
    Extent             index{};
    if (isAligned)
    {
      index[follows[axis]] = entry % longestAxis;
    }
    else
    {
      index = { 0, row % outputSize[1], row / outputSize[1] };
    }
    const Point start = locate(Extent{ rowStart, outputStart[1] + index[1], outputStart[2] + index[2] });
    const Point end = locate(Extent{ rowStart + rowLength, outputStart[1] + index[1], outputStart[2] + index[2] });
    if (isAligned)
    {
      values[entry] = Blend(start[axis], round(end[axis] - start[axis]), ShareAt(index[0]));
      return;
    }
    double * ofRow = values + outputSize[0] + ValuesOfARow * row;
    for (unsigned int i = 0; i < 3; ++i)
    {
      ofRow[i] = start[i];
      ofRow[3 + i] = round(end[i] - start[i]);
    }
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Aligned(const Index & index, unsigned int axis) const
  {
    return values[static_cast<int>(axis) * longestAxis + Pick(index, follows[axis])];
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Blended(const Index & index, unsigned int axis) const
  {
    const double * ofRow =
      values + outputSize[0] + ValuesOfARow * (index[1] + std::int64_t{ outputSize[1] } * index[2]);
    return Blend(ofRow[axis], ofRow[3 + axis], values[index[0]]);
  }

private:
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  ShareAt(std::int64_t column) const
  {
    return static_cast<double>(outputStart[0] + column - rowStart) / static_cast<double>(rowLength);
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Blend(double start, double span, double share) const
  {
    return round(start + RoundedProduct(share, span));
  }
};
} // namespace itk::CudaFeatures::detail

#endif
