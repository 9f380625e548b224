#include "samples/support/plain.hpp"

#include <algorithm>
#include <stdexcept>

namespace samples {
namespace {

void check(cl_int status, const char* call) {
  if (status == CL_SUCCESS) return;
  throw std::runtime_error(std::string(call) + " failed with status " + std::to_string(status));
}

/// Calls a function whose last parameter takes the status, and owns what it returns.
template <class Create, class Release, class... Arguments>
auto own(const char* call, Create create, Release release, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto* handle = create(arguments..., &status);
  check(status, call);
  return std::shared_ptr<std::remove_pointer_t<decltype(handle)>>(handle, release);
}

template <class T>
T property(cl_device_id device, cl_device_info name) {
  T value{};
  check(clGetDeviceInfo(device, name, sizeof value, &value, nullptr), "clGetDeviceInfo");
  return value;
}

template <class Handle, class List>
std::vector<Handle> listed(List list) {
  cl_uint count = 0;
  list(0, nullptr, &count);
  std::vector<Handle> handles(count);
  list(count, handles.data(), nullptr);
  return handles;
}

PlainDevice describe(cl_device_id id) {
  const auto type = property<cl_device_type>(id, CL_DEVICE_TYPE) & ~CL_DEVICE_TYPE_DEFAULT;
  return {id,
          {.name = property<std::array<char, 1024>>(id, CL_DEVICE_NAME).data(),
           .platform = {},
           .type = type == CL_DEVICE_TYPE_GPU   ? yoke::DeviceType::gpu
                   : type == CL_DEVICE_TYPE_CPU ? yoke::DeviceType::cpu
                                                : yoke::DeviceType::other,
           .compute_units = property<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS),
           .memory_bytes = property<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE),
           .in_place = property<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE}};
}

cl_context context_of(cl_command_queue queue) {
  cl_context context = nullptr;
  check(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr),
        "clGetCommandQueueInfo");
  return context;
}

}  // namespace

std::vector<PlainDevice> plain_devices() {
  std::vector<PlainDevice> devices;
  for (cl_platform_id platform : listed<cl_platform_id>(clGetPlatformIDs)) {
    const auto list = [&](auto... rest) { clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, rest...); };
    for (cl_device_id id : listed<cl_device_id>(list)) {
      PlainDevice device = describe(id);
      const auto same = [&](const auto& other) { return other.info.name == device.info.name; };
      if (std::ranges::none_of(devices, same)) devices.push_back(std::move(device));
    }
  }
  return devices;
}

PlainDevice plain_device(const yoke::DeviceInfo& device) {
  for (const PlainDevice& listed : plain_devices()) {
    if (listed.info.name.find(device.name) != std::string::npos) return listed;
  }
  throw std::runtime_error("the OpenCL loader does not list " + device.name);
}

PlainQueue::PlainQueue(const PlainDevice& device) {
  const auto context = own("clCreateContext", clCreateContext, clReleaseContext, nullptr, 1,
                           &device.id, nullptr, nullptr);
  queue_ = own("clCreateCommandQueue", clCreateCommandQueue, clReleaseCommandQueue, context.get(),
               device.id, 0);
}

PlainQueue::PlainQueue(cl_command_queue queue) : queue_(queue, clReleaseCommandQueue) {
  check(clRetainCommandQueue(queue), "clRetainCommandQueue");
}

PlainMemory PlainQueue::allocate(std::size_t bytes) const {
  return own("clCreateBuffer", clCreateBuffer, clReleaseMemObject, context_of(get()),
             CL_MEM_READ_WRITE, bytes, nullptr);
}

PlainMemory PlainQueue::wrap(std::span<std::byte> host) const {
  return own("clCreateBuffer", clCreateBuffer, clReleaseMemObject, context_of(get()),
             CL_MEM_USE_HOST_PTR, host.size(), host.data());
}

// NVIDIA's driver page-locks the memory under a CL_MEM_USE_HOST_PTR buffer once it is mapped.
std::shared_ptr<void> PlainQueue::page_lock(std::span<std::byte> host) const {
  const PlainMemory memory = wrap(host);
  const auto unmap = [queue = queue_, memory](void* mapped) {
    clEnqueueUnmapMemObject(queue.get(), memory.get(), mapped, 0, nullptr, nullptr);
    clFinish(queue.get());
  };
  return own("clEnqueueMapBuffer", clEnqueueMapBuffer, unmap, get(), memory.get(), CL_TRUE,
             CL_MAP_READ, 0, host.size(), 0, nullptr, nullptr);
}

void PlainQueue::write(cl_mem to, std::span<const std::byte> from) const {
  check(clEnqueueWriteBuffer(get(), to, CL_FALSE, 0, from.size(), from.data(), 0, nullptr, nullptr),
        "clEnqueueWriteBuffer");
}

void PlainQueue::read(cl_mem from, std::span<std::byte> to) const {
  check(clEnqueueReadBuffer(get(), from, CL_FALSE, 0, to.size(), to.data(), 0, nullptr, nullptr),
        "clEnqueueReadBuffer");
}

void PlainQueue::publish(cl_mem wrapped, std::size_t bytes) const {
  cl_int status = CL_SUCCESS;
  void* mapped = clEnqueueMapBuffer(get(), wrapped, CL_FALSE, CL_MAP_READ, 0, bytes, 0, nullptr,
                                    nullptr, &status);
  check(status, "clEnqueueMapBuffer");
  check(clEnqueueUnmapMemObject(get(), wrapped, mapped, 0, nullptr, nullptr),
        "clEnqueueUnmapMemObject");
}

void PlainQueue::finish() const { check(clFinish(get()), "clFinish"); }

PlainKernel::PlainKernel(PlainQueue queue, const std::string& source, const std::string& name)
    : queue_(std::move(queue)) {
  const char* text = source.c_str();
  const auto program = own("clCreateProgramWithSource", clCreateProgramWithSource, clReleaseProgram,
                           context_of(queue_.get()), 1, &text, nullptr);
  check(clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr), "clBuildProgram");
  kernel_ = own("clCreateKernel", clCreateKernel, clReleaseKernel, program.get(), name.c_str());
}

void PlainKernel::set(unsigned index, std::span<const std::byte> value) const {
  check(clSetKernelArg(kernel_.get(), index, value.size(), value.data()), "clSetKernelArg");
}

void PlainKernel::enqueue(const yoke::NDRange& range) const {
  const yoke::Sizes& global = range.global_size();
  const auto run = [&](const std::size_t* offset, const std::size_t* size,
                       const std::size_t* local) {
    check(clEnqueueNDRangeKernel(queue_.get(), kernel_.get(), global.count, offset, size, local, 0,
                                 nullptr, nullptr),
          "clEnqueueNDRangeKernel");
  };
  if (range.local_size()) {
    const auto& offset = range.global_offset();
    return run(offset ? offset->values.data() : nullptr, global.values.data(),
               range.local_size()->values.data());
  }
  // A driver must pick a local size that divides the range, so an awkward tail goes by itself.
  const std::size_t tail = global.count == 1 ? global.values[0] % 256 : 0;
  const std::size_t body = global.values[0] - tail;
  if (tail == 0 || body == 0) return run(nullptr, global.values.data(), nullptr);
  run(nullptr, &body, nullptr);
  run(&body, &tail, nullptr);
}

}  // namespace samples
