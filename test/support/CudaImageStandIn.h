// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_CudaImageStandIn_h
#define CudaImageFeatures_test_CudaImageStandIn_h

#include "itkImage.h"

#include <cuda_runtime_api.h>

namespace test
{
/** As much of CudaCommon's data manager as the filters use, with the same meaning of the two flags. */
class DataManagerStandIn
{
public:
  DataManagerStandIn() = default;
  ITK_DISALLOW_COPY_AND_MOVE(DataManagerStandIn);
  ~DataManagerStandIn() { Reset(nullptr, 0); }

  void
  Reset(void * host, std::size_t bytes)
  {
    if (m_Device != nullptr)
    {
      cudaFree(std::exchange(m_Device, nullptr));
    }
    m_Host = host;
    m_Bytes = bytes;
    m_HostIsStale = m_DeviceIsStale = true;
  }

  [[nodiscard]] bool
  IsCPUBufferDirty() const
  {
    return m_HostIsStale;
  }
  [[nodiscard]] bool
  IsGPUBufferDirty() const
  {
    return m_DeviceIsStale;
  }

  void *
  GetGPUBufferPointer()
  {
    if (m_Device == nullptr)
    {
      cudaMalloc(&m_Device, m_Bytes);
    }
    if (m_DeviceIsStale && !m_HostIsStale)
    {
      cudaMemcpy(m_Device, m_Host, m_Bytes, cudaMemcpyHostToDevice);
    }
    m_DeviceIsStale = false;
    m_HostIsStale = true;
    return m_Device;
  }

  void *
  GetGPUBufferPointerPtr()
  {
    return static_cast<void *>(&m_Device);
  }

  void
  UseOnHost()
  {
    if (m_HostIsStale && !m_DeviceIsStale)
    {
      cudaMemcpy(m_Host, m_Device, m_Bytes, cudaMemcpyDeviceToHost);
      ++downloads;
    }
    m_HostIsStale = false;
    m_DeviceIsStale = true;
  }

  int downloads = 0;

private:
  void *      m_Host = nullptr;
  void *      m_Device = nullptr;
  std::size_t m_Bytes = 0;
  bool        m_HostIsStale = false;
  bool        m_DeviceIsStale = true;
};

template <typename TPixel, unsigned int VDimension>
class CudaImageStandIn : public itk::Image<TPixel, VDimension>
{
public:
  using Self = CudaImageStandIn;
  using Superclass = itk::Image<TPixel, VDimension>;
  using Pointer = itk::SmartPointer<Self>;
  using ConstPointer = itk::SmartPointer<const Self>;
  using ConstWeakPointer = itk::WeakPointer<const Self>;
  using NeighborhoodAccessorFunctorType = itk::NeighborhoodAccessorFunctor<Self>;
  using AccessorFunctorType = itk::DefaultPixelAccessorFunctor<Self>;
  template <typename TOtherPixel, unsigned int VOtherDimension = VDimension>
  using RebindImageType = CudaImageStandIn<TOtherPixel, VOtherDimension>;
  itkNewMacro(Self);

  void
  Allocate(bool initialize = false) override
  {
    Superclass::Allocate(initialize);
    m_Manager->Reset(Superclass::GetBufferPointer(), this->GetBufferedRegion().GetNumberOfPixels() * sizeof(TPixel));
  }

  TPixel *
  GetBufferPointer() override
  {
    m_Manager->UseOnHost();
    return Superclass::GetBufferPointer();
  }

  [[nodiscard]] const TPixel *
  GetBufferPointer() const override
  {
    m_Manager->UseOnHost();
    return Superclass::GetBufferPointer();
  }

  [[nodiscard]] NeighborhoodAccessorFunctorType
  GetNeighborhoodAccessor() const
  {
    return {};
  }

  [[nodiscard]] std::shared_ptr<DataManagerStandIn>
  GetCudaDataManager() const
  {
    return m_Manager;
  }

private:
  std::shared_ptr<DataManagerStandIn> m_Manager = std::make_shared<DataManagerStandIn>();
};
} // namespace test

#endif
