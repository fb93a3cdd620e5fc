// SPDX-License-Identifier: Apache-2.0
#include "Options.h"

#include "Messages.h"

#include <cmath>

namespace cli
{
std::optional<std::vector<double>>
ParseNumbers(const std::string & text)
{
  std::vector<double> numbers;
  char *              end = nullptr;
  for (const char * start = text.c_str(); end == nullptr || *end != '\0'; start = end + 1)
  {
    numbers.push_back(std::strtod(start, &end));
    if (end == start || (*end != ',' && *end != '\0') || !std::isfinite(numbers.back()))
    {
      return std::nullopt;
    }
  }
  return numbers;
}

std::vector<double>
Options::Numbers(const std::string & name) const
{
  return ParseNumbers(Word(name)).value_or(std::vector<double>{});
}

double
Options::Number(const std::string & name) const
{
  return Numbers(name).at(0);
}

double
Options::NumberOr(const std::string & name, double otherwise) const
{
  return Has(name) ? Number(name) : otherwise;
}

unsigned int
Options::Count(const std::string & name) const
{
  return static_cast<unsigned int>(Number(name));
}

Vector3
Options::PerAxis(const std::string & name, const Geometry & geometry) const
{
  const std::vector<double> numbers = Numbers(name);
  const unsigned int        axes = geometry.SpannedAxes();
  if (numbers.size() != 1 && numbers.size() != axes && numbers.size() != geometry.dimension)
  {
    throw Failure("--" + name + " takes one value, or one for each of the input's " + std::to_string(axes) + " axes.");
  }
  Vector3 result(0, 0, 0);
  for (unsigned int axis = 0; axis < axes; ++axis)
  {
    result[axis] = numbers[numbers.size() == 1 ? 0 : axis];
  }
  return result;
}

void
Options::Refuse(std::initializer_list<const char *> names, const std::string & what) const
{
  for (const char * name : names)
  {
    if (Has(name))
    {
      throw Failure(std::string("--") + name + " does not apply to " + what + '.');
    }
  }
}
} // namespace cli
