// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Components.h"
#include "CudaImageFeatures/Distance.h"
#include "CudaImageFeatures/Labels.h"
#include "CudaImageFeatures/Morphology.h"
#include "CudaImageFeatures/Otsu.h"
#include "Filter.h"

#include <numeric>

namespace package
{
namespace
{
/** Files of reals often have NaN where they mean 0. */
constexpr PixelSet   Inside{ 0, 0, true, true };
constexpr MaskValues Marks{ Inside };

/** `run` takes a Processor and the volumes. */
template <typename TRun>
HostOperator
OnHost(const TRun & run)
{
  return { nullptr, [run](const Volumes & volumes, const HostLoop & loop) {
            // The number of loops is not known, so they have no share of the progress.
            run(Processor([&loop](std::int64_t count, const auto & work) { loop(count, work, 0); }), volumes);
          } };
}

template <typename TParameters>
Filter
OnEitherProcessor(const TParameters & parameters)
{
  const auto run = [parameters](const Processor & processor, const Volumes & volumes) {
    Run(processor, parameters, volumes.front(), volumes.back());
  };
  return { run, OnHost(run) };
}

StructuringElement
ElementOf(const std::vector<std::int64_t> & radius, const nb::bytes & flags)
{
  return { ForAxes<std::int64_t>(radius, 0), std::vector<bool>(flags.c_str(), flags.c_str() + flags.size()) };
}

/** The volumes are the image, a mask if there is one, the number that is found, and the output. */
struct MaskedVolumes
{
  explicit MaskedVolumes(const Volumes & volumes)
    : input(volumes.front())
    , mask(volumes.size() > 3 ? volumes[1] : Volume{})
    , found(volumes[volumes.size() - 2])
    , output(volumes.back())
  {
    // Work that is only queued has no place for the number.
    if (found.IsOnDevice())
    {
      found = {};
    }
  }

