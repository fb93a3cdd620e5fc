// SPDX-License-Identifier: Apache-2.0
#include "itk/ChainPlacement.h"

#include "CudaImageFeatures/detail/Device.h"
#include "CudaImageFeatures/detail/Validation.h"

#include <utility>

namespace itk::CudaFeatures::detail
{
ChainPlacement::ChainPlacement(ProcessObject &                         filter,
                               FilterHooks &                           hooks,
                               const Images &                          images,
                               std::function<ThreadedExecutor::Host()> host)
  : m_Filter(filter)
  , m_Hooks(hooks)
  , m_Images(images)
  , m_Host(std::move(host))
{}

bool
ChainPlacement::IsAnyImageOnDevice() const
{
  const auto comesFromDevice = [](ImageAccess & image) {
    return image.HasOwnDeviceBuffer() || ChainLink::Holding(image.Data()) != nullptr;
  };
  const auto goesToDevice = [](ImageAccess & image) {
    return image.HasOwnDeviceBuffer() || ChainLink::For(image.Data()) != nullptr;
  };
  return AnyImage(m_Images.inputs, comesFromDevice) || AnyImage(m_Images.outputs, goesToDevice);
}

void
ChainPlacement::Generate(int device, bool isDeviceFixed, bool mayKeepOutputs)
{
  const bool isSink = m_Images.outputs.front() == nullptr;
  const Box  region = (isSink ? m_Images.inputs : m_Images.outputs).front()->Request().box;
  if (PixelCount(region.size) == 0)
  {
    m_Images.graftsInput ? GraftInput(nullptr) : m_Hooks.AllocateOutputs();
    return;
  }
  FindInputs(region);
  const bool               writes = !isSink && !m_Images.graftsInput;
  std::vector<ChainLink *> links;
  for (const auto & output : m_Images.outputs)
  {
    ChainLink * link = output ? ChainLink::For(output->Data()) : nullptr;
    const bool  keeps =
      link != nullptr && !output->HasOwnDeviceBuffer() && mayKeepOutputs && ResolveDevice(link->device) == device;
    links.push_back(keeps ? link : nullptr);
    m_Outputs.push_back(writes && output && !keeps ? AllocateOutput(*output) : Volume{});
  }
  ChainLink * const linkOfGraft = writes ? nullptr : std::exchange(links.front(), nullptr);
  // An in-place filter has just shared its input's buffer with the output, which may have moved it to the device.
  FindInputs(region);

  const int         chosen = FollowOwnDeviceBuffers(device, isDeviceFixed);
  const DeviceScope scope(chosen);
  MakeExecutor();
  // A chain that does not fit goes through the host: first the outputs, then the inputs.
  for (bool keeps = chosen == device; !TryWithLinks(links, keeps, region); keeps = false)
  {}
  if (isSink)
  {
    // ITK's sinks switch the ReleaseDataFlag of their inputs off for good, so programs may go on to read those.
    if (!DataObject::GetGlobalReleaseDataFlag())
    {
      MoveInputsToHost();
    }
    return;
  }
  if (m_Images.graftsInput)
  {
    GraftInput(linkOfGraft);
  }
  m_Filter.UpdateProgress(1.0F);
  for (std::size_t i = 0; i < links.size(); ++i)
  {
    if (links[i] != nullptr && m_Outputs[i].IsOnDevice())
    {
      links[i]->device = chosen;
      links[i]->pixels = m_Outputs[i];
    }
  }
}

bool
ChainPlacement::HasOverwrittenInput() const
{
  return m_Executor && std::any_of(m_Inputs.begin(), m_Inputs.end(), [this](const Volume & input) {
           return input.data != nullptr && m_Executor->HasWritten(input);
         });
}

void
ChainPlacement::ReleaseVolumes()
{
  m_Outputs.clear();
  m_Inputs.clear();
}

void
ChainPlacement::MoveInputsToHost()
{
  while (MoveAnInputToHost())
  {}
}

bool
ChainPlacement::TryWithLinks(const std::vector<ChainLink *> & links, bool keepsOnDevice, const Box & region)
try
{
  for (std::size_t i = 0; i < links.size(); ++i)
  {
    ImageAccess * output = m_Images.outputs[i].get();
    if (links[i] != nullptr && keepsOnDevice)
    {
      output->Data().ReleaseData();
      m_Outputs[i] = MakeDeviceVolume(output->Request().box, output->Request().pixel);
    }
    else if (links[i] != nullptr && (m_Outputs[i].data == nullptr || m_Outputs[i].IsOnDevice()))
    {
      m_Outputs[i] = AllocateOutput(*output);
    }
  }
  m_Hooks.GenerateOnGPU({ *m_Executor, m_Inputs, m_Outputs });
  return true;
}
catch (const OutOfMemoryError &)
{
  if (HasOverwrittenInput())
  {
    throw;
  }
  if (!keepsOnDevice || std::count(links.begin(), links.end(), nullptr) == static_cast<std::ptrdiff_t>(links.size()))
  {
    if (!MoveAnInputToHost())
    {
      throw;
    }
    FindInputs(region);
  }
  return false;
}

void
ChainPlacement::FindInputs(const Box & outputRegion)
{
  m_Inputs.clear();
  for (const auto & input : m_Images.inputs)
  {
    const ChainLink * link = input ? ChainLink::Holding(input->Data()) : nullptr;
    m_Inputs.push_back(link != nullptr ? link->pixels : input ? input->ForReading() : Volume{});
    if (input)
    {
      // A halo may be missing, and is then a border, as in ITK.
      const Box request = input->Request().box;
      ValidateInputHolds(
        m_Inputs.back().data, m_Inputs.back().box, request.Contains(outputRegion) ? outputRegion : request);
    }
  }
}

Volume
ChainPlacement::AllocateOutput(ImageAccess & output)
{
  // Only a sole output goes through ITK's AllocateOutputs, which may run in place but also allocates unused ones.
  if (m_Filter.GetNumberOfOutputs() > 1)
  {
    return output.AllocateForWriting();
  }
  output.ReuseMemory();
  m_Hooks.AllocateOutputs();
  return output.ForWriting();
}

void
ChainPlacement::GraftInput(ChainLink * link)
{
  ImageAccess & input = *m_Images.inputs.front();
  DataObject &  output = m_Images.outputs.front()->Data();
  if (const ChainLink * held = ChainLink::Holding(input.Data()); held != nullptr && link != nullptr)
  {
    output.ReleaseData();
    link->device = held->device;
    link->pixels = held->pixels;
    return;
  }
  MoveToHost(input);
  output.Graft(&input.Data());
}

bool
ChainPlacement::MoveAnInputToHost()
{
  return AnyImage(m_Images.inputs, [this](ImageAccess & input) { return MoveToHost(input); });
}

bool
ChainPlacement::MoveToHost(ImageAccess & input)
{
  ChainLink * link = ChainLink::Holding(input.Data());
  if (link != nullptr)
  {
    const DeviceScope scope(link->device);
    MakeExecutor();
    m_Executor->Copy(link->pixels, input.AllocateForWriting());
    link->pixels = {};
  }
  return link != nullptr;
}

int
ChainPlacement::FollowOwnDeviceBuffers(int device, bool isDeviceFixed) const
{
  const auto isChained = [](const Volume & volume) { return volume.IsOnDevice() && volume.owner; };
  bool       mayChange = !isDeviceFixed && std::none_of(m_Inputs.begin(), m_Inputs.end(), isChained);
  for (const auto * volumes : { &m_Inputs, &m_Outputs })
  {
    for (const Volume & volume : *volumes)
    {
      if (!volume.IsOnDevice() || isChained(volume))
      {
        continue;
      }
      const int holder = DeviceOf(volume.data);
      if (holder != device && !mayChange)
      {
        throw Error("The filter runs on device " + std::to_string(device) + ", but its itk::CudaImage is on device " +
                    std::to_string(holder) + '.');
      }
      device = holder;
      mayChange = false;
      const DeviceScope scope(holder);
      FinishDefaultStream();
    }
  }
  return device;
}

void
ChainPlacement::MakeExecutor()
{
  if (!m_Executor)
  {
    m_Executor.emplace(m_Host());
  }
}
} // namespace itk::CudaFeatures::detail
