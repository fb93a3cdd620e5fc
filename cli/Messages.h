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

/** With no more digits than that, and no trailing zeros. */
std::string
Text(double number, int digits = 6);

/** The cause on one line, without ITK's source files and addresses. */
std::string
CauseOf(const std::exception & error);

/** Sets the standard error aside for the functions below, and sends ITK's warnings through them. */
void
OpenConsole();

/** Prints one line on the standard error. */
void
Complain(const std::string & message);

/** The same, but once for each message. */
void
Warn(const std::string & message);

/** Prints on the standard output. */
void
Tell(const std::string & lines);

/** Draws a bar on the standard error if that is a terminal. The next message clears it. */
void
ShowProgress(const char * label, double share);

/** Runs `action`, and puts into `printed` what it wrote to the standard error, as some format libraries do at will. */
void
Capture(const std::function<void()> & action, std::string & printed);
} // namespace cli

#endif
