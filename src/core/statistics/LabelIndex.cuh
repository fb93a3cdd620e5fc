// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_statistics_LabelIndex_cuh
#define CudaImageFeatures_src_statistics_LabelIndex_cuh

#include "core/statistics/Tally.cuh"

#include <optional>

namespace itk::CudaFeatures::detail
{
/** Returns the first index of a range for which `isBefore` fails, or its end. */
template <typename TIsBefore>
__device__ __forceinline__ int
PartitionPoint(int begin, int end, const TIsBefore & isBefore)
{
  while (begin < end)
  {
    const int middle = (begin + end) / 2;
    isBefore(middle) ? begin = middle + 1 : end = middle;
  }
  return begin;
}

/** Sorts the first `*count` of some keys that all differ, or the first `most` if those are fewer, into `sorted`. */
void
SortKeys(const Executor &      executor,
         const std::uint64_t * keys,
         const std::uint32_t * count,
         int                   most,
         std::uint64_t *       sorted);

/** The labels of a LabelIndex, for its kernels. */
struct SortedLabels
{
  const std::uint64_t * ordered;
  KeyCoding             coding;
  LabelSlots            table;

  /** This is 0 if there was no room for all the labels. */
  [[nodiscard]] __device__ int
  Count() const
  {
    return *table.count <= table.capacity ? static_cast<int>(*table.count) : 0;
  }

  __device__ Key
  operator[](int row) const
  {
    return coding.KeyOfOrdered(ordered[row]);
  }
};

/** Finds the different labels in a region of one or two images, and gives each a row, in their order. */
class LabelIndex
{
public:
  /** If it `waits` for the number of labels, it makes no more rows than they need. */
  LabelIndex(const Executor &            executor,
             std::uint64_t               mostLabels,
             const std::vector<Volume> & images,
             const Box &                 region,
             bool                        waits);

  /** Whether it has waited, and found too many labels. It is of no further use then. */
  [[nodiscard]] bool
  HasOverflowed() const
  {
    return m_Found > m_Capacity;
  }

  /** The number of labels. It is 0 if the index has not waited, and while the scratch is measured. */
  [[nodiscard]] std::uint32_t
  Found() const
  {
    return m_Found;
  }

  [[nodiscard]] int
  Rows() const
  {
    return static_cast<int>(m_Found > 0 ? m_Found : m_Capacity);
  }

  [[nodiscard]] SortedLabels
  Labels() const
  {
    return { m_Sorted->Get(), m_Coding, Table() };
  }

  /** `image` is one of those that the index was made of. */
  [[nodiscard]] LabelledRegion
  Pixels(const Volume & image) const
  {
    return { image, m_Region, { {}, Table(), m_RowOfSlot.Get() }, Rows() };
  }

private:
  static constexpr std::uint32_t SlotsOfALabel = 2;

  [[nodiscard]] LabelSlots
  Table() const
  {
    return { m_Stored.Get(), SlotsOfALabel * m_Capacity, m_Count.Get(), m_Capacity };
  }

  Box                                        m_Region;
  KeyCoding                                  m_Coding;
  std::uint32_t                              m_Capacity;
  std::uint32_t                              m_Found = 0;
  ZeroedValues<std::uint32_t>                m_Count;
  ZeroedValues<unsigned long long>           m_Stored;
  DeviceValues<int>                          m_RowOfSlot;
  std::optional<DeviceValues<std::uint64_t>> m_Sorted;
};
} // namespace itk::CudaFeatures::detail

#endif