  Volume input;
  Volume mask;
  Volume found;
  Volume output;
};

Filter
Otsu()
{
  return { [](const Executor & executor, const Volumes & volumes) {
    const MaskedVolumes all(volumes);
    Run(executor, OtsuParameters{ 1, 0, Inside }, all.input, all.output, all.mask, all.found);
  } };
}

/** It finds the number of labels. It must wait for the device if it drops or sorts any. The CPU does neither. */
Filter
Label(bool fullyConnected, std::uint64_t leastSize, bool sorts)
{
  const ConnectedComponentParameters parameters{ fullyConnected, 0, Inside, Inside };
  const auto                         run = [=](const Executor & executor, const Volumes & volumes) {
    const MaskedVolumes all(volumes);
    std::uint32_t       count = 0;
    const Volume        counted{ all.found.data ? &count : nullptr, all.found.box, { ScalarTypeOf<std::uint32_t> } };
    if (leastSize <= 1 && !sorts)
    {
      Run(executor, parameters, all.input, all.output, all.mask, counted);
    }
    else
    {
      WithWorkspace(executor, [&](const Workspace & workspace) {
        const Volume labels = workspace.StandIn(all.output);
        Run(Portion(executor, 0.5), parameters, all.input, labels, all.mask, counted);
        const RelabelParameters choice{ leastSize, sorts, count + std::uint64_t{ 1 } };
        count = Relabel(Portion(executor, 0.5), choice, labels, all.output).value().sizes.size();
      });
    }
    if (all.found.data != nullptr)
    {
      *static_cast<double *>(all.found.data) = count;
    }
  };
  return { run, OnHost([parameters](const Processor & processor, const Volumes & volumes) {
             Run(processor, parameters, volumes.front(), volumes.back(), volumes.size() > 2 ? volumes[1] : Volume{});
           }) };
}

template <typename TRow>
void
Append(Rows & rows, const TRow & row)
{
  rows.append(reinterpret_cast<const char *>(&row), sizeof(row));
}

/** It has the layout of MEASURED in _cpu_labels.py. */
struct Measured
{
  std::int64_t          label;
  std::uint64_t         pixels;
  IndexBounds           bounds;
  Vec<std::uint64_t, 3> indexSums;
  double                minimum;
  double                maximum;
  double                sum;
  double                squaredDeviations;
};

/** The volumes are the labels, and any intensities. */
Rows
MeasureEachLabel(const Executor & executor, const Volumes & volumes)
{
  const auto measure = [&](const LabelStatisticsParameters & room) {
    return MeasureLabels(executor, room, volumes[0], volumes.size() > 1 ? volumes[1] : Volume{}, volumes[0].box);
  };
  Rows rows;
  for (const auto & [label, bounds, sums, pixels] : WithRoomForLabels(LabelStatisticsParameters{}, measure))
  {
    const double least = pixels.hasNaN ? NAN : pixels.minimum;
    const double greatest = pixels.hasNaN ? NAN : pixels.maximum;
    Append(rows, Measured{ label, pixels.count, bounds, sums, least, greatest, pixels.sum, pixels.squaredDeviations });
  }
  return rows;
}

/** Interpolates between the two nearest ranks, as NumPy does. It reorders the values. */
double
Quantile(std::vector<float> & values, double share)
{
  const double rank = share * static_cast<double>(values.size() - 1);
  const auto   below = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(values.begin(), below, values.end());
  const double above = below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
  return *below + (rank - std::floor(rank)) * (above - *below);
}

/** Returns Hausdorff's distance, its 95th percentile, and the mean distance. Neither mask may be empty. */
Vec<double, 3>
CompareSurfaces(const Processor & processor, const SurfaceParameters & parameters, const Volumes & volumes)
{
  auto [there, back] = FindSurfaceDistances(processor, parameters, volumes[0], volumes[1]);
  Vec<double, 3> result{};
  for (std::vector<float> * distances : { &there, &back })
  {
    result[2] += std::accumulate(distances->begin(), distances->end(), 0.0);
    result[1] = Max(result[1], Quantile(*distances, 0.95));
    result[0] = Max(result[0], Quantile(*distances, 1));
  }
  result[2] /= static_cast<double>(there.size() + back.size());
  return result;
}

/** It has the layout of COMPARED in _cpu_labels.py. */
struct Compared
{
  std::int64_t          label;
  Vec<std::uint64_t, 3> pixels;
  Vec<double, 3>        distances;
};

Volume
OnDevice(const Executor & executor, const Volume & volume, bool asMask)
{
  if (!asMask)
  {
    return Workspace{ executor, true }.Load(volume);
  }
  Volume mask = executor.Allocate(volume.box, { ScalarTypeOf<std::uint8_t> });
  // A dilation by one pixel only writes the mask as 0 and 1.
  Run(executor, BinaryMorphologyParameters{ BinaryOperation::Dilate, {}, Marks }, volume, mask);
  return mask;
}

/** On the CPU it compares the surfaces of two masks, and gives an image of three pixels. */
Filter
CompareEachLabel(const std::vector<double> & spacing, bool asMasks)
{
  const SurfaceParameters surfaces{ static_cast<unsigned int>(spacing.size()), ForAxes(spacing, 1.0), Inside, {} };
  const auto              measure = [=](const Executor & executor, const Volumes & given) {
    const Volumes volumes{ OnDevice(executor, given[0], asMasks), OnDevice(executor, given[1], asMasks) };
    const auto    overlap = [&](const auto & room) { return CompareLabels(executor, room, volumes[0], volumes[1]); };
    Rows          rows;
    for (const auto & [label, bounds, inFirst, inSecond, inBoth] : WithRoomForLabels(OverlapParameters{}, overlap))
    {
      Compared row{ label, { inFirst, inSecond, inBoth }, Vec<double, 3>::Filled(HUGE_VAL) };
      if (label != 0 && inFirst > 0 && inSecond > 0)
      {
        SurfaceParameters ofLabel = surfaces;
        const bool        isUnsigned = volumes[0].pixel.type == StoredTypeOf<std::uint64_t>;
        ofLabel.inside = PixelSet::Only(isUnsigned ? PixelValue(static_cast<std::uint64_t>(label)) : label);
        for (unsigned int axis = 0; axis < 3; ++axis)
        {
          ofLabel.region.start[axis] = bounds.first[axis];
          ofLabel.region.size[axis] = bounds.last[axis] - bounds.first[axis] + 1;
        }
        row.distances = CompareSurfaces(executor, ofLabel, volumes);
      }
      Append(rows, row);
    }
    return rows;
  };
  const auto onHost = [surfaces](const Processor & processor, const Volumes & volumes) {
    SurfaceParameters whole = surfaces;
    whole.region = volumes[0].box;
    *static_cast<Vec<double, 3> *>(volumes.back().data) = CompareSurfaces(processor, whole, volumes);
  };
  return { nullptr, OnHost(onHost), measure };
}
} // namespace

void
BindMasks(nb::module_ & module)
{
  // The numbers of the operations and of the target count in the order of the core's enumerations.
  module.def("binary_morphology", [](int operation, const std::vector<std::int64_t> & radius, const nb::bytes & flags) {
    return OnEitherProcessor(
      BinaryMorphologyParameters{ static_cast<BinaryOperation>(operation), ElementOf(radius, flags), Marks });
  });
  module.def("grey_morphology", [](int operation, const std::vector<std::int64_t> & radius, const nb::bytes & flags) {
    return OnEitherProcessor(
      GreyMorphologyParameters{ static_cast<GreyOperation>(operation), ElementOf(radius, flags) });
  });
  module.def("contour", [](bool fullyConnected, bool keepsLabels) {
    return keepsLabels ? OnEitherProcessor(LabelContourParameters{ 0, fullyConnected })
                       : OnEitherProcessor(BinaryContourParameters{ Marks, fullyConnected });
  });
  module.def("fill_holes", [](unsigned int dimension, bool fullyConnected) {
    return OnEitherProcessor(FillHolesParameters{ dimension, Marks, fullyConnected });
  });
  module.def("regional_extrema", [](bool minima, bool fullyConnected) {
    return OnEitherProcessor(RegionalExtremaParameters{ minima, fullyConnected, 1, 0, false, true });
  });
  module.def("distance_map", [](const std::vector<double> & spacing, int target) {
    return OnEitherProcessor(
      DistanceMapParameters{ ForAxes(spacing, 1.0), Inside, static_cast<DistanceTo>(target), false, false, true });
  });
  module.attr("OTSU_BINS_OF_INTEGERS") = OtsuParameters::MostBinsOfIntegers;
  module.attr("OTSU_BINS_OF_REALS") = OtsuParameters::MostBinsOfReals;
  module.def("otsu_threshold", Otsu);
  module.def("label", Label);
  module.def("label_statistics", [] { return Filter{ nullptr, {}, MeasureEachLabel }; });
  module.def("compare_labels", CompareEachLabel);
}
} // namespace package
