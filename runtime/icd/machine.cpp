#include "runtime/icd/machine.hpp"

#include "runtime/devices/vendors.hpp"
#include "runtime/execution/kernel_state.hpp"
#include "runtime/icd/platform.hpp"

namespace yoke::icd {
namespace {

/// Extensions of the kernel language alone, which need no host calls and survive a split.
constexpr std::array kLanguageExtensions{"cl_khr_byte_addressable_store",
                                         "cl_khr_global_int32_base_atomics",
                                         "cl_khr_global_int32_extended_atomics",
                                         "cl_khr_local_int32_base_atomics",
                                         "cl_khr_local_int32_extended_atomics",
                                         "cl_khr_int64_base_atomics",
                                         "cl_khr_int64_extended_atomics",
                                         "cl_khr_3d_image_writes",
                                         "cl_khr_fp16",
                                         "cl_khr_fp64"};
constexpr std::array kLanguageFeatures{"__opencl_c_int64", "__opencl_c_fp64", "__opencl_c_images",
                                       "__opencl_c_3d_image_writes"};

cl_name_version name_version(std::string_view name, cl_version version) {
  cl_name_version result{version, {}};
  name.copy(result.name, sizeof result.name - 1);
  return result;
}

/// Empty if the device refuses the query.
std::string property_bytes(const core::Device& device, cl_device_info name) {
  cl_device_id id = device.hardware().id;
  const core::cl::Driver driver(id);
  std::size_t size = 0;
  if (driver->clGetDeviceInfo(id, name, 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string bytes(size, '\0');
  driver->clGetDeviceInfo(id, name, size, bytes.data(), nullptr);
  return bytes;
}

cl_ulong property_number(const core::Device& device, cl_device_info name) {
  const std::string bytes = property_bytes(device, name);
  const auto as = [&](auto number) {
    std::memcpy(&number, bytes.data(), sizeof number);
    return cl_ulong{number};
  };
  return bytes.size() == 8 ? as(cl_ulong{}) : bytes.size() == 4 ? as(cl_uint{}) : 0;
}

bool all_mention(const core::Devices& devices, cl_device_info name, std::string_view text) {
  return std::ranges::all_of(devices, [&](const auto& device) {
    return property_bytes(*device, name).find(text) != std::string::npos;
  });
}

}  // namespace

Machine::Machine(core::Core& opened)
    : core(opened),
      lead_slot(core.lead().slot),
      lead(core.devices[lead_slot]->hardware()),
      max_group(lead.max_group),
      max_items(lead.max_items) {
  for (const auto& device : core.devices) {
    const core::Hardware& hardware = device->hardware();
    max_group = std::min(max_group, hardware.max_group);
    for (std::size_t d = 0; d < 3; ++d)
      max_items[d] = std::min(max_items[d], hardware.max_items[d]);
    compute_units += hardware.info.compute_units;
    images |= hardware.images;
  }

  extensions.push_back(name_version("cl_khr_icd", CL_MAKE_VERSION(1, 0, 0)));
  for (const char* extension : kLanguageExtensions) {
    if (all_mention(core.devices, CL_DEVICE_EXTENSIONS, extension))
      extensions.push_back(name_version(extension, CL_MAKE_VERSION(1, 0, 0)));
  }
  for (const cl_version minor : {0, 1, 2})
    language_versions.push_back(name_version("OpenCL C", CL_MAKE_VERSION(1, minor, 0)));
  if (all_mention(core.devices, CL_DEVICE_VERSION, "OpenCL 3."))
    language_versions.push_back(name_version("OpenCL C", kOpenClNumber));
  // Yoke lowers pipes itself.
  language_features.push_back(name_version("__opencl_c_pipes", kOpenClNumber));
  for (const char* feature : kLanguageFeatures) {
    if (all_mention(core.devices, CL_DEVICE_OPENCL_C_FEATURES, feature))
      language_features.push_back(name_version(feature, kOpenClNumber));
  }
}

cl_ulong Machine::least(cl_device_info name) const {
  cl_ulong result = CL_ULONG_MAX;
  for (const auto& device : core.devices) result = std::min(result, property_number(*device, name));
  return result;
}

cl_ulong Machine::common_bits(cl_device_info name) const {
  cl_ulong result = CL_ULONG_MAX;
  for (const auto& device : core.devices) result &= property_number(*device, name);
  return result;
}

cl_ulong Machine::image_limit(cl_device_info name) const {
  cl_ulong result = images ? CL_ULONG_MAX : 0;
  for (const auto& device : core.devices) {
    if (device->hardware().images) result = std::min(result, property_number(*device, name));
  }
  return result;
}

const Machine& machine() {
  static const Machine* const opened = [] {
    auto runtime = core::Core::open({}, core::vendor_platforms(the_platform()));
    core::check_shares(runtime->settings.policy, runtime->everyone());
    static const auto* const kept = new auto(std::move(runtime));
    return new Machine(**kept);
  }();
  return *opened;
}

}  // namespace yoke::icd
