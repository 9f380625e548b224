#include "runtime/icd/binary.hpp"

#include <stdexcept>

#include "kernels/archive.hpp"

namespace yoke::icd {

/// The number changes with the fields below. Programs build from source when a binary is refused.
constexpr std::string_view kBinaryHeader = "Yoke program 1\n";

// The archive finds these by argument-dependent lookup, which skips unnamed namespaces.
static auto fields(Binary::Unit& unit) { return std::tie(unit.source, unit.options); }
static auto fields(Binary& binary) { return std::tie(binary.stage, binary.units, binary.files); }

std::string write_binary(const Binary& binary) {
  return std::string(kBinaryHeader) + kernels::Writer::encode(binary);
}

std::optional<Binary> read_binary(std::string_view bytes) {
  if (!bytes.starts_with(kBinaryHeader)) return std::nullopt;
  try {
    auto binary = kernels::Reader::decode<Binary>(bytes.substr(kBinaryHeader.size()));
    if (binary.stage > Binary::Stage::executable || binary.units.empty()) return std::nullopt;
    return binary;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

}  // namespace yoke::icd
