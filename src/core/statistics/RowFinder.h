// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_statistics_RowFinder_h
#define CudaImageFeatures_src_statistics_RowFinder_h

#include "core/statistics/Keys.h"

namespace itk::CudaFeatures::detail
{
/** A hash table of labels on the device, with linear probing. An empty slot holds 0, so the label 0 has a slot of its
 * own past the others, where it is stored as 1. */
struct LabelSlots
{
  unsigned long long * stored = nullptr;
  std::uint32_t        slots = 0;
  /** The number of labels. Once it exceeds the capacity, the table lacks some. */
  std::uint32_t * count = nullptr;
  std::uint32_t   capacity = 0;

  [[nodiscard]] static ITK_CUDA_FEATURES_HOST_DEVICE unsigned long long
  StoredFor(Key label)
  {
    return label == 0 ? 1 : label;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::uint32_t
                                              FirstSlot(Key label) const
  {
    // This multiplier, from the golden ratio, spreads consecutive labels evenly.
    const std::uint64_t hash = static_cast<std::uint64_t>(label) * 0x9e3779b97f4a7c15U >> 32U;
    return label == 0 ? slots : static_cast<std::uint32_t>(hash * slots >> 32U);
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::uint32_t
                                              After(std::uint32_t slot) const
  {
    return slot + 1 == slots ? 0 : slot + 1;
  }
};

/** Says to which row of a table the pixels of a label belong. */
struct RowFinder
{
  static constexpr int None = -1;

  /** Without a table of labels, these all go to row 0, and the others nowhere. */
  KeySet      selected{};
  LabelSlots  table{};
  const int * rowOfSlot = nullptr;

  /** No label may be looked up otherwise. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  IsComplete() const
  {
    return rowOfSlot == nullptr || *table.count <= table.capacity;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE int
  operator()(Key label) const
  {
    if (rowOfSlot == nullptr)
    {
      return selected.Contains(label) ? 0 : None;
    }
    std::uint32_t slot = table.FirstSlot(label);
    while (table.stored[slot] != LabelSlots::StoredFor(label))
    {
      slot = table.After(slot);
    }
    return rowOfSlot[slot];
  }
};
} // namespace itk::CudaFeatures::detail

#endif
