// The runtime behind the one device, and what all of its devices can honour together.
#pragma once

#include "runtime/core.hpp"

namespace yoke::icd {

struct Machine {
  explicit Machine(core::Core& opened);

  /// A numeric property of every device, folded. One that refuses the query counts as 0.
  cl_ulong least(cl_device_info name) const;
  cl_ulong common_bits(cl_device_info name) const;
  /// The same for the limits of images, which only the devices that have images set.
  cl_ulong image_limit(cl_device_info name) const;

  /// The widest warp or wavefront in common use, if the lead is a GPU.
  std::size_t group_multiple() const {
    return std::min<std::size_t>(lead.info.type == DeviceType::gpu ? 64 : 8, max_group);
  }

  core::Core& core;
  /// The most powerful device. Data is kept there, so its memory is the one that is reported.
  const std::size_t lead_slot;
  const core::Hardware& lead;
  /// Limits under which every device can take part in a launch.
  std::size_t max_group;
  std::array<std::size_t, 3> max_items;
  cl_uint compute_units = 0;
  bool images = false;
  std::vector<cl_name_version> extensions;
  std::vector<cl_name_version> language_versions;
  std::vector<cl_name_version> language_features;
};

/// Opens the devices at first use. They stay open: programs release objects as late as in their
/// static destructors, and the core winds its work down at exit.
const Machine& machine();

/// Runs a callback of the program's on a worker, outside every lock of the runtime.
inline void call_back(std::function<void()> callback) {
  machine().core.threads.spawn(std::move(callback));
}

}  // namespace yoke::icd
