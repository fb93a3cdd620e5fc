// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Entries_h
#define CudaImageFeatures_src_Entries_h

#include "itkCudaFeatures/detail/ImageAccess.h"

#include <typeinfo>
#include <vector>

// An entry is one instantiation of a filter that the factory has built in. Each family has a table of its entries: a
// struct template over a pixel type and a dimension, whose Type lists them. Shard.h compiles all the tables.
namespace itk::CudaFeatures::detail
{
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
};

CudaImageFeatures_EXPORT std::vector<Entry>
                         BuiltInEntries();

/** Returns the entries of one dimension, for either the real or the integer pixel types. */
template <bool VIsReal, unsigned int VDimension>
std::vector<Entry>
EntriesOfShard();

/** Whether scanners and microscopes store this type, or results are kept in it. */
template <typename T>
inline constexpr bool IsUsual = IndexIn<T>(TypeList<std::uint8_t, std::int16_t, std::uint16_t, float, double>{}) >= 0;

/** The output type of most entries is float, unless the input is double. */
template <typename T>
using UsualReal = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <bool VCondition, typename... TFilters>
using If = std::conditional_t<VCondition, TypeList<TFilters...>, TypeList<>>;

template <typename... TFirst, typename... TSecond>
TypeList<TFirst..., TSecond...> operator+(TypeList<TFirst...>, TypeList<TSecond...>);

template <typename... TLists>
using Join = decltype((TypeList<>{} + ... + TLists{}));

/** The tests ask whether TFilter is an entry by passing this to Lists. Each table has an overload for its own. */
template <typename TFilter>
struct Query
{};

template <typename TFilter, typename TImage, template <typename, unsigned int> class TTable>
inline constexpr bool IsListedFor =
  IndexIn<TFilter>(Join<TypeList<void>, typename TTable<ImageComponent<TImage>, TImage::ImageDimension>::Type>{}) >= 0;

/** An entry stands in its table under the pixel type of its input or of its output. */
template <typename TFilter, template <typename, unsigned int> class TTable, typename = typename TFilter::CPUFilterType>
using IfListedIn = std::enable_if_t<IsListedFor<TFilter, FirstImageOf<TFilter>, TTable> ||
                                      IsListedFor<TFilter, LastImageOf<TFilter>, TTable>,
                                    std::true_type>;

std::false_type
Lists(...);
} // namespace itk::CudaFeatures::detail

#endif
