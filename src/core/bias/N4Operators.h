// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_bias_N4Operators_h
#define CudaImageFeatures_src_bias_N4Operators_h

#include "core/bias/Histogram.h"
#include "core/bias/Spline.h"
#include "core/pointwise/Pointwise.h"

// What N4 does to single pixels and control points. An operator with a value among its arguments maps one image to
// another. In an image of logarithms, NaN stands for a pixel that does not count.
namespace itk::CudaFeatures::detail::bias
{
/** Pixels of any listed type. They are null for an image that is left out. */
struct AnyPixels
{
  void *     data;
  ScalarType type;

  template <typename TReal>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TReal
  Read(std::int64_t index) const
  {
    TReal value = 0;
    VisitScalarType(type, [&](auto zero) { value = static_cast<TReal>(static_cast<decltype(zero) *>(data)[index]); });
    return value;
  }

  template <typename TReal>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  Write(std::int64_t index, TReal value) const
  {
    VisitScalarType(type,
                    [&](auto zero) { static_cast<decltype(zero) *>(data)[index] = ConvertTo<decltype(zero)>(value); });
  }
};

/** Samples that are spread evenly from the first pixel of each axis to the last. */
struct Sampling
{
  Extent pixels;
  Extent samples;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                                              PixelOf(unsigned int axis, std::int64_t sample) const
  {
    const std::int64_t gaps = samples[axis] - 1;
    return samples[axis] == pixels[axis] ? sample : (2 * sample * (pixels[axis] - 1) + gaps) / (2 * gaps);
  }

  /** The samples whose pixels lie in a box. */
  [[nodiscard]] Box
  Within(const Box & box) const
  {
    Box within{};
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const auto before = [&](std::int64_t pixel) {
        return pixel == 0              ? 0
               : pixel == pixels[axis] ? samples[axis]
                                       : DivideUp((2 * pixel - 1) * (samples[axis] - 1), 2 * (pixels[axis] - 1));
      };
      within.start[axis] = before(box.start[axis]);
      within.size[axis] = before(box.End(axis)) - within.start[axis];
    }
    return within;
  }
};

/** A box of the images that the field is fitted to. */
struct N4Inputs
{
  Box       box;
  AnyPixels input;
  AnyPixels mask;
  AnyPixels confidence;
};

/** Fills the samples `within` the inputs' box. */
struct TakeLogarithms
{
  N4Inputs inputs;
  Sampling sampling;
  Box      within;
  /** The mask selects the pixels that equal the label, or else all the others. */
  double  label;
  bool    selectsLabel;
  bool    onlyPositive;
  float * logarithms;
  float * confidences;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int column, int row) const
  {
    const auto   height = static_cast<int>(within.size[1]);
    const Extent sample{ within.start[0] + column, within.start[1] + row % height, within.start[2] + row / height };
    const auto inBox = [&](unsigned int axis) { return sampling.PixelOf(axis, sample[axis]) - inputs.box.start[axis]; };
    const std::int64_t from = inBox(0) + inputs.box.size[0] * (inBox(1) + inputs.box.size[1] * inBox(2));
    const std::int64_t to = sample[0] + sampling.samples[0] * (sample[1] + sampling.samples[1] * sample[2]);

    bool counts = true;
    if (inputs.mask.data != nullptr)
    {
      const auto mask = inputs.mask.Read<double>(from);
      counts = (mask == label) == selectsLabel && !(onlyPositive && std::isnan(mask));
    }
    if (confidences != nullptr)
    {
      confidences[to] = inputs.confidence.Read<float>(from);
      counts = counts && confidences[to] > 0;
    }
    float logarithm = NAN;
    if (counts)
    {
      // This is the one double of a pixel. It gives the CPU's float, on which ITK's first histogram can turn.
      const auto value = inputs.input.Read<double>(from);
      logarithm = value > 0 ? static_cast<float>(std::log(value)) : onlyPositive ? NAN : static_cast<float>(value);
    }
    logarithms[to] = std::isfinite(logarithm) ? logarithm : NAN;
  }
};

