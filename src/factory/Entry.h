// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Entry_h
#define CudaImageFeatures_src_Entry_h

#include "CudaImageFeaturesExport.h"
#include "itkLightObject.h"

#include <string_view>
#include <typeinfo>
#include <vector>

namespace itk::CudaFeatures::detail
{
/** A part of what ITK's code does. */
struct Steps
{
  /** What the count is for. */
  enum class Per
  {
    PixelOfOutput,
    Update,
    LaterUpdates
  };

  double count;
  /** This names a row of plugin/Rates.h. By default it is the row of the filter's class. */
  std::string_view kind = {};
  Per              per = Per::PixelOfOutput;
};

using Effort = std::vector<Steps>;

/** One instantiation of a filter that the factory has built in. */
struct Entry
{
  using Maker = LightObject::Pointer (*)();

  /** These are the types of ITK's filter and of the module's. */
  const std::type_info * original;
  const std::type_info * replacement;
  /** Makes the module's filter, set up as the factory hands it out. */
  Maker newOverride;
  /** These two only call New(). The tests use them, so as not to compile the same filters again. */
  Maker newOriginal;
  Maker newReplacement;
  /** Tells the plug-in what the update in progress would ask of the CPU. */
  Effort (*effortOf)(const LightObject & replacement);
};

CudaImageFeatures_EXPORT std::vector<Entry>
                         BuiltInEntries();

/** These are the shards, each a source file and a library of the plug-in. */
std::vector<Entry>
EntriesOfIntegers2D();
std::vector<Entry>
EntriesOfIntegers3D();
std::vector<Entry>
EntriesOfMetrics();
std::vector<Entry>
EntriesOfReals2D();
std::vector<Entry>
EntriesOfReals3D();

/** The factory shares no library with the plug-in, so it knows that by the name of its class. */
inline constexpr std::string_view NameOfPluginFactory = "CudaImageFeaturesPlugin";
} // namespace itk::CudaFeatures::detail

#endif
