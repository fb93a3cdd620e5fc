// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Messages_h
#define CudaImageFeatures_cli_Messages_h

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>

namespace cli
{
/** A problem whose message is ready for the user. */
class Failure : public std::runtime_error
{
public:
  using std::runtime_error::runtime_error;
};

std::string
Quoted(const std::filesystem::path & path);

/** The cause on one line, without ITK's source files and addresses. */
std::string
CauseOf(const std::exception & error);

/** Prints one line on the standard error. */
void
Complain(const std::string & message);

/** Runs `action` and returns what it wrote to the standard error, which ITK's format libraries do at will.
 * If it throws, the Failure reads `problem: cause`, unless it is a Failure already. */
std::string
RunQuietly(const std::string & problem, const std::function<void()> & action);

/** Shows ITK's own warnings among what RunQuietly returned. */
void
PassOnWarnings(const std::string & messages);
} // namespace cli

#endif
