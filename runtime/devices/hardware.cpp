#include "runtime/devices/hardware.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace yoke::core {
namespace {

template <class T>
T property(cl_device_id device, cl_device_info name) {
  return YOKE_CL_INFO(T, clGetDeviceInfo, device, name);
}

/// Whether a command's writes land in the host's own memory. Some drivers that report unified
/// memory keep a copy, and a device on another machine calls itself a CPU.
bool works_in_place(cl_device_id device) {
  if (!property<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY)) return false;
  alignas(4096) std::array<cl_uint, 1024> page{};
  const cl_uint mark = 1;
  const cl::Context context = make_context(device);
  const cl::Queue queue(YOKE_CL_CREATE(clCreateCommandQueue, context.get(), device, 0));
  const cl::Memory memory(
      YOKE_CL_CREATE(clCreateBuffer, context.get(), CL_MEM_USE_HOST_PTR, sizeof page, page.data()));
  YOKE_CL(clEnqueueFillBuffer, queue.get(), memory.get(), &mark, sizeof mark, 0, sizeof page, 0,
          nullptr, nullptr);
  cl::finish(queue.get());
  return page.back() == mark;
}

std::string location_of(const Hardware& hardware) {
  if (hardware.host_cores) return "the host's cores";
  if (hardware.remote) return "";
  const auto extensions = property<std::string>(hardware.id, CL_DEVICE_EXTENSIONS);
  if (extensions.find("cl_khr_pci_bus_info") != std::string::npos) {
    const auto pci = property<cl_device_pci_bus_info_khr>(hardware.id, CL_DEVICE_PCI_BUS_INFO_KHR);
    return fmt::format("PCI {}:{}:{}.{}", pci.pci_domain, pci.pci_bus, pci.pci_device,
                       pci.pci_function);
  }
  return "";
}

void fill_in(Hardware& hardware) {
  cl_device_id id = hardware.id;
  DeviceInfo& info = hardware.info;
  const std::string& platform = info.platform;
  info.name = property<std::string>(id, CL_DEVICE_NAME);
  const auto version = property<std::string>(id, CL_DEVICE_VERSION);
  // It has the name of the server's device, which may be that of one here.
  hardware.remote = version.find("pocl-remote") != std::string::npos;
  if (hardware.remote) info.name += " (remote)";
  const auto type = property<cl_device_type>(id, CL_DEVICE_TYPE) & ~CL_DEVICE_TYPE_DEFAULT;
  info.type = type == CL_DEVICE_TYPE_CPU   ? DeviceType::cpu
              : type == CL_DEVICE_TYPE_GPU ? DeviceType::gpu
                                           : DeviceType::other;
  info.compute_units = std::max(property<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS), 1U);
  info.memory_bytes = property<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE);
  const auto driver = property<std::string>(id, CL_DRIVER_VERSION);
  hardware.identity = fmt::format("{}\n{}\n{}\n{}", platform, info.name, version, driver);
  // The analysis takes size_t to have 64 bits.
  hardware.usable = property<cl_bool>(id, CL_DEVICE_AVAILABLE) &&
                    property<cl_uint>(id, CL_DEVICE_ADDRESS_BITS) == 64 &&
                    property<cl_bool>(id, CL_DEVICE_COMPILER_AVAILABLE) &&
                    property<cl_bool>(id, CL_DEVICE_ENDIAN_LITTLE) ==
                        (std::endian::native == std::endian::little);
  if (!hardware.usable) {
    hardware.left_out =
        "it is unavailable, has no compiler or no 64-bit addresses, or orders bytes unlike the "
        "host";
    return;
  }

  // A simulator claims to be every type of device at once.
  hardware.simulator = (type & CL_DEVICE_TYPE_CPU) != 0 && (type & CL_DEVICE_TYPE_GPU) != 0;
  info.in_place = hardware.zero_copy =
      !hardware.simulator && !hardware.remote && works_in_place(id);
  hardware.host_cores = hardware.zero_copy && info.type == DeviceType::cpu;
  // An OpenCL 1.2 device refuses the question, which leaves the answer at none.
  cl_device_svm_capabilities svm = 0;
  cl::Driver(id)->clGetDeviceInfo(id, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, nullptr);
  hardware.fine_grained_svm = hardware.zero_copy && (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0;
  hardware.coherent = hardware.host_cores || hardware.fine_grained_svm;
  hardware.location = location_of(hardware);
  hardware.compiles_at_launch = platform == "Portable Computing Language";
  // PoCL before 6 counts the users of a compiled kernel against the wrong entry of its cache when
  // they differ in width, and aborts. Version 3 counts each twice, which hides one mistake.
  if (hardware.compiles_at_launch && !hardware.remote && driver < "6" && driver.find('.') == 1)
    hardware.devices_per_build = driver.starts_with('3') ? 2 : 1;
  hardware.images = property<cl_bool>(id, CL_DEVICE_IMAGE_SUPPORT) != 0;
  const double lanes = info.type == DeviceType::gpu ? 128 : 8;
  const double hertz = 1e6 * std::max(property<cl_uint>(id, CL_DEVICE_MAX_CLOCK_FREQUENCY), 1000U);
  hardware.peak = hardware.simulator ? 1e6 : info.compute_units * lanes * hertz;
  hardware.max_group = property<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  std::ranges::copy_n(
      property<std::array<std::size_t, 16>>(id, CL_DEVICE_MAX_WORK_ITEM_SIZES).begin(), 3,
      hardware.max_items.begin());
  hardware.local_bytes = property<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE);
  hardware.constant_bytes = property<cl_ulong>(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  hardware.max_allocation = property<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  if (hardware.simulator) hardware.left_out = "it is a simulator";
}

