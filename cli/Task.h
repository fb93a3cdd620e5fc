// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Task_h
#define CudaImageFeatures_cli_Task_h

#include "Request.h"
#include "files/Output.h"
#include "preview/Preview.h"

namespace cli
{
class Pipeline;

/** The files of one result. Those that are not wanted are empty. */
struct Job
{
  /** One, and the further files of the stages. */
  Paths inputs;
  /** The one that tells this job from the others. */
  fs::path name;
  fs::path output;
  fs::path preview;
  fs::path csv;
};

/** The way of one job. Its steps come in this order, and may run on different threads. */
class Task
{
public:
  /** Reads the headers, and fails for all that can be known without the pixels. */
  Task(const Request & request, Job job, Claims & claims);

  /** The most memory that it takes. */
  [[nodiscard]] double
  Bytes() const
  {
    return m_Bytes;
  }

  void
  Read();

  /** `waited` is the time for which CUDA's start has held it up, in milliseconds. */
  void
  Filter(double waited);

  /** And tells what was done. */
  void
  Write() const;

  /** Runs the filters again, on the GPU and on the CPU. */
  void
  Compare() const;

private:
  struct Outcome
  {
    Raster      result;
    Look        look;
    std::size_t stepsOnGPU = 0;
    std::size_t steps = 0;
    std::size_t saturated = 0;
    std::string notes;
    std::string table;
    double      milliseconds = 0;
  };

  /** `operand` gives the inputs by their number. */
  [[nodiscard]] std::unique_ptr<Pipeline>
  Build(bool onCPU, const std::function<Raster(std::size_t, Takes)> & operand) const;

  [[nodiscard]] Outcome
  Run(bool onCPU, const char * label) const;

  void
  RequireMemory() const;

  const Request &       m_Request;
  Job                   m_Job;
  std::vector<Input>    m_Inputs;
  std::optional<Output> m_Output;
  std::optional<Output> m_Preview;
  fs::path              m_Table;
  Layout                m_Result;
  double                m_Bytes = 0;
  double                m_Opening = 0;
  std::vector<Raster>   m_Rasters;
  Outcome               m_Outcome{};
  std::string           m_Report;
};
} // namespace cli

#endif
