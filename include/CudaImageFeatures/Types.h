// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Types_h
#define CudaImageFeatures_Types_h

#include <cstddef>
#include <cstdint>
#include <type_traits>

/** Marks per-pixel code, which is compiled for the GPU by nvcc and for the CPU by any compiler. */
#ifdef __CUDACC__
#  define ITK_CUDA_FEATURES_HOST_DEVICE __host__ __device__ __forceinline__
#else
#  define ITK_CUDA_FEATURES_HOST_DEVICE inline
#endif

#ifdef __CUDA_ARCH__
#  define ITK_CUDA_FEATURES_UNROLL _Pragma("unroll")
#  define ITK_CUDA_FEATURES_KEEP_LOOP _Pragma("unroll 1")
#else
#  define ITK_CUDA_FEATURES_UNROLL
#  define ITK_CUDA_FEATURES_KEEP_LOOP
#endif

/** The type list. Kernels, traits, the factory's entries and the typed tests are all generated from it. */
// clang-format off
#define ITK_CUDA_FEATURES_FOR_EACH_SIGNED(X) X(std::int8_t) X(std::int16_t) X(std::int32_t)
#define ITK_CUDA_FEATURES_FOR_EACH_UNSIGNED(X) X(std::uint8_t) X(std::uint16_t) X(std::uint32_t)
#define ITK_CUDA_FEATURES_FOR_EACH_REAL(X) X(float) X(double)
#define ITK_CUDA_FEATURES_FOR_EACH_INTEGER(X) ITK_CUDA_FEATURES_FOR_EACH_SIGNED(X) ITK_CUDA_FEATURES_FOR_EACH_UNSIGNED(X)
#define ITK_CUDA_FEATURES_FOR_EACH_SCALAR(X) ITK_CUDA_FEATURES_FOR_EACH_INTEGER(X) ITK_CUDA_FEATURES_FOR_EACH_REAL(X)
// clang-format on

/** Only the filters of masks and labels take these too, so that they do not multiply the kernels of the others. */
#define ITK_CUDA_FEATURES_FOR_EACH_WIDE_LABEL(X) X(std::int64_t) X(std::uint64_t)

struct CUstream_st;

namespace itk::CudaFeatures
{
/** The same type as cudaStream_t. */
using Stream = CUstream_st *;

/** A fixed array that device code can use; it has the layout of itk::Vector and its relatives. */
template <typename T, unsigned int VLength>
struct Vec
{
  T values[VLength];

  ITK_CUDA_FEATURES_HOST_DEVICE constexpr T &
  operator[](unsigned int i)
  {
    return values[i];
  }
  ITK_CUDA_FEATURES_HOST_DEVICE constexpr const T &
  operator[](unsigned int i) const
  {
    return values[i];
  }

  static constexpr Vec
  Filled(T value)
  {
    Vec result{};
    for (T & element : result.values)
    {
      element = value;
    }
    return result;
  }

