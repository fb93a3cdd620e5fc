// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Entries_h
#define CudaImageFeatures_src_Entries_h

#include "factory/Entry.h"
#include "itkCudaFeatures/detail/ImageAccess.h"

// Each family has a table of its entries: a struct template over a pixel type and a dimension, whose Type lists them.
// Shard.h compiles all the tables, for the factory and the plug-in alike.
namespace itk::CudaFeatures::detail
{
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

/** A filter stands in its table under the pixel type of its input or of its output. */
template <typename TFilter, template <typename, unsigned int> class TTable, typename = void>
inline constexpr bool IsListedIn =
  IsListedFor<TFilter, FirstImageOf<TFilter>, TTable> || IsListedFor<TFilter, LastImageOf<TFilter>, TTable>;

/** A metric or a registration method stands under that of its fixed image. */
template <typename TObject, template <typename, unsigned int> class TTable>
inline constexpr bool IsListedIn<TObject, TTable, std::void_t<typename TObject::VirtualImageType>> =
  IsListedFor<TObject, typename TObject::FixedImageType, TTable>;

template <typename TFilter, template <typename, unsigned int> class TTable, typename = typename TFilter::CPUFilterType>
using IfListedIn = std::enable_if_t<IsListedIn<TFilter, TTable>, std::true_type>;

std::false_type
Lists(...);
} // namespace itk::CudaFeatures::detail

#endif
