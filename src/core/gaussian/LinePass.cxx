// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/LinePass.h"

#include <algorithm>
#include <limits>

namespace itk::CudaFeatures::detail
{
namespace
{
/** The index of `key` among the tables' keys. A new key is added, and its table made by `make(index)`. */
template <typename TKey, typename TMake>
int
TableFor(std::vector<TKey> & keys, const TKey & key, const TMake & make)
{
  const auto index = static_cast<int>(std::find(keys.begin(), keys.end(), key) - keys.begin());
  if (index == MostTables)
  {
    throw Error("A pass of a Gaussian program has more than three different recursions.");
  }
  if (index == static_cast<int>(keys.size()))
  {
    keys.push_back(key);
    make(index);
  }
  return index;
}
} // namespace

template <typename TReal>
LinePass<TReal>
MakeLinePass(const ScheduledPass & pass, const PassArguments & arguments, Precision precision)
{
  const int  components = arguments.components;
  const auto isPadded = [](const Buffers & buffers) { return buffers.size[0] % SegmentLength == 0; };

  LinePass<TReal> result{};
  result.lines = LinesAlong(pass.axis, arguments.size, components, isPadded(arguments.destinations));
  result.sourceSteps = StepsAlong(pass.axis, arguments.sources.size, components);
  result.destinationSteps = StepsAlong(pass.axis, arguments.destinations.size, components);
  result.hasWholeSegments =
    pass.axis == 0 && components == 1 && arguments.sources.type == ScalarTypeOf<float> && isPadded(arguments.sources);
  result.sourceType = arguments.sources.type;
  result.destinationType = arguments.destinations.type;
  result.destinationBytes = static_cast<int>(SizeOf(result.destinationType));
  result.roundsToFloat = precision == Precision::DoubleThroughFloat;
  result.carries = static_cast<Carry<TReal> *>(arguments.carries);
  result.fieldCount = static_cast<int>(pass.fields.size());

  std::vector<double>              sigmas;
  std::vector<std::pair<int, int>> responseKeys;
  for (unsigned int i = 0; i < pass.fields.size(); ++i)
  {
    const auto & [source, axis, waves, factor] = pass.fields[i];
    auto & field = result.fields[i];
    field.source = arguments.sources.data[source];
    result.hasWholeSegments &= reinterpret_cast<std::uintptr_t>(field.source) % TexelBytes == 0;
    field.destination = i < arguments.destinations.data.size() ? arguments.destinations.data[i] : nullptr;
    field.feed = axis == NoAxis                        ? Feed::Samples
                 : axis == static_cast<int>(pass.axis) ? Feed::DifferencesAlong
                                                       : Feed::DifferencesAcross;
    if (factor)
    {
      const auto address = [&](int index) { return reinterpret_cast<std::intptr_t>(arguments.sources.data[index]); };
      field.feed = Feed::Products;
      field.factor = (address(*factor) - address(source)) / static_cast<int>(SizeOf(result.sourceType));
    }
    else if (field.feed == Feed::DifferencesAcross)
    {
      // The pass is along the last axis, so a group is a row: x counts its columns, and y the groups.
      const auto havingNeighbors = static_cast<int>(arguments.size[axis] - (arguments.continues[axis] ? 0 : 1));
      field.neighbor = StepsAlong(axis, arguments.sources.size, components).sample;
      field.neighborsEnd = Vec<int, 2>::Filled(std::numeric_limits<int>::max());
      field.neighborsEnd[axis] = havingNeighbors * (axis == 0 ? components : 1);
    }
    field.takesDifferences = TakesDifferences(waves);
    field.poles = TableFor(sigmas, waves.sigmaInPixels, [&](int index) {
      result.poles[index] = MakePoles<TReal>(pass.fields[i].waves, result.lines.segments);
    });
    field.response = TableFor(responseKeys, { field.poles, waves.order }, [&](int index) {
      result.responses[index] = MakeResponse<TReal>(pass.fields[i].waves);
    });
    field.gains = MakeGains(waves, result.poles[field.poles]);
  }
  return result;
}

#define INSTANTIATE(T) template LinePass<T> MakeLinePass<T>(const ScheduledPass &, const PassArguments &, Precision);
ITK_CUDA_FEATURES_FOR_EACH_REAL(INSTANTIATE)
} // namespace itk::CudaFeatures::detail