  friend constexpr bool
  operator==(const Vec & a, const Vec & b)
  {
    for (unsigned int i = 0; i < VLength; ++i)
    {
      if (!(a[i] == b[i]))
      {
        return false;
      }
    }
    return true;
  }
};

/** A square matrix, row by row. */
template <typename T, unsigned int VDimension>
using Matrix = Vec<Vec<T, VDimension>, VDimension>;

template <typename T, unsigned int VDimension>
constexpr Matrix<T, VDimension>
Identity()
{
  Matrix<T, VDimension> matrix{};
  for (unsigned int i = 0; i < VDimension; ++i)
  {
    matrix[i][i] = 1;
  }
  return matrix;
}

template <typename... T>
struct TypeList
{};

namespace detail
{
template <typename TIgnored, typename... T>
using ListAfterFirst = TypeList<T...>;

template <typename T, typename... TListed>
constexpr int
IndexIn(TypeList<TListed...>)
{
  const bool matches[] = { std::is_same_v<T, TListed>... };
  for (std::size_t i = 0; i < sizeof...(TListed); ++i)
  {
    if (matches[i])
    {
      return static_cast<int>(i);
    }
  }
  return -1;
}

template <typename T, bool VIsInteger = std::is_integral_v<T> && !std::is_same_v<T, bool>>
struct Canonical
{
  using Type = T;
};

template <typename T>
struct Canonical<T, true>
{
  using Narrow = std::conditional_t<sizeof(T) == 1, std::int8_t, std::int16_t>;
  using Wide = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  using Signed = std::conditional_t<sizeof(T) <= 2, Narrow, Wide>;
  using Type = std::conditional_t<std::is_signed_v<T>, Signed, std::make_unsigned_t<Signed>>;
};

template <typename T>
struct ComponentOf
{
  using Type = T;
};

template <typename T, unsigned int VLength>
struct ComponentOf<Vec<T, VLength>>
{
  using Type = T;
};

template <typename T>
inline constexpr int LengthOf = 1;

template <typename T, unsigned int VLength>
inline constexpr int LengthOf<Vec<T, VLength>> = VLength;
} // namespace detail

#define ITK_CUDA_FEATURES_AFTER_COMMA(T) , T
using ScalarTypes = detail::ListAfterFirst<void ITK_CUDA_FEATURES_FOR_EACH_SCALAR(ITK_CUDA_FEATURES_AFTER_COMMA)>;
/** The listed types, and then the wide labels. */
using StoredTypes = detail::ListAfterFirst<void ITK_CUDA_FEATURES_FOR_EACH_SCALAR(ITK_CUDA_FEATURES_AFTER_COMMA)
                                             ITK_CUDA_FEATURES_FOR_EACH_WIDE_LABEL(ITK_CUDA_FEATURES_AFTER_COMMA)>;
#undef ITK_CUDA_FEATURES_AFTER_COMMA

/** The listed type with the same representation: `char` is not `std::int8_t`, nor is MSVC's `long` `std::int32_t`. */
template <typename T>
using KernelType = typename detail::Canonical<T>::Type;

template <typename T>
inline constexpr bool IsSupported = detail::IndexIn<T>(ScalarTypes{}) >= 0;

template <typename T>
inline constexpr bool IsWideLabel = !IsSupported<T> && detail::IndexIn<T>(StoredTypes{}) >= 0;

template <typename T>
inline constexpr bool IsReal = std::is_same_v<T, float> || std::is_same_v<T, double>;

/** Whether a float holds every value of T. */
template <typename T>
inline constexpr bool FitsFloat = sizeof(T) <= 2 || std::is_same_v<T, float>;

/** Instantiating this turns an unsupported type or dimension into a compile error that says what is supported. */
template <typename TComponent, unsigned int VDimension, bool VTakesWideLabels = false>
struct RequireSupported
{
  static_assert(
    IsSupported<TComponent> || (VTakesWideLabels && IsWideLabel<TComponent>),
    "CudaImageFeatures supports pixel components of signed and unsigned 8, 16 and 32-bit integers, float and double. "
    "The filters of masks and labels also take 64-bit integers.");
  static_assert(VDimension == 2 || VDimension == 3, "CudaImageFeatures supports 2D and 3D images.");
  static constexpr bool Value = true;
};

template <typename TComponent>
struct RequireRealOutput
{
  static_assert(IsReal<TComponent>, "This CudaImageFeatures filter supports output components of float and double.");
  static constexpr bool Value = true;
};

template <typename TInput, typename TOutput>
struct RequireRealOrSameOutput
{
  static_assert(IsReal<TOutput> || std::is_same_v<TInput, TOutput>,
                "This CudaImageFeatures filter supports output components of float, double and the input's type.");
  static constexpr bool Value = true;
};

/** A listed type as a run-time value, for kernels that convert as they load and store. */
enum class ScalarType : int
{
};

template <typename T, bool VTakesWideLabels = false>
inline constexpr auto ScalarTypeOf = static_cast<ScalarType>(RequireSupported<T, 2, VTakesWideLabels>::Value
                                                               ? detail::IndexIn<T>(StoredTypes{})
                                                               : 0);

/** The same for a type that may be a wide label. */
template <typename T>
inline constexpr ScalarType StoredTypeOf = ScalarTypeOf<T, true>;

/** Whether the filter that a struct of parameters describes takes wide labels. Its header says so, beside the struct.
 */
template <typename TParameters>
inline constexpr bool TakesWideLabels = false;

/** Calls `visitor` with a zero of the type that `type` names. */
#ifdef __CUDACC__
#  pragma nv_exec_check_disable
#endif
template <typename TVisitor>
ITK_CUDA_FEATURES_HOST_DEVICE void
VisitScalarType(ScalarType type, const TVisitor & visitor)
{
#define ITK_CUDA_FEATURES_VISIT(T) \
  if (type == StoredTypeOf<T>)     \
  {                                \
    visitor(static_cast<T>(0));    \
    return;                        \
  }
  ITK_CUDA_FEATURES_FOR_EACH_SCALAR(ITK_CUDA_FEATURES_VISIT)
}

/** The same for a type that may be a wide label. */
#ifdef __CUDACC__
#  pragma nv_exec_check_disable
#endif
template <typename TVisitor>
ITK_CUDA_FEATURES_HOST_DEVICE void
VisitStoredType(ScalarType type, const TVisitor & visitor)
{
  ITK_CUDA_FEATURES_FOR_EACH_SCALAR(ITK_CUDA_FEATURES_VISIT)
  ITK_CUDA_FEATURES_FOR_EACH_WIDE_LABEL(ITK_CUDA_FEATURES_VISIT)
#undef ITK_CUDA_FEATURES_VISIT
}

inline std::size_t
SizeOf(ScalarType type)
{
  std::size_t bytes = 0;
  VisitStoredType(type, [&bytes](auto zero) { bytes = sizeof(zero); });
  return bytes;
}
} // namespace itk::CudaFeatures

#endif
