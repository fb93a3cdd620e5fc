// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Device.h"
#include "CudaImageFeatures/detail/Memory.h"
#include "Filter.h"

#include <cuda_runtime_api.h>
#include <nanobind/ndarray.h>

namespace package
{
namespace
{
using HostBytes = nb::ndarray<nb::numpy, std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/** The bytes come from the core's pool, whose pages are touched already, and pinned once a buffer is filled a second
 * time. */
HostBytes
NewHostBytes(std::size_t count)
{
  void * memory = [count] {
    const nb::gil_scoped_release unlocked; // A pinned buffer waits for the devices.
    return AllocateOnHost(Max<std::size_t>(count, 1));
  }();
  if (memory == nullptr)
  {
    throw std::bad_alloc();
  }
  return HostBytes(memory, { count }, nb::capsule(memory, [](void * owned) noexcept { FreeOnHost(owned); }));
}

/** The array of a library that has no allocator to lend, as its DLPack capsule describes it. */
struct DeviceArray
{
  nb::ndarray<nb::ro, nb::device::cuda> array;
};

/** This avoids the core's pool, because only cudaFree waits for what the array's new owner has queued on it. */
std::shared_ptr<void>
AllocateForOthers(std::size_t bytes)
{
  void * memory = nullptr;
  CheckStatus(cudaMalloc(&memory, bytes), "cudaMalloc");
  return { memory, cudaFree };
}

/** A `pooled` array counts against the memory limit. It must stay within the package, which waits for all its work. */
nb::ndarray<nb::array_api>
NewDeviceArray(const std::vector<std::size_t> & shape, std::uint8_t code, std::uint8_t bits, int device, bool pooled)
{
  std::size_t bytes = bits / 8;
  for (const std::size_t length : shape)
  {
    bytes *= length;
  }
  const DeviceScope scope(device);
  const auto        memory = (pooled ? AllocateOnDevice : AllocateForOthers)(Max<std::size_t>(bytes, 1));
  const nb::capsule owner(new std::shared_ptr<void>(memory),
                          [](void * owned) noexcept { delete static_cast<std::shared_ptr<void> *>(owned); });
  return { memory.get(),         shape.size(), shape.data(), owner, nullptr, { code, bits, 1 }, nb::device::cuda::value,
           ResolveDevice(device) };
}

/** Copies between `host` and the array's memory from `offset` on, in the order of the default stream. */
void
Transfer(const DeviceArray & self, std::int64_t offset, const HostBytes & host, bool up)
{
  const nb::gil_scoped_release unlocked;
  const DeviceScope            scope(self.array.device_id());
  void *                       device = static_cast<char *>(const_cast<void *>(self.array.data())) + offset;
  CheckStatus(cudaMemcpy(up ? device : host.data(), up ? host.data() : device, host.size(), cudaMemcpyDefault),
              "cudaMemcpy");
  FinishDefaultStream();
}
} // namespace

void
BindMemory(nb::module_ & module)
{
  module.def("new_host_bytes", NewHostBytes);
  module.def("new_device_array", NewDeviceArray);
  const auto list = [](const std::int64_t * values, std::size_t count) { return std::vector(values, values + count); };
  nb::class_<DeviceArray>(module, "DeviceArray")
    .def(nb::init<decltype(DeviceArray::array)>(), nb::arg("capsule").noconvert())
    .def_prop_ro("address",
                 [](const DeviceArray & self) { return reinterpret_cast<std::uintptr_t>(self.array.data()); })
    .def_prop_ro("device", [](const DeviceArray & self) { return self.array.device_id(); })
    .def_prop_ro("code", [](const DeviceArray & self) { return self.array.dtype().code; })
    .def_prop_ro("bits", [](const DeviceArray & self) { return self.array.dtype().bits; })
    .def_prop_ro("shape", [list](const DeviceArray & self) { return list(self.array.shape_ptr(), self.array.ndim()); })
    .def_prop_ro("strides",
                 [list](const DeviceArray & self) { return list(self.array.stride_ptr(), self.array.ndim()); })
    .def("transfer", Transfer);
}
} // namespace package
