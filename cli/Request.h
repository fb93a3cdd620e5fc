// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Request_h
#define CudaImageFeatures_cli_Request_h

#include "Settings.h"
#include "filters/Builders.h"

namespace cli
{
enum class Takes
{
  Scalars,
  Vectors,
  ScalarsOrTensors
};

/** One run, as the command line asks for it. */
struct Request
{
  Builder * build = nullptr;
  Takes     takes = Takes::Scalars;
  Settings  settings;

  std::string                 input;
  std::string                 output;
  std::string                 preview;
  bool                        compare = false;
  unsigned int                series = 0;
  std::optional<unsigned int> channel;
  std::vector<double>         spacing;
};

/** Reads, filters and writes. Throws on failure. */
void
Execute(const Request & request);
} // namespace cli

#endif
