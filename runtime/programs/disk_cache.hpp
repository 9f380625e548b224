#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>

namespace yoke::core {

/// Disposable entries in a folder that processes share. Nothing here fails: an entry that is
/// damaged or another user's is missing, and one that cannot be written is dropped.
class DiskCache {
 public:
  static constexpr std::uintmax_t kLimit = 256 << 20;

  /// With an empty path nothing is kept.
  explicit DiskCache(const std::filesystem::path& folder, std::uintmax_t limit = kLimit);

  /// A key that depends on each part and on where one ends.
  static std::string key(std::initializer_list<std::string_view> parts);

  std::optional<std::string> get(const std::string& key) const;
  void put(const std::string& key, std::string_view bytes) const;

 private:
  std::filesystem::path path_of(const std::string& key) const;
  void trim() const;

  std::filesystem::path folder_;
  std::uintmax_t limit_;
};

}  // namespace yoke::core
