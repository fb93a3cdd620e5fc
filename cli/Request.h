// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Request_h
#define CudaImageFeatures_cli_Request_h

#include "Commands.h"

namespace cli
{
struct Stage
{
  const Command * command;
  Options         options;
};

/** One run, as the command line asks for it. */
struct Request
{
  std::vector<Stage> stages;
  Options            common;
  /** The inputs, then the further files of the stages that read two, then the output unless there is a folder. */
  Paths files;

  [[nodiscard]] std::size_t
  FurtherFiles() const
  {
    std::size_t count = 0;
    for (const Stage & stage : stages)
    {
      count += stage.command->operands != nullptr ? 1 : 0;
    }
    return count;
  }
};

/** Reads, filters and writes every input, and returns whether all went well. */
bool
Execute(const Request & request);
} // namespace cli

#endif
