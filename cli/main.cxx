// SPDX-License-Identifier: Apache-2.0
#include "Request.h"
#include "files/StagedFile.h"

#include "CudaImageFeatures/Runtime.h"
#include "itkVersion.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace cli
{
namespace
{
constexpr int FailureStatus = 1;
constexpr int UsageStatus = 2;

constexpr const char * Version = "itk-cuda-features " CUDA_FEATURES_VERSION;
constexpr const char * Introduction = R"(ITK's derivatives, smoothing, vesselness, edges and registration on a GPU:
itk-cuda-features <filter> <input> <output> [options]
itk-cuda-features <filter> <input> [options] + <filter> [options] ... <output>
itk-cuda-features <filter> <inputs>... --output-dir <folder> [options])";
constexpr const char * Examples = R"(Examples:
  itk-cuda-features gradient head.nii.gz gradient.nrrd --preview gradient.png
  itk-cuda-features smooth ct-folder smooth.nii.gz --sigma 2 --compare
  itk-cuda-features curvature-flow stack.tif --spacing 0.5,0.5,2 + multiscale --sigma-max 3 vessels.nrrd
  itk-cuda-features median head.nii.gz later.nii.gz --output-dir denoised
  itk-cuda-features canny --help)";

void
PrintInfo()
{
  std::cout << Version << ", with ITK " << itk::Version::GetITKVersion() << '\n';
  if (const std::string reason = cuda::WhyNoGPU(); !reason.empty())
  {
    std::cout << "No GPU: " << reason << ". The filters run on the CPU.\n";
    return;
  }
  try
  {
    for (int device = 0;; ++device)
    {
      const std::string reason = cuda::WhyNoGPU(device);
      std::cout << "GPU " << device << ": " << cuda::DescribeGPU(device)
                << (reason.empty() ? "" : ". It is not used, because " + reason) << '\n';
    }
  }
  catch (const cuda::Error &)
  {
    // Past the last device.
  }
}

/** Empty if nothing. CLI11's own numbers would let NaN through, and read "010" as 8. */
std::string
FaultOf(const std::string & text, const Option & option)
{
  bool good = !text.empty();
  if (option.form == Option::Form::Word)
  {
    good = text.find('|') == std::string::npos && ('|' + option.rule + '|').find('|' + text + '|') != std::string::npos;
  }
  else if (option.holds)
  {
    const auto numbers = ParseNumbers(text);
    good = numbers && (numbers->size() == 1 || option.form == Option::Form::Numbers) &&
           std::all_of(numbers->begin(), numbers->end(), option.holds);
  }
  return good ? "" : '"' + text + "\" is not " + (option.rule.empty() ? "a name" : option.rule) + '.';
}

void
AddOption(CLI::App & app, const Option & option, Options & options, const char * group)
{
  options.values.emplace(option.name, option.fallback);
  if (option.form == Option::Form::Flag)
  {
    app
      .add_flag_callback(
        "--" + option.name, [&] { options.given.insert(option.name); }, option.help)
      ->group(group);
    return;
  }
  const auto store = [&](const std::string & value) {
    if (!options.given.insert(option.name).second)
    {
      throw CLI::ValidationError("--" + option.name + " is for the whole run, and is given twice.");
    }
    options.values[option.name] = value;
  };
  CLI::Option * added = app.add_option_function<std::string>("--" + option.name, store, option.help)
                          ->check([&option](const std::string & text) { return FaultOf(text, option); })
                          ->type_name(option.form == Option::Form::Word   ? option.rule
                                      : option.form == Option::Form::Path ? "PATH"
                                                                          : "NUMBER")
                          ->default_str(option.fallback)
                          ->group(group);
  if (option.form == Option::Form::Numbers)
  {
    added->join(',');
  }
}

void
RefuseTogether(const Options & options, const char * one, const char * other)
{
  if (options.Has(one) && options.Has(other))
  {
    throw CLI::ValidationError(std::string("--") + one + " excludes --" + other + '.');
  }
}

