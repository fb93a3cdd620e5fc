// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_metric_Similarity_h
#define CudaImageFeatures_src_metric_Similarity_h

#include "core/metric/Images.h"
#include "core/metric/Tuning.h"

// A metric over values that have been sampled already. It gives its value, and for each sample a force, which times the
// moving image's gradient is ITK's downhill derivative with respect to that sample's position.
namespace itk::CudaFeatures::detail
{
struct SampledImage
{
  const float * values;
  /** This is 0 where a sample does not count. If it is null, all do. */
  const std::uint8_t * valid;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  IsValid(int index) const
  {
    return valid == nullptr || valid[index] != 0;
  }
};

struct SampledPair
{
  SampledImage fixed;
  SampledImage moving;
  /** Only the neighbourhood correlation needs its samples to be a grid. For the others they may be a row. */
  Index size;
  /** Unless this is null, it says how often each pixel's neighbourhood counts. */
  const float * repeats = nullptr;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Count() const
  {
    return size[0] * size[1] * size[2];
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  IsValid(int index) const
  {
    return fixed.IsValid(index) && moving.IsValid(index);
  }
};

struct Comparison
{
  double       value;
  std::int64_t validPoints;
  /** The forces leave out this factor, which only a linear transform's derivative has. */
  double              meanFactor = 1;
  std::vector<double> joint = {};
};

/** Where a block of each sum leaves its totals. */
struct SumMemory : Array<float>
{
  explicit SumMemory(const Processor & processor)
    : Array(processor, MetricTuning::BlocksOfASum * MetricTuning::MostTotals)
  {}
};

/** The sums over a part of a neighbourhood, about their own means. */
struct alignas(16) Moments
{
  float count;
  float fixedMean;
  float movingMean;
  float fixedSquares;
  float movingSquares;
  float products;
  float padding[2];
};

/** One metric with its memory. Its functions allocate nothing. A null `forces` asks for the value alone. */
class Comparer
{
public:
  /** The neighbourhood correlation borrows `moments`, with room for each pixel, during each call. */
  Comparer(const Processor & processor, const Similarity & similarity, Moments * moments);

  /** Without `ranges`, Mattes takes those of each image's valid samples. */
  Comparison
  Compare(const Processor &       processor,
          const SampledPair &     pair,
          float *                 forces,
          const IntensityRanges * ranges = nullptr) const;

  /** `swappedForces`, unless null, are those of the pair with its images swapped, which the same sums give. */
  Comparison
  CompareNeighborhoods(const Processor &   processor,
                       const SampledPair & pair,
                       float *             forces,
                       float *             swappedForces) const;

private:
  Comparison
  CompareSquares(const Processor & processor, const SampledPair & pair, float * forces) const;
  Comparison
  Correlate(const Processor & processor, const SampledPair & pair, float * forces) const;
  Comparison
  CompareHistograms(const Processor &       processor,
                    const SampledPair &     pair,
                    float *                 forces,
                    const IntensityRanges * ranges) const;

  Similarity m_Similarity;
  double     m_Epsilon;
  SumMemory  m_Sums;
  Moments *  m_Moments;
  /** These are Mattes'. The table has the edges of its bins, and then the logarithms of its ratios. */
  Array<unsigned long long> m_Counts;
  Array<float>              m_Table;
};
} // namespace itk::CudaFeatures::detail

#endif
