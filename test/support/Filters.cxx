// SPDX-License-Identifier: Apache-2.0
#include "support/Filters.h"

#include "itkProcessObject.h"

#include <cstring>

namespace test
{
#ifdef HAS_FACTORY
itk::LightObject::Pointer
NewFromFactoryLibrary(const std::type_info & type)
{
  static const std::vector<cuda::detail::Entry> entries = cuda::detail::BuiltInEntries();
  for (const cuda::detail::Entry & entry : entries)
  {
    if (type == *entry.original || type == *entry.replacement)
    {
      return type == *entry.original ? entry.newOriginal() : entry.newReplacement();
    }
  }
  throw std::logic_error(std::string("The factory's library lacks ") + type.name());
}
#endif

void
ExpectSameInSlabs(itk::ProcessObject & filter, std::size_t inputBytes, const std::function<Samples()> & output)
{
  constexpr std::size_t LeastLimit = 30'000;
  Samples               whole = output();
  const std::size_t     outputBytes = whole.count * cuda::SizeOf(whole.type);
  std::vector<double>   copy(outputBytes / sizeof(double) + 1);
  std::memcpy(copy.data(), whole.data, outputBytes);
  std::memset(const_cast<void *>(whole.data), 0xff, outputBytes);
  whole.data = copy.data();

  const std::size_t bytes = std::max((inputBytes + outputBytes) / 2, LeastLimit);
  const MemoryLimit limit(bytes);
  cuda::ResetStatistics();
  filter.Modified();
  filter.Update();
  EXPECT_LE(cuda::GetStatistics().peakDeviceBytes, bytes);
  EXPECT_TRUE(IsIdentical(output(), whole)) << "in slabs";
}
} // namespace test