/** Parses the words of one filter. Returns a status if they ask for something else. */
std::optional<int>
ParseStage(std::vector<std::string> words, Request & request)
{
  CLI::App app(Introduction, "itk-cuda-features");
  app.set_version_flag("--version", Version);
  const CLI::Option * info = app.add_flag("--info", "Show the GPU and its driver, or why there is none");
  app.require_subcommand(0, 1);
  Stage                    stage{};
  std::vector<std::string> files;
  for (const Command & command : Commands())
  {
    CLI::App & own = *app.add_subcommand(command.name, command.summary)->group("Filters");
    own.preparse_callback([&, &own = own, &command = command](std::size_t) {
      stage.command = &command;
      own.add_option(
        "files",
        files,
        (command.operands != nullptr ? command.operands : "The input") +
          std::string(", an image file or a folder of slices, then the output: NRRD, MetaImage, NIfTI, TIFF or PNG"));
      for (const Option & option : command.options)
      {
        AddOption(own, option, stage.options, "Options");
      }
      for (const Option & option : CommonOptions())
      {
        AddOption(own, option, request.common, "Common options");
      }
    });
  }
  // The examples bypass CLI11, which would break their lines.
  const auto help = [&] {
    return app.help() + '\n' +
           (stage.command == nullptr
              ? Examples
              : std::string("Example:\n  itk-cuda-features ") + stage.command->name + ' ' + stage.command->example) +
           '\n';
  };
  const std::string first = words.empty() ? "" : words.front();
  try
  {
    std::reverse(words.begin(), words.end());
    app.parse(words);
  }
  catch (const CLI::CallForHelp &)
  {
    std::cout << help();
    return 0;
  }
  catch (const CLI::Success & asked)
  {
    return app.exit(asked);
  }
  catch (const CLI::ParseError &)
  {
    if (stage.command == nullptr)
    {
      throw CLI::ValidationError((request.stages.empty() ? "The first argument" : "The argument after +") +
                                 (" must be a filter, not \"" + first + "\". --help lists them."));
    }
    throw;
  }
  if (*info)
  {
    PrintInfo();
  }
  if (stage.command == nullptr)
  {
    std::cerr << (*info ? "" : help());
    return *info ? 0 : UsageStatus;
  }
  RefuseTogether(stage.options, "use-direction", "ignore-direction");
  request.stages.push_back(stage);
  request.files.insert(request.files.end(), files.begin(), files.end());
  return std::nullopt;
}

void
Validate(const Request & request)
{
  const Options & common = request.common;
  RefuseTogether(common, "compare", "cpu");
  RefuseTogether(common, "device", "cpu");
  RefuseTogether(common, "type", "keep-type");
  const bool        isBatch = common.Has("output-dir");
  const std::size_t inputs = 1 + request.FurtherFiles();
  const std::size_t given = request.files.size();
  if (common.Has("extension") && !isBatch)
  {
    throw CLI::ValidationError("--extension does not apply without --output-dir.");
  }
  if (given < inputs || (given == inputs && !isBatch))
  {
    throw CLI::ValidationError(given < inputs && (isBatch || given == 0)
                                 ? "An input is required; this run reads " + std::to_string(inputs) + '.'
                                 : "An output is required, after " + std::to_string(inputs) +
                                     (inputs == 1 ? " input." : " inputs."));
  }
  if (given > inputs + 1 && !isBatch)
  {
    throw CLI::ValidationError(Quoted(request.files[inputs + 1]) +
                               " is one file too many. Several inputs need --output-dir.");
  }
  if (std::count_if(
        request.stages.begin(), request.stages.end(), [](const Stage & stage) { return stage.options.Has("csv"); }) > 1)
  {
    throw CLI::ValidationError("--csv is given twice.");
  }
}

int
Run(const std::vector<std::string> & words)
{
  Request request;
  for (auto start = words.begin();; ++start)
  {
    const auto end = std::find(start, words.end(), "+");
    if (start == end && !words.empty())
    {
      throw CLI::ValidationError("A + goes between two filters.");
    }
    if (const auto status = ParseStage({ start, end }, request))
    {
      return *status;
    }
    if (start = end; end == words.end())
    {
      break;
    }
  }
  Validate(request);
  return Execute(request) ? 0 : FailureStatus;
}
} // namespace
} // namespace cli

int
main(int argc, char ** argv)
try
{
  cli::OpenConsole();
  cli::RemoveStagedFilesOnSignals();
  return cli::Run({ argv + 1, argv + argc });
}
catch (const std::exception & error)
{
  cli::Complain(cli::CauseOf(error));
  return dynamic_cast<const CLI::ParseError *>(&error) != nullptr ? cli::UsageStatus : cli::FailureStatus;
}
