// SPDX-License-Identifier: Apache-2.0
#include "Messages.h"

#include "itkMacro.h"

#include <cstdio>
#include <iostream>
#include <memory>
#include <regex>
#include <set>

#ifdef _WIN32
#  include <io.h>
#else
#  include <unistd.h>
#endif

namespace cli
{
namespace
{
class CapturedStandardError
{
public:
  CapturedStandardError()
  {
    if (m_File != nullptr && m_Original >= 0)
    {
      dup2(fileno(m_File), fileno(stderr));
    }
  }

  ~CapturedStandardError()
  {
    if (m_Original >= 0)
    {
      std::fflush(stderr);
      dup2(m_Original, fileno(stderr));
      close(m_Original);
    }
    if (m_File != nullptr)
    {
      std::fclose(m_File);
    }
    // A full disk fails writes to the file too.
    std::clearerr(stderr);
    std::cerr.clear();
  }

  ITK_DISALLOW_COPY_AND_MOVE(CapturedStandardError);

  [[nodiscard]] std::string
  Text() const
  {
    if (m_File == nullptr)
    {
      return {};
    }
    constexpr std::size_t MostBytes = 1 << 20;
    std::string           text(MostBytes, '\0');
    std::fflush(stderr);
    std::rewind(m_File);
    text.resize(std::fread(text.data(), 1, text.size(), m_File));
    return text;
  }

private:
  std::FILE * m_File = std::tmpfile();
  int         m_Original = dup(fileno(stderr));
};

std::string
OnOneLine(const std::string & text)
{
  // std::regex recurses for each character of a match.
  constexpr std::size_t   MostBytes = 4000;
  static const std::regex Origin(R"((ITK ERROR|itk::ERROR): (\w+ ?\((0x)?[0-9A-Fa-f]+\): )?)");
  static const std::regex Breaks(R"(\s*[\r\n]\s*)");
  std::string line = std::regex_replace(std::regex_replace(text.substr(0, MostBytes), Origin, ""), Breaks, " ");
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}
} // namespace

std::string
Quoted(const std::filesystem::path & path)
{
  return '"' + path.string() + '"';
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
Complain(const std::string & message)
{
  std::cerr << "itk-cuda-features: " << OnOneLine(message) << '\n';
}

std::string
RunQuietly(const std::string & problem, const std::function<void()> & action)
{
  const CapturedStandardError captured;
  try
  {
    action();
  }
  catch (const Failure &)
  {
    throw;
  }
  catch (const std::exception & error)
  {
    // MetaIO prints the cause, and ITK then blames whatever errno holds.
    const std::string printed = captured.Text();
    throw Failure(problem + ": " +
                  (printed.rfind("Meta", 0) == 0 ? printed.substr(0, printed.find('\n')) : CauseOf(error)));
  }
  return captured.Text();
}

void
PassOnWarnings(const std::string & messages)
{
  static const std::regex      Warning(R"(WARNING: In [^\n]{1,500}\n\w+ \(\w+\): ([^\n]{1,1000}))");
  static std::set<std::string> shown;
  for (std::sregex_iterator match(messages.begin(), messages.end(), Warning), end; match != end; ++match)
  {
    if (shown.insert(match->str(1)).second)
    {
      Complain("warning: " + match->str(1));
    }
  }
}
} // namespace cli
