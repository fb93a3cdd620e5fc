// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Commands_h
#define CudaImageFeatures_cli_Commands_h

#include "files/Input.h"
#include "filters/Builders.h"

namespace cli
{
struct Option
{
  enum class Form
  {
    Flag,
    Number,
    /** Between commas. */
    Numbers,
    Word,
    Path
  };

  std::string name;
  std::string help;
  Form        form = Form::Flag;
  /** Empty for none. */
  std::string fallback{};
  /** What a value must be, to follow "is not". For a word, the choices between bars. */
  std::string                 rule{};
  std::function<bool(double)> holds{};
};

struct Command
{
  const char *        name;
  const char *        summary;
  Builder *           build;
  std::vector<Option> options;
  const char *        example;
  Takes               takes = Takes::Scalars;
  /** The files that it reads, if they are two. Many of the one with dots may be given with --output-dir. */
  const char * operands = nullptr;
};

const std::vector<Command> &
Commands();

/** Those of a whole run. */
const std::vector<Option> &
CommonOptions();

/** That of --type, if it is given. */
std::optional<cuda::ScalarType>
RequestedType(const Options & common);
} // namespace cli

#endif
