// SPDX-License-Identifier: Apache-2.0
#include "Task.h"

#include "Reports.h"
#include "filters/Pipeline.h"

#include <cstring>

namespace cli
{
namespace
{
/** The first stage's input is checked as it is opened. */
void
RequireFollows(const Command & command, const Layout & layout)
{
  const bool takesField = command.build == BuildWarp;
  if (layout.pixel.components > 1 && !takesField && !TakesWhole(command.takes, layout))
  {
    throw Failure(std::string(command.name) + " takes scalars, and the filter before it gives " +
                  Describe(layout.pixel) + ". vector-magnitude turns vectors into scalars.");
  }
}

std::string
Target(const fs::path & path)
{
  return Quoted(path) + (fs::exists(path) ? ", replacing the file that was there," : "");
}
} // namespace

Task::Task(const Request & request, Job job, Claims & claims)
  : m_Request(request)
  , m_Job(std::move(job))
{
  const Stopwatch stopwatch;
  const auto      plan = Build(true, [this](std::size_t i, Takes takes) {
    Options options = m_Request.common;
    // --series is for those of several inputs that are folders.
    if (const auto isFolder = [](const fs::path & path) { return fs::is_directory(path); };
        !isFolder(m_Job.inputs[i]) && std::any_of(m_Job.inputs.begin(), m_Job.inputs.end(), isFolder))
    {
      options.given.erase("series");
    }
    m_Inputs.emplace_back(m_Job.inputs[i], options, takes, i == 0 ? 0 : m_Inputs[0].GetLayout().geometry.unit);
    return Raster{ m_Inputs.back().GetLayout(), nullptr }.Volume(0);
  });
  m_Result = plan->layout;
  for (const Input & input : m_Inputs)
  {
    const Series & series = input.GetLayout().series;
    if (series.count > 1 && m_Result.series.count > 1 && series.count != m_Result.series.count)
    {
      throw Failure("The inputs are series of " + std::to_string(m_Result.series.count) + " and " +
                    std::to_string(series.count) + " volumes. They need as many, or one needs a single volume.");
    }
    m_Result.series = series.count > 1 ? series : m_Result.series;
    m_Bytes += input.Bytes();
  }
  if (std::none_of(m_Inputs.begin(), m_Inputs.end(), [](const Input & input) { return input.HasVectors(); }))
  {
    request.common.Refuse({ "components" }, "an input that is not read as vectors in space");
  }
  if (request.stages.front().command->takes == Takes::Field)
  {
    request.common.Refuse({ "channel" }, "a field");
  }

  if (std::error_code error;
      request.common.Has("output-dir") && !fs::create_directories(m_Job.output.parent_path(), error) && error)
  {
    throw Unwritable(m_Job.output, error.message());
  }
  m_Output.emplace(m_Job.output, request.common.Has("compress"), claims);
  if (!m_Job.preview.empty())
  {
    m_Preview.emplace(m_Job.preview, false, claims);
  }
  m_Table = m_Job.csv.empty() ? "" : claims.Claim(m_Job.csv);

  const int copies =
    (m_Result.series.count > 1 ? 1 : 0) + std::max(m_Output->Copies(m_Result), request.common.Has("compare") ? 1 : 0);
  m_Bytes += plan->Bytes() + copies * m_Result.Bytes();
  RequireMemory();
  plan->Verify();
  m_Output->RequireHolds(m_Result);
  m_Opening = stopwatch.Milliseconds();
}

void
Task::RequireMemory() const
{
  constexpr double GiB = 1 << 30;
  if (const auto memory = static_cast<double>(cuda::detail::HostMemoryBytes()); m_Bytes > memory)
  {
    throw Failure(Quoted(m_Job.inputs[0]) + " claims " + Describe(m_Inputs[0].GetLayout()) +
                  ". With the result they need " + Text(m_Bytes / GiB, 4) + " GiB of memory, and there are " +
                  Text(memory / GiB, 4) + " GiB.");
  }
}

std::unique_ptr<Pipeline>
Task::Build(bool onCPU, const std::function<Raster(std::size_t, Takes)> & operand) const
{
  const Options & common = m_Request.common;
  const Raster    input = operand(0, m_Request.stages.front().command->takes);
  auto            pipeline = std::make_unique<Pipeline>(
    input, Placement{ onCPU, static_cast<int>(common.NumberOr("device", cuda::CurrentDevice)) });
  pipeline->name = Quoted(m_Job.inputs[0]);
  pipeline->requestedType = common.Has("keep-type") ? input.layout.pixel.type : RequestedType(common);
  pipeline->openNext = [&operand, next = std::size_t{ 1 }](Takes takes) mutable { return operand(next++, takes); };
  for (const auto & [command, options] : m_Request.stages)
  {
    RequireFollows(*command, pipeline->layout);
    pipeline->lookBefore = std::exchange(pipeline->look, Look::Slices);
    command->build(*pipeline, options);
  }
  pipeline->layout.pixel.type = pipeline->requestedType.value_or(pipeline->layout.pixel.type);
  return pipeline;
}

void
Task::Read()
{
  for (std::size_t i = 0; i < m_Inputs.size(); ++i)
  {
    const Stopwatch stopwatch;
    m_Rasters.push_back(m_Inputs[i].Read());
    const Layout & layout = m_Rasters.back().layout;
    m_Report += "Read " + Describe(layout) + ", " + DescribeSpacing(layout.geometry) + " apart, from " +
                Quoted(m_Job.inputs[i]) + " in " + Duration(stopwatch.Milliseconds() + (i == 0 ? m_Opening : 0)) +
                ".\n";
  }
}

Task::Outcome
Task::Run(bool onCPU, const char * label) const
{
  const Stopwatch   stopwatch;
  const std::size_t volumes = m_Result.series.count;
  Outcome           outcome{};
  outcome.result = volumes > 1 ? Raster::Allocate(m_Result) : Raster{};
  outcome.table = HeadOfTable(m_Result);
  for (std::size_t volume = 0; volume < volumes; ++volume)
  {
    const auto pipeline = Build(
      onCPU, [&](std::size_t i, Takes) { return m_Rasters[i].Volume(volume % m_Rasters[i].layout.series.count); });
    const Raster result = pipeline->Run(
      [&](double share) { ShowProgress(label, (static_cast<double>(volume) + share) / static_cast<double>(volumes)); });
    if (volumes > 1)
    {
      std::memcpy(outcome.result.Volume(volume).Data(), result.Data(), result.Bytes());
    }
    else
    {
      outcome.result = result;
    }
    outcome.look = pipeline->look;
    outcome.stepsOnGPU += pipeline->RanOnGPU().first;
    outcome.steps += pipeline->RanOnGPU().second;
    outcome.saturated += pipeline->saturated;
    outcome.notes +=
      (volumes > 1 && !pipeline->notes.empty() ? "Volume " + std::to_string(volume) + ". " : "") + pipeline->notes;
    outcome.table += RowsOfTable(pipeline->points, m_Result, volume);
  }
  outcome.milliseconds = stopwatch.Milliseconds();
  return outcome;
}

void
Task::Filter(double waited)
{
  m_Outcome = Run(m_Request.common.Has("cpu"), "Filtering");
  const char * where = m_Outcome.stepsOnGPU == 0                 ? "on the CPU"
                       : m_Outcome.stepsOnGPU == m_Outcome.steps ? "on the GPU"
                                                                 : "partly on the CPU";
  m_Report +=
    m_Outcome.notes + "Filtered " + where + " in " + Duration(m_Outcome.milliseconds) +
    (m_Outcome.stepsOnGPU > 0 && waited >= 1 ? ", after waiting " + Duration(waited) + " for CUDA to start" : "") +
    ".\n";
  if (m_Outcome.saturated > 0)
  {
    Warn(std::to_string(m_Outcome.saturated) + " values of " + Quoted(m_Job.output) + " do not fit " +
         Describe(m_Result.pixel) + ". They are the nearest that do, and NaN is 0.");
  }
}

void
Task::Write() const
{
  std::string report = m_Report;
  const auto  write = [&report](const std::string & what, const fs::path & path, const auto & action) {
    const Stopwatch   stopwatch;
    const std::string target = Target(path);
    action();
    report += "Wrote " + what + " to " + target + " in " + Duration(stopwatch.Milliseconds()) + ".\n";
    Tell(std::exchange(report, {}));
  };
  write(Describe(m_Result.pixel), m_Job.output, [&] { m_Output->Write(m_Outcome.result); });
  if (!m_Table.empty())
  {
    write("a table", m_Job.csv, [&] { WriteText(m_Outcome.table, m_Table, m_Job.csv); });
  }
  if (m_Preview)
  {
    write("a preview", m_Job.preview, [&] {
      m_Preview->Write(MakePreview(m_Rasters[0].Volume(0), m_Outcome.result.Volume(0), m_Outcome.look));
    });
  }
}

void
Task::Compare() const
{
  if (m_Outcome.stepsOnGPU == 0)
  {
    Tell("Not compared, since the filter itself ran on the CPU.\n");
    return;
  }
  const double  onGPU = Run(false, "Again").milliseconds;
  const Outcome reference = Run(true, "On the CPU");
  Tell(DescribeDifference(m_Outcome.result, reference.result) +
       "Speed-up: " + Text(std::round(10 * reference.milliseconds / onGPU) / 10) + " x (" +
       Duration(reference.milliseconds) + " on the CPU, " + Duration(onGPU) + " on the GPU once CUDA has started).\n");
}
} // namespace cli
