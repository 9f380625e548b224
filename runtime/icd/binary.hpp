// What CL_PROGRAM_BINARIES holds: all that it takes to analyse and build the program again, on any
// devices. The drivers' own binaries stay in the runtime's cache.
#pragma once

#include <optional>

#include "kernels/protocol.hpp"

namespace yoke::icd {

struct Binary {
  enum class Stage { object, library, executable };
  /// One source, and the options that it was compiled with.
  struct Unit {
    std::string source;
    std::string options;

    bool operator==(const Unit&) const = default;
  };

  Stage stage = Stage::object;
  /// At least one, in the order of linking.
  std::vector<Unit> units;
  /// Every file that the units include.
  kernels::Files files;

  bool operator==(const Binary&) const = default;
};

std::string write_binary(const Binary& binary);
/// Nothing for bytes that are damaged, or of another version of the format.
std::optional<Binary> read_binary(std::string_view bytes);

}  // namespace yoke::icd
