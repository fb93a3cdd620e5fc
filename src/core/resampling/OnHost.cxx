// SPDX-License-Identifier: Apache-2.0
#include "core/resampling/Dispatch.h"
#include "core/resampling/Prefilter.h"

namespace itk::CudaFeatures::detail
{
namespace
{
/** Calls `visit` for each index below `count`, in tasks of about equal work. Each index stands for `pixels`. */
template <typename TVisit>
void
InTasks(const ParallelLoop & loop, std::int64_t count, std::int64_t pixels, const TVisit & visit)
{
  constexpr std::int64_t PixelsOfATask = 1 << 14;
  const std::int64_t     length = DivideUp(PixelsOfATask, pixels);
  loop(DivideUp(count, length), [&](std::int64_t task) {
    for (std::int64_t i = task * length; i < Min(task * length + length, count); ++i)
    {
      visit(i);
    }
  });
}

void
ForEachRow(const ParallelLoop & loop, const Extent & size, const std::function<void(Index, std::int64_t)> & visit)
{
  InTasks(loop, size[1] * size[2], size[0], [&](std::int64_t row) {
    visit(ToPixelIndex<3>(Extent{ 0, row % size[1], row / size[1] }), row * size[0]);
  });
}

template <typename TOperator>
void
ForEachPixel(const ParallelLoop & loop, const TOperator & compute, const Extent & size)
{
  ForEachRow(loop, size, [&](Index index, std::int64_t offset) {
    for (const auto row = compute.locator.RowOf(index); index[0] < size[0]; ++index[0])
    {
      compute(row, index, offset + index[0]);
    }
  });
}

template <typename TReal>
Volume
Converted(const Volume & input)
{
  Volume converted = MakeHostVolume(input.box, { ScalarTypeOf<TReal>, input.pixel.components });
  VisitScalarType(input.pixel.type, [&](auto zero) {
    std::copy_n(static_cast<const decltype(zero) *>(input.data),
                PixelCount(input.box.size) * input.pixel.components,
                static_cast<TReal *>(converted.data));
  });
  return converted;
}

template <typename TReal>
void
FilterInPlace(const ParallelLoop & loop, const Prefilter<TReal> & filter, const AxisLines & lines, TReal * values)
{
  constexpr int Segment = Prefilter<TReal>::Segment;
  InTasks(loop, lines.count, lines.length, [&](std::int64_t line) {
    TReal * const      first = values + lines.StartOf(line);
    std::vector<TReal> samples(RoundUp(lines.length, Segment) + 2 * filter.halo);
    for (std::size_t i = 0; i < samples.size(); ++i)
    {
      samples[i] = first[Mirror(static_cast<int>(i) - filter.halo, lines.length) * lines.stride];
    }
    for (int start = 0; start < lines.length; start += Segment)
    {
      const auto coefficients = filter([&](int i) { return samples[filter.halo + start + i]; });
      for (int i = 0; i < Min(Segment, lines.length - start); ++i)
      {
        first[(start + i) * lines.stride] = coefficients[i];
      }
    }
  });
}

/** Returns the volume that the operator reads. */
Volume
Prepare(const ParallelLoop & loop, const Interpolation & interpolation, const Volume & input, ScalarType type)
{
  const bool filters = NeedsCoefficients(interpolation, input);
  Volume     prepared = input;
  if (filters || type != input.pixel.type)
  {
    VisitReal(NeedsDouble(type), [&](auto zero) {
      using Real = decltype(zero);
      prepared = Converted<Real>(input);
      for (unsigned int axis = 0; filters && axis < 3; ++axis)
      {
        if (input.box.size[axis] > 1)
        {
          FilterInPlace(loop,
                        Prefilter<Real>(interpolation.splineOrder),
                        { input.box.size, input.pixel.components, axis },
                        static_cast<Real *>(prepared.data));
        }
      }
    });
  }
  return prepared;
}

/** One locator for both kinds, which halves the operators that are compiled here. */
struct EitherLocator
{
  const LinearLocator * linear;
  const ChainLocator *  chain;
  PixelRounding         rounding;

  using Row = LinearLocator::Row;

  [[nodiscard]] Row
  RowOf(const Index & index) const
  {
    return linear != nullptr ? linear->RowOf(index) : chain->RowOf(index);
  }

  template <typename TReal>
  [[nodiscard]] Position<TReal, 3>
  Find(const Row & row, const Index & index) const
  {
    return linear != nullptr ? linear->Find<TReal>(row, index) : chain->Find<TReal>(row, index);
  }

  [[nodiscard]] double
  Exact(const Index & index, unsigned int axis) const
  {
    return linear != nullptr ? linear->Exact(index, axis) : chain->Exact(index, axis);
  }

  [[nodiscard]] float
  Doubt() const
  {
    return linear != nullptr ? linear->Doubt() : chain->Doubt();
  }
};
} // namespace

void
FillOnHost(const CoordinateTables & tables, const ResampleParameters & parameters, const Route & route)
{
  const auto locate = [&](const Extent & index) {
    return parameters.locate ? parameters.locate(index) : route.Exact()(index);
  };
  for (std::int64_t entry = 0; entry < tables.Entries(); ++entry)
  {
    tables.Fill(entry, locate);
  }
}

void
RunOnHost(const ParallelLoop & loop, const ResampleParameters & parameters, const Volume & input, const Volume & output)
{
  Validate(parameters, input, output);
  const Route         route(parameters, input.box, output.box);
  const ChainLocator  chain = route.Chain(route.Fields());
  const bool          isLinear = route.Fields().empty();
  LinearLocator       linear = route.Linear();
  std::vector<double> tables(isLinear ? linear.tables.Values() : 0);
  if (isLinear)
  {
    linear.tables.values = tables.data();
    FillOnHost(linear.tables, parameters, route);
  }
  const ScalarType type = SampledType(parameters, input.pixel.type, output.pixel.type);
  VisitGather(parameters,
              EitherLocator{ isLinear ? &linear : nullptr, &chain, chain.rounding },
              { input.box, Prepare(loop, parameters.interpolation, input, type), output },
              [&](const auto & gather) { ForEachPixel(loop, gather, output.box.size); });
}

void
RunOnHost(const ParallelLoop & loop, const TransformFieldParameters & parameters, const Volume & output)
{
  Validate(parameters, output);
  const Route route(parameters, output.box);
  ForEachPixel(loop, TransformFieldOf(route, route.Fields(), output), output.box.size);
}
} // namespace itk::CudaFeatures::detail
