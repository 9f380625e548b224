// What the helper learned about a program: signatures, footprint summaries and rewritten source.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scheduler/grid.hpp"

namespace yoke::kernels {

enum class ParameterKind { value, global, constant, local, image, sampler, pipe, other };

/// The kind of number that a value or pointee is made of. Structs, unions and void are `other`.
enum class NumberKind { signed_integer, unsigned_integer, floating, other };

struct Parameter {
  std::string name;
  /// As declared, for messages: "const global float4*".
  std::string type;
  ParameterKind kind = ParameterKind::other;
  /// These three describe the value, or the pointee of a pointer. float3 has 4 and 16; void 0.
  /// For a pipe they describe the packet.
  NumberKind number = NumberKind::other;
  std::uint32_t number_bytes = 0;
  std::uint32_t bytes = 0;
  /// The strictest alignment that any access through this pointer assumes.
  std::uint32_t alignment = 1;
  /// Whether the kernel may write through this pointer, or to this image. Both ends change a pipe.
  bool written = false;
  /// Whether footprints depend on this value.
  bool shapes_footprints = false;
  /// An image's dimensions (1 to 3, layers not counted), and which variety of those it is.
  std::uint32_t image_dimensions = 0;
  bool image_array = false;
  bool image_buffer = false;

  /// Whether the rewritten kernel takes a pointer here, with a hidden base.
  bool is_buffer() const {
    return kind == ParameterKind::global || kind == ParameterKind::constant ||
           kind == ParameterKind::pipe;
  }
  /// Whether the argument has footprints.
  bool is_memory() const { return is_buffer() || kind == ParameterKind::image; }
};

/// The symbolic accesses of one kernel. Only a LaunchModel looks inside.
struct Accesses;

struct KernelSummary {
  std::string name;
  std::vector<Parameter> parameters;
  /// From `reqd_work_group_size`.
  std::optional<scheduler::Index3> required_local;
  /// Whether the kernel can tell how its work-items are grouped: local or group ids, local sizes,
  /// barriers, local memory, collectives. If not, any local size gives the same result.
  bool sees_groups = true;
  /// Whether it may use or store addresses as data, which are valid only where they were made.
  bool follows_pointers = true;
  /// Null if nothing is known; the kernel then touches every byte and runs whole.
  std::shared_ptr<const Accesses> accesses;
  /// Why `accesses` is null.
  std::string unknown_because;
};

struct IncludedFile {
  std::string path;
  std::string digest;
  /// As Clang opened it, which is how a Request's `files` would name it.
  std::string name{};
};

struct ProgramSummary {
  std::vector<KernelSummary> kernels;
  /// Self-contained source in which every kernel takes the hidden arguments of piece_frame.hpp.
  /// It is built with the user's options less `-D`, `-U`, `-I` and `-include`.
  std::string rewritten;
  std::vector<std::string> rewritten_options;
  /// Every file that the source included, but for those that came with the request.
  std::vector<IncludedFile> includes;
  /// Where it looked for one in vain.
  std::vector<std::string> absent;
  /// Macros that a driver may predefine, which the preprocessor consulted and the request did not
  /// settle. The summary holds for a device only once this is empty.
  std::vector<std::string> unsettled_macros;
  /// Clang's diagnostics, if it could not compile the source. Only `unsettled_macros` and
  /// `includes` are then set as well.
  std::string failure;
};

}  // namespace yoke::kernels
