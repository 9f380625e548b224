// What the one device says about itself.
#include <fmt/core.h>

#include "runtime/icd/answer.hpp"
#include "runtime/icd/command.hpp"
#include "runtime/icd/machine.hpp"
#include "runtime/icd/memory.hpp"
#include "runtime/icd/queue.hpp"

namespace yoke::icd {
namespace {

std::string extension_names() {
  std::string names;
  for (const cl_name_version& extension : machine().extensions)
    names += (names.empty() ? "" : " ") + std::string(extension.name);
  return names;
}

/// The rewritten kernel has a hidden argument for each pointer, and a frame.
std::size_t parameter_room() {
  const cl_ulong room = machine().least(CL_DEVICE_MAX_PARAMETER_SIZE);
  return std::max(std::min<cl_ulong>(room, 1024), room / 2 - std::min<cl_ulong>(room / 2, 128));
}

/// The properties that come from the hardware. Returns whether `name` is one of them.
bool answer_from_hardware(cl_device_info name, const Answer& answer) {
  const Machine& all = machine();
  switch (name) {
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
    case CL_DEVICE_LOCAL_MEM_TYPE:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: {
      const cl_int status = core::cl::call<&cl_icd_dispatch::clGetDeviceInfo>(
          all.lead.id, name, answer.room, answer.to, answer.size);
      require(status == CL_SUCCESS, status);
      return true;
    }
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_ADDRESS_BITS:
    case CL_DEVICE_MAX_CONSTANT_ARGS:
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
      answer.value<cl_uint>(all.least(name));
      return true;
    case CL_DEVICE_LOCAL_MEM_SIZE:
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
      answer.value<cl_ulong>(all.least(name));
      return true;
    case CL_DEVICE_SINGLE_FP_CONFIG:
    case CL_DEVICE_DOUBLE_FP_CONFIG:
    case CL_DEVICE_HALF_FP_CONFIG:
      answer.value<cl_device_fp_config>(all.common_bits(name));
      return true;
    case CL_DEVICE_PRINTF_BUFFER_SIZE:
      answer.value<std::size_t>(all.least(name));
      return true;
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_SAMPLERS:
      answer.value<cl_uint>(all.image_limit(name));
      return true;
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
      answer.value<std::size_t>(all.image_limit(name));
      return true;
    default:
      return false;
  }
}

/// The optional features that the device does not have. Returns whether `name` is about one.
bool answer_as_absent(cl_device_info name, const Answer& answer) {
  switch (name) {
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
      answer.value<cl_uint>(0);
      return true;
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
      answer.value<cl_bitfield>(0);
      return true;
    case CL_DEVICE_BUILT_IN_KERNELS:
    case CL_DEVICE_IL_VERSION:
      answer.text("");
      return true;
    case CL_DEVICE_PARENT_DEVICE:
    case CL_DEVICE_PARTITION_PROPERTIES:
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
      answer.value<std::size_t>(0);
      return true;
    case CL_DEVICE_PARTITION_TYPE:
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
    case CL_DEVICE_ILS_WITH_VERSION:
      answer.nothing();
      return true;
    default:
      return false;
  }
}

void get_device_info(cl_device_id device, cl_device_info name, std::size_t room, void* to,
                     std::size_t* size) {
  checked(device);
  const Answer answer{room, to, size};
  if (answer_from_hardware(name, answer) || answer_as_absent(name, answer)) return;
  const Machine& all = machine();
  switch (name) {
    case CL_DEVICE_TYPE:
      return answer.value<cl_device_type>(CL_DEVICE_TYPE_GPU);
    // Programs choose vendor-specific code by these, so they name no hardware.
    case CL_DEVICE_NAME:
      return answer.text(fmt::format("Yoke ({} device{})", all.core.devices.size(),
                                     all.core.devices.size() > 1 ? "s" : ""));
    case CL_DEVICE_VENDOR:
      return answer.text(std::string(core::kOwnPlatform));
    case CL_DEVICE_VENDOR_ID:
      return answer.value<cl_uint>(0);
    case CL_DEVICE_PLATFORM:
      return answer.value<cl_platform_id>(the_platform());
    case CL_DEVICE_PROFILE:
      return answer.text("FULL_PROFILE");
    case CL_DEVICE_VERSION:
      return answer.text(kOpenClVersion);
    case CL_DEVICE_NUMERIC_VERSION:
      return answer.value<cl_version>(kOpenClNumber);
    case CL_DRIVER_VERSION:
      return answer.text(YOKE_VERSION);
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
      return answer.text("v0000-01-01-00");
    case CL_DEVICE_OPENCL_C_VERSION:
      return answer.text("OpenCL C 1.2 Yoke");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return answer.list(all.language_versions);
    case CL_DEVICE_OPENCL_C_FEATURES:
      return answer.list(all.language_features);
    case CL_DEVICE_EXTENSIONS:
      return answer.text(extension_names());
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
      return answer.list(all.extensions);

    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return answer.value<cl_uint>(all.compute_units);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
      return answer.value<cl_uint>(3);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return answer.value<std::size_t>(all.max_group);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return answer.list(all.max_items);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return answer.value<std::size_t>(all.group_multiple());
    case CL_DEVICE_MAX_PARAMETER_SIZE:
      return answer.value<std::size_t>(parameter_room());
    case CL_DEVICE_GLOBAL_MEM_SIZE:
      return answer.value<cl_ulong>(all.lead.info.memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return answer.value<cl_ulong>(all.lead.max_allocation);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
      return answer.value<cl_uint>(8 * kBaseAlignment);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:
      return answer.value<cl_uint>(kBaseAlignment);
    case CL_DEVICE_IMAGE_SUPPORT:
      return answer.value<cl_bool>(all.images);
    case CL_DEVICE_MAX_PIPE_ARGS:
      return answer.value<cl_uint>(16);
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
      return answer.value<cl_uint>(kLargestPacket);

    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_PIPE_SUPPORT:
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
    case CL_DEVICE_REFERENCE_COUNT:
      return answer.value<cl_uint>(1);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
      return answer.value<std::size_t>(1000);
    case CL_DEVICE_EXECUTION_CAPABILITIES:
      return answer.value<cl_bitfield>(CL_EXEC_KERNEL);
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
      return answer.value<cl_bitfield>(_cl_command_queue::kSupported);
    case CL_DEVICE_SVM_CAPABILITIES:
      return answer.value<cl_bitfield>(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
      return answer.value<cl_bitfield>(CL_DEVICE_ATOMIC_ORDER_RELAXED |
                                       CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return answer.value<cl_bitfield>(CL_DEVICE_ATOMIC_ORDER_RELAXED |
                                       CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                       CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP);
    default:
      throw Refusal{CL_INVALID_VALUE};
  }
}

/// A root device is not counted.
void check_device(cl_device_id device) { checked(device); }

void get_host_timer(cl_device_id device, cl_ulong* host) {
  checked(device);
  require(host != nullptr);
  *host = nanoseconds(core::now());
}

/// Events are timed on the host's clock.
void get_both_timers(cl_device_id device, cl_ulong* own, cl_ulong* host) {
  require(own != nullptr);
  get_host_timer(device, host);
  *own = *host;
}

}  // namespace

void add_device_calls(cl_icd_dispatch& table) {
  table.clGetDeviceInfo = kEntry<get_device_info>;
  table.clRetainDevice = table.clReleaseDevice = kEntry<check_device>;
  table.clRetainDeviceEXT = table.clReleaseDeviceEXT = kEntry<check_device>;
  table.clGetHostTimer = kEntry<get_host_timer>;
  table.clGetDeviceAndHostTimer = kEntry<get_both_timers>;
}

}  // namespace yoke::icd
