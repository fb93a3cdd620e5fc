// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_ReusingContainer_h
#define itkCudaFeatures_detail_ReusingContainer_h

#include "CudaImageFeatures/detail/Memory.h"
#include "itkImportImageContainer.h"

namespace itk::CudaFeatures::detail
{
/** An ordinary pixel container whose memory comes from AllocateOnHost, and goes back there when it is freed. */
template <typename TElement>
class ITK_TEMPLATE_EXPORT ReusingContainer : public ImportImageContainer<SizeValueType, TElement>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ReusingContainer);
  using Self = ReusingContainer;
  using Superclass = ImportImageContainer<SizeValueType, TElement>;
  using Pointer = SmartPointer<Self>;
  itkFactorylessNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ReusingContainer);

  void
  SetContainerManageMemory(bool manage) override
  {
    if (!manage && this->GetContainerManageMemory())
    {
      DisownOnHost(this->GetBufferPointer());
    }
    Superclass::SetContainerManageMemory(manage);
  }

protected:
  ReusingContainer() = default;
  ~ReusingContainer() override { Self::DeallocateManagedMemory(); }

  /** Skips constructors, since a tensor's would touch every page from one thread. */
  [[nodiscard]] TElement *
  AllocateElements(SizeValueType size, bool useValueInitialization) const override
  {
    const bool plain = std::is_trivially_destructible_v<TElement> && !useValueInitialization &&
                       size <= std::numeric_limits<std::size_t>::max() / sizeof(TElement);
    void * memory = plain ? AllocateOnHost(size * sizeof(TElement)) : nullptr;
    return memory != nullptr ? static_cast<TElement *>(memory)
                             : Superclass::AllocateElements(size, useValueInitialization);
  }

  void
  DeallocateManagedMemory() override
  {
    // Whoever gives the container its next buffer sets the flag again.
    if (Superclass::GetContainerManageMemory() && FreeOnHost(this->GetBufferPointer()))
    {
      Superclass::SetContainerManageMemory(false);
    }
    Superclass::DeallocateManagedMemory();
  }
};
} // namespace itk::CudaFeatures::detail

#endif
