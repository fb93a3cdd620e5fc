// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Commands_h
#define CudaImageFeatures_cli_Commands_h

#include "Request.h"

#include <CLI/CLI.hpp>

namespace cli
{
/** Adds a subcommand for each filter. Parsing then fills `request`. */
void
AddCommands(CLI::App & app, Request & request);
} // namespace cli

#endif