struct DropBelow
{
  const float * threshold;

  ITK_CUDA_FEATURES_HOST_DEVICE float
  operator()(float logarithm, int, int) const
  {
    return logarithm < *threshold ? NAN : logarithm;
  }
};

struct SubtractField
{
  RowSplines field;

  ITK_CUDA_FEATURES_HOST_DEVICE float
  operator()(float logarithm, int column, int row) const
  {
    return logarithm - field.At(column, row);
  }
};

/** The field before a step over the field after it. */
struct FieldRatio
{
  RowSplines change;

  ITK_CUDA_FEATURES_HOST_DEVICE float
  operator()(float logarithm, int column, int row) const
  {
    return std::isnan(logarithm) ? NAN : std::exp(-change.At(column, row));
  }
};

/** A pixel's weight in the fit. */
struct Weigh
{
  const float * confidences;
  int           width;

  ITK_CUDA_FEATURES_HOST_DEVICE float
  operator()(float logarithm, int column, int row) const
  {
    return std::isnan(logarithm) ? 0 : confidences == nullptr ? 1 : confidences[std::int64_t{ row } * width + column];
  }
};

/** What sharpening takes from a pixel, times the pixel's weight. */
struct WeighResidual
{
  Weigh         weigh;
  Histogram     histogram;
  const float * shifts;

  ITK_CUDA_FEATURES_HOST_DEVICE float
  operator()(float logarithm, int column, int row) const
  {
    const BinScale scale = *histogram.scale;
    const float    position = scale.PositionOf(logarithm);
    if (std::isnan(position))
    {
      return 0;
    }
    // As in ITK, a pixel on either side of the bins is sharpened to the last one's value.
    const int   last = histogram.bins - 1;
    const bool  isInside = position >= 0 && position < static_cast<float>(last);
    const int   bin = isInside ? static_cast<int>(position) : last;
    const float slope = isInside ? shifts[bin + 1] - shifts[bin] : scale.step;
    return weigh(logarithm, column, row) * (shifts[bin] + slope * (position - static_cast<float>(bin)));
  }
};

/** Adds the weighted mean of its residuals to each control point. */
struct UpdateLattice
{
  const float * divisors;
  /** This holds the sums of the residuals, and gets the change of the field. */
  float * changes;
  float * lattice;
  int     width;
  /** The field was zero before the first step, whatever the lattice held. */
  bool isFirst;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int column, int row) const
  {
    // ITK takes a smaller divisor for zero.
    constexpr float LeastDivisor = 1.1920929e-8F;
    const int       point = row * width + column;
    const float     mean = changes[point] / divisors[point];
    const float     step = divisors[point] > LeastDivisor && std::isfinite(mean) ? mean : 0;
    lattice[point] += step;
    changes[point] = isFirst ? lattice[point] : step;
  }
};

struct ClearLattice
{
  float * lattice;
  int     width;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int column, int row) const
  {
    lattice[row * width + column] = 0;
  }
};

/** Gives the spline a weighted mean of zero over the pixels. One thread does it all. */
struct CenterLattice
{
  /** For each control point, the sum of its weights over the pixels. */
  const float * masses;
  float *       lattice;
  int           points;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int, int) const
  {
    double mass = 0, moment = 0;
    for (int point = 0; point < points; ++point)
    {
      mass += masses[point];
      moment += masses[point] * lattice[point];
    }
    const auto mean = static_cast<float>(mass > 0 ? moment / mass : 0);
    for (int point = 0; point < points; ++point)
    {
      lattice[point] -= mean;
    }
  }
};

template <typename TReal>
struct DivideByField
{
  RowSplines logarithm;
  int        width;
  AnyPixels  input;
  AnyPixels  output;
  float *    field;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int column, int row) const
  {
    const std::int64_t index = std::int64_t{ row } * width + column;
    const float        factor = std::exp(logarithm.At(column, row));
    output.Write(index, input.Read<TReal>(index) / factor);
    if (field != nullptr)
    {
      field[index] = factor;
    }
  }
};
} // namespace itk::CudaFeatures::detail::bias

#endif
