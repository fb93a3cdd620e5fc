// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_FieldOperators_h
#define CudaImageFeatures_src_FieldOperators_h

#include "CudaImageFeatures/Warp.h"
#include "core/sampling/Placement.h"

// Per-pixel code for displacement fields. An operator is called with a pixel's index and its offset in pixels.
namespace itk::CudaFeatures::detail
{
/** What becomes of an interpolated value in the pixel type that it is stored in. */
enum class Storage
{
  Unchanged,
  Float,
  Truncated,
  Rounded
};

inline Storage
StorageOf(ScalarType type, bool rounds)
{
  return type == ScalarTypeOf<double>  ? Storage::Unchanged
         : type == ScalarTypeOf<float> ? Storage::Float
         : rounds                      ? Storage::Rounded
                                       : Storage::Truncated;
}

/** Truncates the sum without rounding it first: ITK's doubles make 99 of 100 - 1e-9, and a float would not. */
template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
Truncated(const Sample<TReal> & sample)
{
  constexpr auto LostInDouble = static_cast<TReal>(1e-14);
  const TReal    whole = std::trunc(sample.nearest);
  const TReal    rest = (sample.nearest - whole) + sample.change;
  return whole + (whole + rest >= 0 ? std::floor(rest + LostInDouble) : std::ceil(rest - LostInDouble));
}

template <typename T, unsigned int VLength>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<T, VLength>
                              ScaledSum(T scale, const Vec<T, VLength> & scaled, const Vec<T, VLength> & added = {})
{
  Vec<T, VLength> sum{};
  ITK_CUDA_FEATURES_UNROLL
  for (unsigned int i = 0; i < VLength; ++i)
  {
    sum[i] = scale * scaled[i] + added[i];
  }
  return sum;
}

template <typename TReal, unsigned int VDimension>
struct WarpOperator
{
  Sampler<TReal, VDimension> input;
  GridMap<TReal, VDimension> toInput;
  /** The piece starts here in the output. One map serves all pieces, so that the cut does not change the rounding. */
  PixelIndex<VDimension>         start;
  const Vec<TReal, VDimension> * field;
  TReal *                        output;
  TReal                          padding;
  bool                           interpolates;
  Storage                        storage;
  bool                           propagatesNaN = false;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const PixelIndex<VDimension> & index, std::int64_t offset) const
  {
    const Vec<TReal, VDimension> displacement = field[offset];
    const auto                   position = toInput(ScaledSum(1, index, start), displacement);
    TReal                        value = padding;
    if (input.Contains(position))
    {
      const Sample<TReal> sample = interpolates
                                     ? input.InterpolateInside(position)
                                     : Sample<TReal>{ input.pixels[OffsetOf(position.nearest, input.size)], 0 };
      value = storage == Storage::Truncated ? Truncated(sample) : sample.nearest + sample.change;
      value = storage == Storage::Rounded ? std::rint(value) : value;
    }
    else if (propagatesNaN && std::isnan(Dot(displacement, displacement)))
    {
      value = static_cast<TReal>(NAN);
    }
    output[offset] = storage == Storage::Float ? static_cast<float>(value) : value;
  }
};

/** The operator for a whole output, whose pixels and field a piece may then replace with its own. */
template <typename TReal, unsigned int VDimension>
WarpOperator<TReal, VDimension>
MakeWarpOperator(const WarpParameters & parameters,
                 const Volume &         input,
                 const Volume &         field,
                 const Volume &         output,
                 ScalarType             storedType)
{
  return { SamplerOf<TReal, VDimension>(input),
           MapBetween<TReal, VDimension>(parameters.output, output.box, parameters.input, input.box),
           {},
           VectorsOf<TReal, VDimension>(field),
           static_cast<TReal *>(output.data),
           static_cast<TReal>(parameters.edgePaddingValue),
           parameters.interpolation == WarpParameters::Interpolation::Linear,
           StorageOf(storedType, parameters.rounds),
           parameters.propagatesNaN };
}

/** A field at the pixels of another grid. */
template <typename TReal, unsigned int VDimension>
struct ResampleOperator
{
  Sampler<TReal, VDimension, VDimension> field;
  GridMap<TReal, VDimension>             toField;
  Vec<TReal, VDimension> *               output;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const PixelIndex<VDimension> & index, std::int64_t offset) const
  {
    output[offset] = field.InterpolateVector(toField(index));
  }
};

/** The displacement of following `first` and then `second`, which share a grid. */
template <typename TReal, unsigned int VDimension>
struct ComposeOperator
{
  const Vec<TReal, VDimension> *         first;
  Sampler<TReal, VDimension, VDimension> second;
  Matrix<TReal, VDimension>              indexPerDisplacement;
  Vec<TReal, VDimension> *               output;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const PixelIndex<VDimension> & index, std::int64_t offset) const
  {
    const Vec<TReal, VDimension> step = first[offset];
    const auto reached = Position<TReal, VDimension>{ index, {} }.Moved(Multiply(indexPerDisplacement, step));
    output[offset] = ScaledSum<TReal>(1, step, second.InterpolateVector(reached));
  }
};

/** The output may be either input, and `added` may be null. */
template <typename TReal, unsigned int VDimension>
struct ScaledSumOperator
{
  TReal                          scale;
  const Vec<TReal, VDimension> * scaled;
  const Vec<TReal, VDimension> * added;
  Vec<TReal, VDimension> *       output;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const PixelIndex<VDimension> &, std::int64_t offset) const
  {
    output[offset] = ScaledSum(scale, scaled[offset], added != nullptr ? added[offset] : Vec<TReal, VDimension>{});
  }
};

/** Keeps the vector itself, so that the host can measure it in double, as ITK does. NaN is never the longest. */
template <typename TReal, unsigned int VDimension>
struct LongestVectorOperator
{
  struct Total
  {
    TReal                  squaredLength = 0;
    Vec<TReal, VDimension> vector{};

    friend ITK_CUDA_FEATURES_HOST_DEVICE Total
    operator+(const Total & a, const Total & b)
    {
      return b.squaredLength > a.squaredLength ? b : a;
    }
  };
  using Result = Total;

  const Vec<TReal, VDimension> * field;

  ITK_CUDA_FEATURES_HOST_DEVICE Total
  operator()(const PixelIndex<VDimension> &, std::int64_t offset) const
  {
    return { Dot(field[offset], field[offset]), field[offset] };
  }
};
} // namespace itk::CudaFeatures::detail

#endif
