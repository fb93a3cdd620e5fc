// SPDX-License-Identifier: Apache-2.0
#include "Messages.h"

#include "itkOutputWindow.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <memory>
#include <mutex>
#include <regex>
#include <set>
#include <utility>

#ifdef _WIN32
#  include <io.h>
#else
#  include <unistd.h>
#endif

namespace cli
{
namespace
{
constexpr int BarWidth = 40;
constexpr int LabelWidth = 10;

/** A copy of the standard error, which a Capture on another thread does not affect. */
std::FILE * console = stderr;
std::mutex  consoleMutex;
int         percentShown = 0;

void
Print(std::FILE * stream, const std::string & text)
{
  const std::lock_guard lock(consoleMutex);
  if (std::exchange(percentShown, 0) > 0)
  {
    std::fprintf(console, "\r%*s\r", LabelWidth + BarWidth + static_cast<int>(sizeof("[] 100%")), "");
    std::fflush(console);
  }
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
}

std::string
OnOneLine(const std::string & text)
{
  // std::regex recurses for each character of a match.
  constexpr std::size_t   MostBytes = 4000;
  static const std::regex Origin(
    R"((ITK ERROR: |itk::ERROR: |WARNING: (In [^\n]*\n)?)(\w+ ?\((0x)?[0-9A-Fa-f]+\): )?)");
  static const std::regex Breaks(R"(\s*[\r\n]\s*)");
  std::string line = std::regex_replace(std::regex_replace(text.substr(0, MostBytes), Origin, ""), Breaks, " ");
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

class ConsoleWindow : public itk::OutputWindow
{
public:
  using Pointer = itk::SmartPointer<ConsoleWindow>;
  itkFactorylessNewMacro(ConsoleWindow);

  void
  DisplayText(const char * text) override
  {
    cli::Print(console, text);
  }

  void
  DisplayWarningText(const char * text) override
  {
    // A folder that holds no DICOM is nothing to warn of.
    if (std::strstr(text, "GDCMSeriesFileNames") == nullptr)
    {
      Warn(text);
    }
  }
};

class Redirection
{
public:
  explicit Redirection(std::string & printed)
    : m_Printed(printed)
  {
    if (m_File != nullptr)
    {
      dup2(fileno(m_File), fileno(stderr));
    }
  }

  ~Redirection()
  {
    if (m_File != nullptr)
    {
      std::fflush(stderr);
      dup2(fileno(console), fileno(stderr));
      std::rewind(m_File); // NOLINT(bugprone-unsafe-functions): if it fails, nothing is read.
      m_Printed.resize(std::fread(m_Printed.data(), 1, m_Printed.size(), m_File));
      std::fclose(m_File);
    }
    // A full disk fails writes to the file too.
    std::clearerr(stderr);
    std::cerr.clear();
  }

  ITK_DISALLOW_COPY_AND_MOVE(Redirection);

private:
  std::string & m_Printed;
  std::FILE *   m_File = std::tmpfile();
};
} // namespace

std::string
Quoted(const std::filesystem::path & path)
{
  return '"' + path.string() + '"';
}

std::string
Text(double number, int digits)
{
  char text[32];
  std::snprintf(text, sizeof(text), "%.*g", digits, number + 0.0);
  return text;
}

std::string
CauseOf(const std::exception & error)
{
  if (dynamic_cast<const std::bad_alloc *>(&error) != nullptr ||
      dynamic_cast<const itk::MemoryAllocationError *>(&error) != nullptr)
  {
    return "This machine ran out of memory.";
  }
  const auto * fromITK = dynamic_cast<const itk::ExceptionObject *>(&error);
  return OnOneLine(fromITK != nullptr ? fromITK->GetDescription() : error.what());
}

void
OpenConsole()
{
  if (std::FILE * copy = fdopen(dup(fileno(stderr)), "w"))
  {
    console = copy;
  }
  itk::OutputWindow::SetInstance(ConsoleWindow::New());
}

void
Complain(const std::string & message)
{
  Print(console, "itk-cuda-features: " + OnOneLine(message) + '\n');
}

void
Warn(const std::string & message)
{
  static std::mutex            mutex;
  static std::set<std::string> shown;
  const std::lock_guard        lock(mutex);
  if (const auto [line, isNew] = shown.insert(OnOneLine(message)); isNew)
  {
    Complain("warning: " + *line);
  }
}

void
Tell(const std::string & lines)
{
  Print(stdout, lines);
}

void
ShowProgress(const char * label, double share)
{
  static const bool     visible = isatty(fileno(console)) != 0;
  const int             percent = std::clamp(static_cast<int>(100 * share), 0, 100);
  const std::lock_guard lock(consoleMutex);
  if (visible && percent > 0 && percent != percentShown)
  {
    percentShown = percent;
    const std::string bar(percent * BarWidth / 100, '#');
    std::fprintf(console, "\r%-*s[%-*s] %3d%%", LabelWidth, label, BarWidth, bar.c_str(), percent);
    std::fflush(console);
  }
}

void
Capture(const std::function<void()> & action, std::string & printed)
{
  static std::mutex     mutex;
  const std::lock_guard lock(mutex);
  constexpr std::size_t MostBytes = 1 << 16;
  printed.assign(MostBytes, '\0');
  const Redirection redirection(printed);
  action();
}
} // namespace cli
