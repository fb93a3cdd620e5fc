// SPDX-License-Identifier: Apache-2.0
#include "files/TiffDescription.h"

#include <algorithm>
#include <sstream>

namespace cli
{
namespace
{
/** From behind the first `start` up to one of `ends`; empty if there is none. */
std::string
Between(const std::string & text, const std::string & start, const char * ends)
{
  const std::size_t found = text.find(start);
  const std::size_t first = found + start.size();
  return found == std::string::npos ? "" : text.substr(first, text.find_first_of(ends, first) - first);
}

double
NumberOr(const std::string & text, double otherwise)
{
  const double number = std::abs(std::strtod(text.c_str(), nullptr));
  return number > 0 ? number : otherwise;
}

std::size_t
CountIn(const std::string & text)
{
  return static_cast<std::size_t>(std::clamp(NumberOr(text, 1), 1.0, 1e6));
}

double
Ratio(double unit, double base)
{
  return unit > 0 && base > 0 ? unit / base : 1;
}

void
ReadImageJ(TiffDescription & description, const std::string & text)
{
  const auto entry = [&text](const std::string & key) { return Between(text, '\n' + key + '=', "\r\n"); };
  const auto channels = CountIn(entry("channels"));
  const auto frames = CountIn(entry("frames"));
  const auto slices = std::max(CountIn(entry("slices")), CountIn(entry("images")) / channels / frames);
  description.isImageJ = true;
  if (channels * slices * frames > 1)
  {
    description.pageAxes = { { 'C', channels }, { 'Z', slices }, { 'T', frames } };
  }
  description.unit = UnitNamed(entry("unit"));
  description.yUnitInXUnits = Ratio(UnitNamed(entry("yunit")), description.unit);
  // A calibrated stack leaves out a spacing of 1.
  description.spacing[2] = NumberOr(entry("spacing"), description.unit > 0 && slices > 1 ? 1 : 0) *
                           Ratio(UnitNamed(entry("zunit")), description.unit);
  description.frameInterval = NumberOr(entry("finterval"), 1);
}

void
ReadOME(TiffDescription & description, const std::string & text)
{
  std::string pixels = ' ' + Between(text, "Pixels ", ">");
  std::replace_if(
    pixels.begin(), pixels.end(), [](char c) { return c == '\n' || c == '\t'; }, ' ');
  const auto entry = [&pixels](const std::string & key) { return Between(pixels, ' ' + key + "=\"", "\""); };
  const auto order = entry("DimensionOrder");
  for (const char axis : order.size() == 5 ? order.substr(2) : "CZT")
  {
    description.pageAxes.emplace_back(axis, CountIn(entry(std::string("Size") + axis)));
  }
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    const std::string key = std::string("PhysicalSize") + "XYZ"[axis];
    const double      unit = UnitNamed(entry(key + "Unit").empty() ? "um" : entry(key + "Unit"));
    description.unit = axis == 0 && !entry(key).empty() ? unit : description.unit;
    description.spacing[axis] = NumberOr(entry(key), 0) * Ratio(unit, description.unit);
  }
  description.frameInterval = NumberOr(entry("TimeIncrement"), 1);
  description.isPartOfSet = text.find(" FileName=\"") != std::string::npos;
}

/** tifffile's, such as {"shape": [5, 20, 64, 64], "axes": "TZYX"}. Without axes, it names none but that of slices. */
void
ReadShape(TiffDescription & description, const std::string & text, std::size_t samples)
{
  std::vector<std::size_t> shape;
  std::istringstream       lengths(Between(text, "\"shape\": [", "]"));
  for (std::string length; std::getline(lengths, length, ',');)
  {
    shape.push_back(CountIn(length));
  }
  const std::string axes = Between(text, "\"axes\": \"", "\"");
  const std::size_t inPage = samples > 1 || (!shape.empty() && shape.back() == 1) ? 3 : 2;
  for (std::size_t i = shape.size() - std::min(inPage, shape.size()); i-- > 0;)
  {
    const bool isNamed = axes.size() == shape.size() && std::string("CZT").find(axes[i]) != std::string::npos;
    if (shape[i] > 1)
    {
      description.pageAxes.emplace_back(isNamed ? axes[i] : description.pageAxes.empty() ? 'Z' : 'T', shape[i]);
    }
  }
}
} // namespace

TiffDescription::TiffDescription(const std::string & text, std::size_t samples)
{
  if (text.rfind("ImageJ=", 0) == 0 || text.rfind("SCIFIO=", 0) == 0)
  {
    ReadImageJ(*this, text);
  }
  else if (text.find("OME") != std::string::npos && text.find("Pixels ") != std::string::npos)
  {
    ReadOME(*this, text);
    // OME counts the samples of an RGB page as channels too.
    for (auto & [axis, length] : pageAxes)
    {
      length = axis == 'C' ? std::max<std::size_t>(length / samples, 1) : length;
    }
  }
  else
  {
    ReadShape(*this, text, samples);
  }
}
} // namespace cli
