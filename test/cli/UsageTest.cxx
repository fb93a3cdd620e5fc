// SPDX-License-Identifier: Apache-2.0
#include "cli/Program.h"

#include <regex>
#include <sstream>

#ifndef _WIN32
#  include <fcntl.h>
#  include <unistd.h>
#endif

namespace test
{
namespace
{

class ProgramUsage : public ProgramTest
{
protected:
  /** The files that the examples name. */
  ProgramUsage()
  {
    const auto volume = FileImage<Short3D>({ { 20, 16, 12 } }, 200);
    itk::WriteImage(volume, "head.nii.gz");
    itk::WriteImage(volume, "later.nii.gz");
    itk::WriteImage(volume, "stack.tif");
    SaveDicomSeries("ct-folder", *volume);
    itk::WriteImage(FileImage<Byte2D>(), "slice.png");
    itk::WriteImage(FileImage<itk::Image<itk::Vector<float, 3>, 3>>(), "field.nrrd");
  }

  /** Runs the lines of `text` that are commands, and counts them. */
  static int
  RunExamplesIn(const std::string & text)
  {
    int                count = 0;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);)
    {
      const Arguments words = Split(line.substr(0, line.find('#')));
      if (words.size() > 1 && words[0] == "itk-cuda-features" && words[1][0] != '<' && words[1][0] != '[' &&
          !Contains(line, "[OPTIONS]"))
      {
        const Finished finished = Run({ words.begin() + 1, words.end() });
        EXPECT_EQ(finished.status, 0) << line << '\n' << finished.err;
        ++count;
      }
    }
    return count;
  }
};

TEST_F(ProgramUsage, ExamplesOfTheHelpRun)
{
  const Finished help = Run({ "--help" });
  ASSERT_EQ(help.status, 0);
  EXPECT_EQ(RunExamplesIn(help.out), 5);

  const std::string list =
    help.out.substr(help.out.find("Filters:"), help.out.find("Examples:") - help.out.find("Filters:"));
  const std::regex  name(R"(\n  ([a-z-]+))");
  const std::string manual = ContentOf(TEST_DATA_DIR "/../docs/command-line.md");
  int               filters = 0;
  for (std::sregex_iterator match(list.begin(), list.end(), name), end; match != end; ++match, ++filters)
  {
    EXPECT_EQ(RunExamplesIn(Run({ match->str(1), "--help" }).out), 1) << match->str(1);
    EXPECT_TRUE(Contains(manual, '`' + match->str(1) + '`')) << match->str(1);
  }
  EXPECT_EQ(filters, 44);
}

TEST_F(ProgramUsage, SamplesOfTheManualRun)
{
  int count = 0;
  for (const CodeSample & sample : SamplesOfManual())
  {
    for (const std::string & line : sample.language == "sh" ? sample.lines : Arguments{})
    {
      EXPECT_EQ(RunExamplesIn(line), 1) << sample.page << ": " << line;
      ++count;
    }
  }
  EXPECT_GT(count, 0);
}

