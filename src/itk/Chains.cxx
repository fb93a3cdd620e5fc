// SPDX-License-Identifier: Apache-2.0
#include "itk/Chains.h"

#include <algorithm>
#include <set>
#include <utility>

namespace itk::CudaFeatures::detail
{
namespace
{
/** This is a plain pointer, so that it is still there for a filter that updates while the process exits. */
thread_local ChainLink * innermost = nullptr;

bool
DependsOn(const DataObject * data, const ProcessObject & wanted, std::set<const ProcessObject *> & visited)
{
  const ProcessObject::Pointer source = data == nullptr ? nullptr : data->GetSource();
  if (source == nullptr || !visited.insert(source).second)
  {
    return false;
  }
  const auto inputs = source->GetInputs();
  return source.GetPointer() == &wanted || std::any_of(inputs.begin(), inputs.end(), [&](const auto & input) {
           return DependsOn(input, wanted, visited);
         });
}

/** Whether another input of `filter` needs the source of `input` too, and so would find that released. */
bool
IsNeededByOtherInputs(ProcessObject & filter, const DataObject & input)
{
  const ProcessObject::Pointer source = input.GetSource();
  auto                         others = filter.GetInputs();
  const auto                   itself = std::find(others.begin(), others.end(), &input);
  if (itself != others.end())
  {
    others.erase(itself);
  }
  std::set<const ProcessObject *> visited;
  return source != nullptr && std::any_of(others.begin(), others.end(), [&](const auto & other) {
           return DependsOn(other, *source, visited);
         });
}
} // namespace

ChainLink::ChainLink(DataObject & wanted, int onDevice)
  : image(&wanted)
  , device(onDevice)
  , m_Outer(std::exchange(innermost, this))
{}

ChainLink::~ChainLink()
{
  ChainLink ** place = &innermost;
  while (*place != this)
  {
    place = &(*place)->m_Outer;
  }
  *place = m_Outer;
  if (pixels.data != nullptr)
  {
    image->ReleaseData();
  }
}

ChainLink *
ChainLink::For(const DataObject & data)
{
  ChainLink * link = innermost;
  while (link != nullptr && link->image.GetPointer() != &data)
  {
    link = link->m_Outer;
  }
  return link;
}

ChainLink *
ChainLink::Holding(const DataObject & data)
{
  ChainLink * link = For(data);
  return link != nullptr && link->pixels.data != nullptr ? link : nullptr;
}

std::list<ChainLink>
RequestInputsOnDevice(ProcessObject & filter, const Images & images, int device)
{
  std::list<ChainLink> links;
  for (const auto & input : images.inputs)
  {
    // The flag is read now, because ITK switches it off for the length of GenerateData.
    if (input && input->IsPlain() && input->Data().ShouldIReleaseData() &&
        !input->Data().HasObserver(ModifiedEvent()) && !IsNeededByOtherInputs(filter, input->Data()))
    {
      links.emplace_back(input->Data(), device);
    }
  }
  return links;
}
} // namespace itk::CudaFeatures::detail
