// SPDX-License-Identifier: Apache-2.0
#include "Commands.h"
#include "Messages.h"

#include "itkVersion.h"

#include <csignal>
#include <iostream>

namespace
{
constexpr int FailureStatus = 1;
constexpr int UsageStatus = 2;

constexpr const char * Version = "itk-cuda-features " CUDA_FEATURES_VERSION;
constexpr const char * Examples = R"(Examples:
  itk-cuda-features gradient head.nii.gz gradient.nrrd --preview gradient.png
  itk-cuda-features smooth ct-folder smooth.nii.gz --sigma 2 --compare
  itk-cuda-features multiscale stack.tif vessels.nrrd --spacing 0.5,0.5,2
  itk-cuda-features canny --help)";

void
PrintInfo()
{
  namespace cuda = itk::CudaFeatures;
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

/** Of the chosen filter, if there is one. The examples bypass CLI11, which would break their lines. */
std::string
HelpOf(CLI::App & app)
{
  CLI::App &        topic = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  const std::string examples = topic.get_footer();
  topic.footer("");
  return app.help() + '\n' + examples + '\n';
}

int
Run(int argc, char ** argv)
{
  CLI::App app("ITK's gradients, Gaussian derivatives, Hessian measures and edges on a GPU:\n"
               "itk-cuda-features <filter> <input> <output> [options]",
               "itk-cuda-features");
  app.set_version_flag("--version", Version);
  const CLI::Option * info = app.add_flag("--info", "Show the GPU and its driver, or why there is none");
  app.require_subcommand(0, 1);
  cli::Request request;
  cli::AddCommands(app, request);
  app.footer(Examples);
  try
  {
    app.parse(argc, argv);
  }
  catch (const CLI::CallForHelp &)
  {
    std::cout << HelpOf(app);
    return 0;
  }
  catch (const CLI::Success & asked)
  {
    return app.exit(asked);
  }
  catch (const CLI::ParseError & error)
  {
    const auto chosen = app.get_subcommands();
    cli::Complain(chosen.empty() && argc > 1
                    ? "The first argument must be a filter, not \"" + std::string(argv[1]) + "\". --help lists them."
                    : error.what());
    return UsageStatus;
  }

  if (*info)
  {
    PrintInfo();
  }
  if (request.build != nullptr)
  {
    cli::Execute(request);
  }
  else if (!*info)
  {
    std::cerr << HelpOf(app);
    return UsageStatus;
  }
  return 0;
}
} // namespace

int
main(int argc, char ** argv)
try
{
#ifdef SIGXFSZ
  // A write past the limit on file sizes then fails like any other, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  return Run(argc, argv);
}
catch (const std::exception & error)
{
  cli::Complain(cli::CauseOf(error));
  return FailureStatus;
}
