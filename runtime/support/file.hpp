#pragma once

#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <string>
#include <utility>

namespace yoke::core {

/// An owned file descriptor, or a failed open.
class File {
 public:
  explicit File(int descriptor = -1) : descriptor_(descriptor) {}
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&&) = delete;
  ~File() {
    if (*this) close(descriptor_);
  }

  explicit operator bool() const { return descriptor_ >= 0; }
  int get() const { return descriptor_; }

  /// The rest of the file; nothing if that cannot be read or is longer than `limit`.
  std::optional<std::string> read_all(std::size_t limit = std::size_t{1} << 30) const {
    std::string bytes;
    std::array<char, 65536> block;
    while (bytes.size() <= limit) {
      const ssize_t count = read(descriptor_, block.data(), block.size());
      if (count == 0) return bytes;
      if (count < 0 && errno != EINTR) return std::nullopt;
      if (count > 0) bytes.append(block.data(), count);
    }
    errno = EFBIG;
    return std::nullopt;
  }

  bool write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
      if (count < 0 && errno != EINTR) return false;
      if (count > 0) bytes.remove_prefix(count);
    }
    return true;
  }

 private:
  int descriptor_;
};

}  // namespace yoke::core
