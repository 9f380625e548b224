// Plain OpenCL on one device: what Yoke is compared with.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <span>
#include <string>
#include <vector>
#include <yoke/access.hpp>
#include <yoke/device.hpp>

namespace samples {

using PlainMemory = std::shared_ptr<std::remove_pointer_t<cl_mem>>;

struct PlainDevice {
  cl_device_id id = nullptr;
  yoke::DeviceInfo info;
};

/// What the loader lists, less devices with the name of an earlier one.
std::vector<PlainDevice> plain_devices();

/// The loader's device for one of a runtime's.
PlainDevice plain_device(const yoke::DeviceInfo& device);

/// An in-order queue. Copies do not block; finish() waits for them.
class PlainQueue {
 public:
  /// Makes a context of its own.
  explicit PlainQueue(const PlainDevice& device);
  explicit PlainQueue(cl_command_queue queue);

  cl_command_queue get() const { return queue_.get(); }

  PlainMemory allocate(std::size_t bytes) const;
  /// A buffer over the caller's memory, on which a CPU works in place.
  PlainMemory wrap(std::span<std::byte> host) const;
  /// Keeps `host` page-locked while the result lives.
  std::shared_ptr<void> page_lock(std::span<std::byte> host) const;

  void write(cl_mem to, std::span<const std::byte> from) const;
  void read(cl_mem from, std::span<std::byte> to) const;
  /// Makes a device's writes to a buffer from wrap() visible to the host.
  void publish(cl_mem wrapped, std::size_t bytes) const;
  void finish() const;

 private:
  std::shared_ptr<std::remove_pointer_t<cl_command_queue>> queue_;
};

class PlainKernel {
 public:
  PlainKernel(PlainQueue queue, const std::string& source, const std::string& name);

  const PlainQueue& queue() const { return queue_; }

  /// Arguments are numbers and cl_mem handles. A declared access means nothing to one device.
  template <class... Arguments>
  void launch(const yoke::NDRange& range, const Arguments&... arguments) const {
    unsigned index = 0;
    (set(index++, bytes_of(arguments)), ...);
    enqueue(range);
  }

 private:
  template <class T>
  static std::span<const std::byte> bytes_of(const T& value) {
    return std::as_bytes(std::span(&value, 1));
  }
  template <class T>
  static std::span<const std::byte> bytes_of(const yoke::Declared<T>& declared) {
    return bytes_of(declared.memory);
  }

  void set(unsigned index, std::span<const std::byte> value) const;
  void enqueue(const yoke::NDRange& range) const;

  PlainQueue queue_;
  std::shared_ptr<std::remove_pointer_t<cl_kernel>> kernel_;
};

}  // namespace samples