/// A device that fails here keeps its index, and does not take its platform's others with it.
Hardware describe(cl_device_id id, const std::string& platform) {
  Hardware hardware;
  hardware.id = id;
  hardware.info.name = "a device with no name";
  hardware.info.platform = platform;
  try {
    fill_in(hardware);
  } catch (const cl::Failure& failure) {
    hardware.usable = false;
    hardware.left_out = failure.what();
  }
  return hardware;
}

std::vector<Hardware> devices_of(cl_platform_id platform, const std::string& name) {
  // Oclgrind keeps its state in unguarded globals.
  if (name == "Oclgrind") cl::serialise(platform);
  cl_uint count = 0;
  YOKE_CL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  std::vector<cl_device_id> ids(count);
  YOKE_CL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr);
  std::vector<Hardware> devices;
  devices.reserve(count);
  for (cl_device_id id : ids) devices.push_back(describe(id, name));
  return devices;
}

/// Two listings of one device share a location. A driver that tells none is taken to list the
/// same hardware as another platform that has a device of the same name.
bool same_hardware(const Hardware& a, const Hardware& b) {
  if (!a.location.empty() && !b.location.empty()) {
    return a.location == b.location && (a.host_cores || a.info.platform != b.info.platform);
  }
  return a.info.type == DeviceType::gpu && a.info.name == b.info.name &&
         a.info.platform != b.info.platform;
}

/// Of several listings, the one with the most compute units stays.
void leave_out_repeats(std::vector<Hardware>& devices) {
  for (Hardware& later : devices) {
    for (Hardware* earlier = devices.data(); earlier != &later; ++earlier) {
      if (!later.left_out.empty() || !earlier->left_out.empty()) continue;
      if (!same_hardware(*earlier, later)) continue;
      const bool better = later.info.compute_units > earlier->info.compute_units;
      (better ? *earlier : later).left_out = fmt::format("it is the same hardware as device {}",
                                                         (better ? later : *earlier).info.index);
    }
  }
}

}  // namespace

cl::Context make_context(cl_device_id device) {
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, property<cl_context_properties>(device, CL_DEVICE_PLATFORM), 0};
  cl_int status = CL_SUCCESS;
  cl::Context context(cl::Driver(device)->clCreateContext(properties.data(), 1, &device, nullptr,
                                                          nullptr, &status));
  cl::check(status, "clCreateContext");
  return context;
}

Inventory discover(std::span<const cl_platform_id> platforms) {
  // PoCL does not guard its first clGetDeviceIDs against other threads.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  Inventory inventory;
  for (cl_platform_id platform : platforms) {
    std::string name = "a platform with no name";
    try {
      name = YOKE_CL_INFO(std::string, clGetPlatformInfo, platform, CL_PLATFORM_NAME);
      if (name == kOwnPlatform) continue;
      for (Hardware& hardware : devices_of(platform, name)) {
        hardware.info.index = inventory.devices.size();
        inventory.devices.push_back(std::move(hardware));
      }
    } catch (const cl::Failure& failure) {
      inventory.skipped.push_back(name + ": " + failure.what());
    }
  }
  leave_out_repeats(inventory.devices);
  return inventory;
}

}  // namespace yoke::core