TEST_F(ProgramUsage, BadArguments)
{
  for (const auto & [arguments, cause] : std::map<std::string, std::string>{
         { "gradiant head.nii.gz o.mha", "must be a filter, not \"gradiant\"" },
         { "gradient head.nii.gz", "An output is required" },
         { "gradient head.nii.gz o.mha --sigma 2", "--sigma" },
         { "gradient head.nii.gz o.mha --compare", "excludes" },
         { "gradient head.nii.gz o.mha --spacing 1,2", "a value for each axis" },
         { "gradient head.nii.gz o.mha --series 1", "needs a DICOM folder" },
         { "hessian head.nii.gz o.mha --sigma 0", "not a positive number" },
         { "hessian head.nii.gz o.mha --sigma 1,5", "\"1,5\" is not a positive number" },
         { "smooth head.nii.gz o.mha --sigma nan", "not zero or a positive number" },
         { "smooth head.nii.gz o.mha --sigma 1e9", "the limit is 4096" },
         { "bilateral head.nii.gz o.mha --domain-sigma 100", "neighbourhood" },
         { "multiscale head.nii.gz o.mha --steps 2.5", "whole number" },
         { "multiscale head.nii.gz o.mha --alpha1 1", "--alpha1 does not apply" },
         { "multiscale head.nii.gz o.mha --measure vesselness --gamma 1", "--gamma does not apply" },
         { "demons head.nii.gz later.nii.gz o.mha --maximum-step 1", "--maximum-step does not apply" },
         { "demons head.nii.gz slice.png o.mha", "both must be 2D, or both 3D" },
         { "demons head.nii.gz o.mha", "after 2 inputs" },
         { "sobel head.nii.gz o.nii --compress", "Name it .nii.gz" },
         { "sobel head.nii.gz o.nii --components ras", "--components does not apply" },
         { "jacobian-determinant field.nrrd o.nii --channel 0", "--channel does not apply" },
         { "sobel head.nii.gz o.nii --type half", "\"half\" is not uint8" },
         { "sobel head.nii.gz o.nii --type int8 --keep-type", "excludes" },
         { "sobel head.nii.gz later.nii.gz o.nii", "need --output-dir" },
         { "sobel head.nii.gz + o.nii", "after + must be a filter" },
         { "gradient head.nii.gz + sobel o.nii", "sobel takes scalars" },
         { "window head.nii.gz o.nii --lower 3", "needs --lower, and an --upper" },
         { "smooth head.nii.gz o.mha --sigma 1,5", "one for each of the input's 3 axes" },
         { "hessian head.nii.gz o.mha --sigma inf", "not a positive number" },
         { "derivative slice.png o.mha --axis 2", "not an axis of a 2D image" },
         { "vesselness slice.png o.mha", "needs a volume" },
         { "objectness slice.png o.mha --object-dimension 2", "must be under" },
         { "multiscale head.nii.gz o.mha --sigma-min 5", "above --sigma-max" },
         { "canny head.nii.gz o.mha --lower 5 --upper 2", "above --upper" } })
  {
    EXPECT_TRUE(Refuses(Split(arguments), cause)) << arguments;
  }
  itk::WriteImage(FileImage<Short3D>({ { 9, 9, 3 } }), "thin.mha");
  EXPECT_TRUE(Refuses(Split("smooth thin.mha o.mha"), "need 4 pixels along each axis"));
  EXPECT_EQ(Run({}).status, 2);
}

#ifndef _WIN32
TEST_F(ProgramUsage, ProgressShowsOnATerminalOnly)
{
  const Arguments arguments = Split("smooth head.nii.gz o.mha --cpu");
  EXPECT_EQ(Run(arguments).err, "");

  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0)
  {
    GTEST_SKIP() << "There are no pseudo-terminals.";
  }
  const int keptOpen = open(ptsname(terminal), O_RDWR | O_NOCTTY);
  EXPECT_EQ(Run(arguments, ptsname(terminal)).status, 0);
  close(keptOpen);
  std::string shown;
  for (char c = 0; read(terminal, &c, 1) == 1;)
  {
    shown += c;
  }
  close(terminal);
  EXPECT_TRUE(Contains(shown, "####] 100%")) << shown;
}
#endif

using HiddenGPUProgram = ProgramUsage;

TEST_F(HiddenGPUProgram, SaysWhyAndRunsOnTheCPU)
{
  const std::string reason = cuda::WhyNoGPU();
  if (reason.empty())
  {
    GTEST_SKIP() << "This needs CUDA_VISIBLE_DEVICES=-1.";
  }
  EXPECT_TRUE(Contains(Run({ "--info" }).out, "No GPU: " + reason));
  const Finished finished = Run(Split("gradient head.nii.gz o.mha --compare"));
  EXPECT_TRUE(Contains(finished.err, reason));
  EXPECT_EQ(finished.status, cuda::GetRequireGPU() ? 1 : 0);
  EXPECT_EQ(Contains(finished.out, "Not compared"), !cuda::GetRequireGPU());
}

TEST_F(GPUProgram, InfoAndComparison)
{
  const Finished info = Run({ "--info" });
  EXPECT_EQ(info.status, 0);
  EXPECT_TRUE(Contains(info.out, "GPU 0: " + cuda::DescribeGPU(0)));

  itk::WriteImage(FileImage<Short3D>(), "in.mha");
  const Finished finished = Run(Split("gaussian-gradient in.mha gpu.mha --compare"));
  ASSERT_TRUE(Succeeds(Split("gaussian-gradient in.mha cpu.mha")));
  std::smatch report;
  ASSERT_TRUE(std::regex_search(finished.out, report, std::regex(R"(Error: (\S+) .*\nSpeed-up: [0-9.]+ x)")))
    << finished.out;
  const double error = RelativeError(Load("gpu.mha").Values(), Load("cpu.mha").Values());
  EXPECT_GT(error, 0);
  EXPECT_NEAR(std::stod(report[1]), error, 0.06 * error);

  const Finished absent = Run(Split("gradient in.mha o.mha --device 99"));
  EXPECT_EQ(absent.status, 1);
  EXPECT_TRUE(Contains(absent.err, "no CUDA device 99")) << absent.err;
}
} // namespace
} // namespace test
