// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Options_h
#define CudaImageFeatures_cli_Options_h

#include "Raster.h"

#include <map>
#include <optional>
#include <set>

namespace cli
{
/** The options of a command, by their names without dashes. The parser has checked the values. */
struct Options
{
  /** With the defaults. Empty where there is no value. */
  std::map<std::string, std::string> values;
  std::set<std::string>              given;

  [[nodiscard]] bool
  Has(const std::string & name) const
  {
    return given.count(name) > 0;
  }

  [[nodiscard]] const std::string &
  Word(const std::string & name) const
  {
    return values.at(name);
  }

  [[nodiscard]] std::vector<double>
  Numbers(const std::string & name) const;

  [[nodiscard]] double
  Number(const std::string & name) const;

  /** For an option with no default of its own. */
  [[nodiscard]] double
  NumberOr(const std::string & name, double otherwise) const;

  [[nodiscard]] unsigned int
  Count(const std::string & name) const;

  /** One value for all axes, or one for each. An axis that the image does not span gets 0. */
  [[nodiscard]] Vector3
  PerAxis(const std::string & name, const Geometry & geometry) const;

  /** Throws if one of them is given, since it does not apply to `what`. */
  void
  Refuse(std::initializer_list<const char *> names, const std::string & what) const;
};

/** Decimal numbers between commas; nothing if `text` is anything else. */
std::optional<std::vector<double>>
ParseNumbers(const std::string & text);
} // namespace cli

#endif
