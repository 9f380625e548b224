#include "runtime/programs/disk_cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <random>
#include <vector>

#include "kernels/digest.hpp"
#include "runtime/support/file.hpp"

namespace yoke::core {
namespace {

namespace fs = std::filesystem;
constexpr std::string_view kExtension = ".yoke";

/// An entry starts with this, so that a torn, damaged or renamed file is noticed.
std::string seal(const std::string& key, std::string_view bytes) {
  return kernels::digest(key + kernels::digest(bytes));
}

}  // namespace

DiskCache::DiskCache(const fs::path& folder, std::uintmax_t limit) : limit_(limit) {
  std::error_code ignored;
  if (!folder.empty()) folder_ = fs::absolute(folder, ignored);
}

std::string DiskCache::key(std::initializer_list<std::string_view> parts) {
  std::string digests;
  for (const std::string_view part : parts) digests += kernels::digest(part);
  return kernels::digest(digests);
}

fs::path DiskCache::path_of(const std::string& key) const { return (folder_ / key) += kExtension; }

std::optional<std::string> DiskCache::get(const std::string& key) const {
  if (folder_.empty()) return std::nullopt;
  const File file(open(path_of(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
      status.st_uid != geteuid() || std::cmp_greater(status.st_size, limit_)) {
    return std::nullopt;
  }
  std::optional<std::string> bytes = file.read_all();
  const std::size_t sealed = seal(key, "").size();
  if (!bytes || bytes->size() < sealed ||
      !bytes->starts_with(seal(key, std::string_view(*bytes).substr(sealed)))) {
    return std::nullopt;
  }
  futimens(file.get(), nullptr);  // The least recently used entries go first.
  bytes->erase(0, sealed);
  return bytes;
}

void DiskCache::put(const std::string& key, std::string_view bytes) const {
  if (folder_.empty() || bytes.size() > limit_ / 4) return;
  std::error_code ignored;
  if (fs::create_directories(folder_, ignored)) {
    fs::permissions(folder_, fs::perms::owner_all, ignored);
  }
  std::string draft = path_of("draft-XXXXXX");
  const File file(mkostemps(draft.data(), kExtension.size(), O_CLOEXEC));
  if (!file) return;
  if (!file.write_all(seal(key, bytes)) || !file.write_all(bytes) ||
      rename(draft.c_str(), path_of(key).c_str()) != 0) {
    unlink(draft.c_str());
  }
  // Listing the folder is slow, so it happens about once in each 1/32 of the limit written.
  if (std::random_device()() % (limit_ / 32 + 1) < bytes.size() + 4096) trim();
}

void DiskCache::trim() const {
  struct Entry {
    fs::file_time_type used;
    std::uintmax_t bytes;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder_, error), end; file != end; file.increment(error)) {
    if (file->path().extension() != kExtension) continue;
    const std::uintmax_t bytes = file->file_size(error);
    if (!error) entries.push_back({file->last_write_time(error), bytes + 4096, file->path()});
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  std::uintmax_t kept = 0;
  for (const Entry& entry : entries) {
    kept += entry.bytes;
    if (kept > limit_ / 4 * 3) fs::remove(entry.path, error);
  }
}

}  // namespace yoke::core
