// SPDX-License-Identifier: Apache-2.0
#include "support/GaussianReference.h"

#include "core/gaussian/Lines.h"
#include "core/gaussian/Schedule.h"

#include <algorithm>

namespace test
{
namespace
{
using namespace cuda::detail;
using Combination = cuda::GaussianProgram::Combination;

/** Replaces each line along `axis` by what `filter` makes of it. */
template <typename T, typename TFilter>
Picture<T>
MapLines(Picture<T> picture, unsigned int axis, const TFilter & filter)
{
  const Lines    lines = LinesAlong(axis, picture.size, picture.components);
  const Steps    steps = StepsAlong(axis, picture.size, picture.components);
  std::vector<T> line(lines.length);
  for (int index = 0; index < lines.count; ++index)
  {
    T * const first = &picture.values[index / lines.byGroup.divisor * steps.group + index % lines.byGroup.divisor];
    for (int i = 0; i < lines.length; ++i)
    {
      line[i] = first[i * steps.sample];
    }
    line = filter(line);
    for (int i = 0; i < lines.length; ++i)
    {
      first[i * steps.sample] = line[i];
    }
  }
  return picture;
}

template <typename T>
Picture<T>
Combine(const cuda::GaussianProgram & program, const std::vector<Picture<T>> & fields)
{
  const int  outputs = program.OutputsPerComponent();
  Picture<T> result{ fields[0].size, fields[0].components * outputs };
  for (std::size_t i = 0; i < result.values.size(); ++i)
  {
    long double sum = 0;
    for (unsigned int k = 0; k < fields.size(); ++k)
    {
      const long double term = fields[k].values[i / outputs];
      sum += program.combination == Combination::Norm     ? term * term
             : program.combination == Combination::Vector ? term * program.rotation[i % outputs][k]
             : outputs == 1 || k == i % outputs           ? term
                                                          : 0;
    }
    result.values[i] = static_cast<T>(program.combination == Combination::Norm ? std::sqrt(sum) : sum);
  }
  return result;
}

/** Each state is kept relative to the sample beside it, so that a plateau's derivative is zero and not rounding. */
std::vector<long double>
ReferenceLine(const Waves & waves, long double gain, const std::vector<long double> & line)
{
  std::vector<long double> result(line.size());
  for (unsigned int i = 0; i < 4; ++i)
  {
    const bool backward = i >= 2;
    const auto pole = waves.poles[i % 2];
    const auto weight = (backward && waves.order == 1 ? -gain : gain) * waves.weights[i % 2] * pole / (pole - 1.0L);
    std::complex<long double> state = 0;
    for (std::size_t done = 1; done < line.size(); ++done)
    {
      const std::size_t n = backward ? line.size() - 1 - done : done;
      state = pole * state + (line[n] - line[backward ? n + 1 : n - 1]);
      result[n] += (weight * state).real();
    }
  }
  for (std::size_t n = 0; n < line.size() && waves.order == 0; ++n)
  {
    result[n] += gain * line[n];
  }
  return result;
}

template <typename TReal>
std::vector<TReal>
SimulatedLine(const Waves &           waves,
              const Poles<TReal> &    poles,
              const Response<TReal> & response,
              std::vector<TReal>      line)
{
  const std::size_t length = line.size();
  const std::size_t count = DivideUp<std::size_t>(length, SegmentLength);
  line.resize(count * SegmentLength, line.back());

  std::vector<Segment<TReal>>     segments(count);
  std::vector<TReal>              levels(count);
  std::vector<Measurement<TReal>> added(count);
  std::vector<States<TReal>>      states(count);
  for (std::size_t i = 0; i < count; ++i)
  {
    std::copy_n(&line[i * SegmentLength], SegmentLength, segments[i].values);
    levels[i] = poles.TakeLevel(segments[i]);
    added[i] = poles.Measure(segments[i]);
  }
  for (unsigned int run = 0; run < 4; ++run)
  {
    const unsigned int backward = run / 2;
    const unsigned int pole = run % 2;
    Baton<TReal> baton{ {}, TakesDifferences(waves) ? 0 : (backward != 0 ? line.back() : line.front()) * poles.shrink };
    for (std::size_t done = 0; done < count; ++done)
    {
      const std::size_t i = backward != 0 ? count - 1 - done : done;
      const auto        entering = baton.At(levels[i], poles.steady[pole]);
      baton = { MultiplyAdd(poles.segmentJump[pole], entering, added[i].leaving[backward][pole]), levels[i] };
      states[i][backward][pole] = entering;
    }
  }
  for (std::size_t i = 0; i < count; ++i)
  {
    response.Apply(
      poles, MakeGains(waves, poles), segments[i], levels[i], added[i].halfway, states[i], [&](int k, TReal result) {
        line[i * SegmentLength + k] = result;
      });
  }
  line.resize(length);
  return line;
}

template <typename TReal>
std::vector<TReal>
HalfDifferences(std::vector<TReal> line)
{
  for (std::size_t i = 0; i < line.size(); ++i)
  {
    line[i] = HalfDifference<TReal>(line[std::min(i + 1, line.size() - 1)], line[i]);
  }
  return line;
}

template <typename TReal>
Picture<TReal>
SimulatedField(unsigned int axis, const ScheduledField & field, const Picture<TReal> & source)
{
  const auto poles = MakePoles<TReal>(field.waves, 1);
  const auto response = MakeResponse<TReal>(field.waves);
  return MapLines(field.differenceAxis == NoAxis ? source
                                                 : MapLines(source, field.differenceAxis, HalfDifferences<TReal>),
                  axis,
                  [&](const auto & line) { return SimulatedLine(field.waves, poles, response, line); });
}
} // namespace

Picture<double>
ReferenceGaussian(const cuda::GaussianProgram & program, const Picture<double> & input)
{
  std::vector<Picture<long double>> fields{ input.As<long double>() };
  for (const auto & pass : program.passes)
  {
    const bool isWeighted = &pass == &program.passes.back() && program.combination != Combination::None;
    std::vector<Picture<long double>> next;
    for (const auto & field : pass.fields)
    {
      const Waves       waves = WavesOf(field.recursion);
      const long double gain = waves.gain * (isWeighted ? program.weights[next.size()] : 1);
      next.push_back(
        MapLines(fields[field.source], pass.axis, [&](const auto & line) { return ReferenceLine(waves, gain, line); }));
    }
    fields = std::move(next);
  }
  return Combine(program, fields).As<double>();
}

template <typename TReal>
Picture<TReal>
SimulatedGaussian(const cuda::GaussianProgram & program, const Picture<TReal> & input)
{
  const Schedule              schedule = MakeSchedule(program);
  std::vector<Picture<TReal>> fields{ input };
  for (const ScheduledPass & pass : schedule.passes)
  {
    std::vector<Picture<TReal>> next;
    for (const ScheduledField & field : pass.fields)
    {
      Picture<TReal> source = fields[field.source];
      if (&pass == &schedule.passes.front() && schedule.leading[next.size()])
      {
        const ScheduledPass & leading = *schedule.leading[next.size()];
        source = SimulatedField(leading.axis, leading.fields.front(), source);
      }
      next.push_back(SimulatedField(pass.axis, field, source));
    }
    fields = std::move(next);
  }
  return Combine(program, fields);
}

template Picture<float>
SimulatedGaussian(const cuda::GaussianProgram &, const Picture<float> &);
template Picture<double>
SimulatedGaussian(const cuda::GaussianProgram &, const Picture<double> &);

double
LocalError(const Samples & actual, const Picture<double> & expected, int radius, double least)
{
  if (actual.count != expected.values.size() || actual.count == 0)
  {
    return HUGE_VAL;
  }
  Picture<double> differences{ expected.size };
  Picture<double> magnitudes{ expected.size };
  for (std::size_t i = 0; i < actual.count; ++i)
  {
    const double value = expected.values[i];
    if (std::isfinite(actual[i]) != std::isfinite(value))
    {
      return HUGE_VAL;
    }
    if (std::isfinite(value))
    {
      double & difference = differences.values[i / expected.components];
      double & magnitude = magnitudes.values[i / expected.components];
      difference = std::max(difference, std::abs(actual[i] - value));
      magnitude = std::max(magnitude, std::abs(value));
    }
  }
  const auto widen = [radius](const std::vector<double> & line) {
    const auto          length = static_cast<int>(line.size());
    std::vector<double> widened(length);
    for (int i = 0; i < length; ++i)
    {
      widened[i] =
        *std::max_element(line.begin() + std::max(i - radius, 0), line.begin() + std::min(i + radius + 1, length));
    }
    return widened;
  };
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    differences = MapLines(differences, axis, widen);
    magnitudes = MapLines(magnitudes, axis, widen);
  }
  double worst = 0;
  for (std::size_t i = 0; i < differences.values.size(); ++i)
  {
    worst = std::max(worst, differences.values[i] / std::max(magnitudes.values[i], least));
  }
  return worst;
}
} // namespace test
