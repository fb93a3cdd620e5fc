// SPDX-License-Identifier: Apache-2.0
#include "Request.h"

#include "Preview.h"
#include "ProgressBar.h"
#include "files/Input.h"
#include "files/Output.h"
#include "filters/Pipeline.h"

#include <chrono>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace cli
{
namespace
{
Failure
NotScalar(const Request & request, const std::string & content)
{
  return Failure(Quoted(request.input) + " holds " + content +
                 ", and this filter takes scalars. Choose one component with --channel.");
}

/** What the filter gets of a file's pixels. Colours pass for now: palettes and RGB files often hold only greys. */
Layout
LayoutForFilter(const Request & request, Layout layout)
{
  auto & [geometry, pixel] = layout;
  if (!request.spacing.empty())
  {
    if (request.spacing.size() != geometry.dimension && request.spacing.size() != geometry.SpannedAxes())
    {
      throw Failure("--spacing takes a value for each axis, and the input is " + Describe(geometry) + '.');
    }
    std::copy(request.spacing.begin(), request.spacing.end(), geometry.spacing.begin());
  }
  if (request.channel && *request.channel >= pixel.components)
  {
    throw Failure("--channel counts from 0, and " + Quoted(request.input) + " holds " + Describe(pixel) + '.');
  }
  const bool takenWhole =
    request.takes == Takes::Vectors || (request.takes == Takes::ScalarsOrTensors && TensorDimensionOf(layout) != 0);
  if (request.channel || !takenWhole)
  {
    if (!request.channel && pixel.components > 1 && !pixel.IsColour())
    {
      throw NotScalar(request, Describe(pixel));
    }
    pixel = { pixel.type };
  }
  return layout;
}

Raster
ReadForFilter(const Request & request, const Input & input, const Layout & layout)
{
  Raster raster = input.Read();
  if (raster.layout.pixel.components != layout.pixel.components)
  {
    if (!request.channel && !IsGrey(raster))
    {
      throw NotScalar(request, "colours");
    }
    raster = ExtractChannel(raster, request.channel.value_or(0));
  }
  return { layout, raster.pixels };
}

void
RequireMemory(const Request & request, const Layout & stored, const Pipeline & pipeline)
{
  const double extracted = stored.pixel.components != pipeline.input.pixel.components ? stored.Bytes() : 0;
  const double needed = pipeline.Bytes() + std::max(extracted, request.compare ? pipeline.output.Bytes() : 0);
  if (const auto memory = static_cast<double>(cuda::detail::HostMemoryBytes()); needed > memory)
  {
    constexpr double   GiB = 1 << 30;
    std::ostringstream message;
    message << std::fixed << std::setprecision(1) << Quoted(request.input) << " claims " << Describe(stored.geometry)
            << ' ' << Describe(stored.pixel) << ". With the result they need " << needed / GiB
            << " GiB of memory, and there are " << memory / GiB << " GiB.";
    throw Failure(message.str());
  }
}

struct Outcome
{
  Raster result;
  bool   onGPU;
  double milliseconds;
};

Outcome
Filter(const Request & request, const Settings & settings, const Raster & raster, const char * label)
{
  Pipeline pipeline(raster.layout, settings);
  request.build(pipeline);
  ProgressBar bar(label);
  const auto  start = std::chrono::steady_clock::now();
  Raster      result = pipeline.Run(raster, [&bar](double share) { bar.Show(share); });
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  return { std::move(result), pipeline.RanOnGPU(), time.count() };
}

void
PrintDifference(const Raster & actual, const Raster & expected)
{
  double      largest = 0;
  double      difference = 0;
  std::size_t differing = 0;
  std::size_t notFinite = 0;
  for (std::size_t i = 0; i < expected.ValueCount(); ++i)
  {
    const double a = actual[i];
    const double e = expected[i];
    const bool   finite = std::isfinite(a) && std::isfinite(e);
    const bool   same = a == e || (std::isnan(a) && std::isnan(e));
    largest = finite ? std::max(largest, std::abs(e)) : largest;
    difference = finite ? std::max(difference, std::abs(a - e)) : difference;
    differing += same ? 0 : 1;
    notFinite += same || finite ? 0 : 1;
  }
  std::cout << std::defaultfloat << std::setprecision(2) << "Error: " << (difference == 0 ? 0 : difference / largest)
            << " (the largest difference over the largest value on the CPU); " << differing << " of "
            << expected.ValueCount() << " values differ";
  if (notFinite > 0)
  {
    std::cout << ", " << notFinite << " of them where one side is not finite";
  }
  std::cout << ".\n";
}

void
Compare(const Request & request, const Raster & raster, const Outcome & first)
{
  if (!first.onGPU)
  {
    std::cout << "Not compared, since the filter itself ran on the CPU.\n";
    return;
  }
  const double onGPU = Filter(request, request.settings, raster, "Again").milliseconds;
  Settings     settings = request.settings;
  settings.onCPU = true;
  const Outcome reference = Filter(request, settings, raster, "On the CPU");
  PrintDifference(first.result, reference.result);
  std::cout << std::fixed << std::setprecision(1) << "Speed-up: " << reference.milliseconds / onGPU << " x ("
            << reference.milliseconds << " ms on the CPU, " << onGPU << " ms on the GPU once CUDA has started).\n";
}
} // namespace

void
Execute(const Request & request)
{
  const Input           input(request.input, request.series);
  const Output          output(request.output);
  std::optional<Output> preview;
  if (!request.preview.empty())
  {
    preview.emplace(request.preview);
  }
  if (output.Replaces(request.input) ||
      (preview && (preview->Replaces(request.input) || preview->Replaces(request.output))))
  {
    throw Failure("The input, the output and the preview must be different files.");
  }

  Pipeline plan(LayoutForFilter(request, input.GetLayout()), request.settings);
  request.build(plan);
  RequireMemory(request, input.GetLayout(), plan);
  plan.Verify();
  output.RequireHolds(plan.output);

  const Raster  raster = ReadForFilter(request, input, plan.input);
  const Outcome outcome = Filter(request, request.settings, raster, "Filtering");
  output.Write(outcome.result);
  if (preview)
  {
    preview->Write(MakePreview(outcome.result));
  }
  std::cout << std::fixed << std::setprecision(1) << "Filtered " << Describe(raster.layout.geometry) << ' '
            << Describe(raster.layout.pixel) << " on the " << (outcome.onGPU ? "GPU" : "CPU") << " in "
            << outcome.milliseconds << " ms" << (outcome.onGPU ? ", with the start of CUDA" : "") << ".\nWrote "
            << Describe(outcome.result.layout.pixel) << " to " << Quoted(request.output)
            << (preview ? ", and a preview to " + Quoted(request.preview) : "") << '.' << std::endl;
  if (request.compare)
  {
    Compare(request, raster, outcome);
  }
}
} // namespace cli
