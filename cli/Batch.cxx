// SPDX-License-Identifier: Apache-2.0
#include "Reports.h"
#include "Task.h"

#include "CudaImageFeatures/detail/Device.h"
#include "CudaImageFeatures/detail/Memory.h"
#include "itkMultiThreaderBase.h"

#include <algorithm>
#include <future>

// From a request to its jobs, whose reading, filtering and writing overlap. One input is a batch of one.
namespace cli
{
namespace
{
/** Absolute, with no separator at its end. */
fs::path
Normal(const fs::path & path)
{
  const fs::path normal = (fs::current_path() / path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

fs::path
FolderThatHolds(const Paths & paths)
{
  fs::path folder = Normal(paths.front()).parent_path();
  for (const fs::path & path : paths)
  {
    while (folder.has_relative_path() && *Normal(path).parent_path().lexically_relative(folder).begin() == "..")
    {
      folder = folder.parent_path();
    }
  }
  return folder;
}

/** The results keep the names of the inputs, and the folders that tell those apart. */
void
NameResults(Job & job, const fs::path & root, const Options & common)
{
  const bool     isFolder = fs::is_directory(job.name);
  const Format * format = isFolder ? nullptr : FormatOf(job.name);
  fs::path       relative = Normal(job.name).lexically_relative(root);
  std::string    stem =
    (common.Word("output-dir") / (format != nullptr || isFolder ? relative : relative.replace_extension())).string();
  stem.resize(stem.size() - (format != nullptr ? std::string(format->extension).size() : 0));

  std::string extension =
    format != nullptr && format->write != nullptr && !format->IsPicture() ? format->extension : ".nrrd";
  extension += extension == ".nii" && common.Has("compress") ? ".gz" : "";
  if (const std::string & given = common.Word("extension"); !given.empty())
  {
    extension = given.front() == '.' ? given : '.' + given;
  }
  job.output = stem + extension;
  for (fs::path * beside : { &job.preview, &job.csv })
  {
    if (beside->has_parent_path())
    {
      throw Failure("With --output-dir, " + Quoted(*beside) +
                    " is added to the name of each result, so it can have no folder.");
    }
    *beside = beside->empty() ? "" : stem + '-' + beside->string();
  }
}

std::vector<Job>
JobsOf(const Request & request)
{
  const Paths & files = request.files;
  Job model{ { files.begin(), files.end() - 1 }, files.front(), files.back(), request.common.Word("preview"), {} };
  for (const Stage & stage : request.stages)
  {
    model.csv = stage.options.Has("csv") ? stage.options.Word("csv") : model.csv.string();
  }

  if (!request.common.Has("output-dir"))
  {
    return { model };
  }
  // One fixed image serves many moving ones. Otherwise the many come first.
  const auto       first = files.begin() + (request.stages.front().command->build == BuildDemons ? 1 : 0);
  const auto       last = first + static_cast<std::ptrdiff_t>(files.size() - request.FurtherFiles());
  const auto       root = FolderThatHolds({ first, last });
  std::vector<Job> jobs;
  for (auto own = first; own != last; ++own)
  {
    Job & job = jobs.emplace_back(model);
    job.name = *own;
    job.inputs = { files.begin(), first };
    job.inputs.push_back(*own);
    job.inputs.insert(job.inputs.end(), last, files.end());
    NameResults(job, root, request.common);
  }
  return jobs;
}

/** With --no-clobber, takes out the jobs whose results are there, and returns their number. */
std::size_t
KeepExisting(std::vector<Job> & jobs, const Options & common)
{
  const auto isDone = [&](const Job & job) {
    for (const fs::path & path : { job.output, job.preview, job.csv })
    {
      if (std::error_code absent; common.Has("no-clobber") && fs::exists(fs::symlink_status(path, absent)))
      {
        if (!common.Has("output-dir"))
        {
          throw Unwritable(path, "it exists, and --no-clobber is given");
        }
        Tell("Skipped " + Quoted(job.name) + ", since " + Quoted(path) + " exists.\n");
        return true;
      }
    }
    return false;
  };
  const std::size_t before = jobs.size();
  jobs.erase(std::remove_if(jobs.begin(), jobs.end(), isDone), jobs.end());
  return before - jobs.size();
}

void
StartCuda(const Options & common)
try
{
  const auto device = static_cast<int>(common.NumberOr("device", cuda::CurrentDevice));
  if (!common.Has("cpu") && cuda::WhyNoGPU(device).empty())
  {
    const cuda::detail::DeviceScope scope(cuda::detail::ResolveDevice(device));
    cuda::detail::FinishDefaultStream();
  }
}
catch (const cuda::Error &)
{
  // The first filter meets the same trouble, and knows what to do about it.
}

class Batch
{
public:
  Batch(const Request & request, const std::vector<Job> & jobs, Claims & claims)
    : m_Request(request)
    , m_Jobs(jobs)
    , m_Claims(claims)
  {}

  /** Returns the inputs that failed. */
  Paths
  Run()
  {
    const auto starting = std::async(std::launch::async, StartCuda, std::cref(m_Request.common));
    auto       opening = Open(0);
    for (std::size_t i = 0; i < m_Jobs.size(); ++i)
    {
      std::shared_ptr<Task> task;
      const bool            overlaps = Attempt(i, [&] { task = opening.get(); }) && Overlaps(*task);
      if (task && !overlaps)
      {
        FinishWriting();
        task = Attempt(i, [&] { task->Read(); }) ? task : nullptr;
      }
      opening = overlaps ? Open(i + 1) : std::future<std::shared_ptr<Task>>();
      if (task)
      {
        const Stopwatch waiting;
        starting.wait();
        FilterAndWrite(i, std::move(task), overlaps, waiting.Milliseconds());
      }
      opening = overlaps ? std::move(opening) : Open(i + 1);
    }
    FinishWriting();
    return m_Failed;
  }

private:
  /** Three jobs are in memory at a time then. A comparison needs the machine to itself. */
  [[nodiscard]] bool
  Overlaps(const Task & task) const
  {
    return 4 * task.Bytes() < static_cast<double>(cuda::detail::HostMemoryBytes()) && !m_Request.common.Has("compare");
  }

  /** Also reads the pixels, if they may overlap. */
  std::future<std::shared_ptr<Task>>
  Open(std::size_t i)
  {
    return std::async(std::launch::async, [this, i] {
      auto task = i < m_Jobs.size() ? std::make_shared<Task>(m_Request, m_Jobs[i], m_Claims) : nullptr;
      if (task && Overlaps(*task))
      {
        task->Read();
      }
      return task;
    });
  }

  void
  FilterAndWrite(std::size_t i, std::shared_ptr<Task> && task, bool overlaps, double waited)
  {
    if (!Attempt(i, [&] { task->Filter(waited); }))
    {
      return;
    }
    FinishWriting();
    m_Written = i;
    m_Writing = std::async(std::launch::async, [task, compares = m_Request.common.Has("compare")] {
      task->Write();
      if (compares)
      {
        task->Compare();
      }
    });
    if (!overlaps)
    {
      task.reset();
      FinishWriting();
    }
  }

  void
  FinishWriting()
  {
    if (m_Writing.valid())
    {
      Attempt(m_Written, [this] { m_Writing.get(); });
    }
  }

  bool
  Attempt(std::size_t i, const std::function<void()> & step)
  try
  {
    step();
    return true;
  }
  catch (const std::exception & error)
  {
    const std::string cause = CauseOf(error);
    const std::string name = Quoted(m_Jobs[i].name);
    Complain(m_Request.common.Has("output-dir") && cause.find(name) == std::string::npos ? name + ": " + cause : cause);
    m_Failed.push_back(m_Jobs[i].name);
    return false;
  }

  const Request &          m_Request;
  const std::vector<Job> & m_Jobs;
  Claims &                 m_Claims;
  Paths                    m_Failed;
  std::size_t              m_Written = 0;
  std::future<void>        m_Writing;
};
} // namespace

bool
Execute(const Request & request)
{
  const Stopwatch stopwatch;
  // ITK sets up its globals at their first use, and takes no lock for that.
  itk::MultiThreaderBase::New();
  std::vector<Job>   jobs = JobsOf(request);
  const std::size_t  all = jobs.size();
  Claims             claims;
  std::set<fs::path> inputs;
  for (const Job & job : jobs)
  {
    inputs.insert(job.inputs.begin(), job.inputs.end());
  }
  for (const fs::path & input : inputs)
  {
    claims.Protect(FilesOf(input));
  }
  const std::size_t skipped = KeepExisting(jobs, request.common);
  const Paths       failed = Batch(request, jobs, claims).Run();
  if (request.common.Has("output-dir"))
  {
    std::string summary = "Filtered " + std::to_string(jobs.size() - failed.size()) + " of " + std::to_string(all) +
                          " inputs in " + Duration(stopwatch.Milliseconds()) +
                          (skipped > 0 ? ", and skipped " + std::to_string(skipped) : "") + ".\n";
    for (const fs::path & input : failed)
    {
      summary += "Failed: " + Quoted(input) + '\n';
    }
    Tell(summary);
  }
  return failed.empty();
}
} // namespace cli
