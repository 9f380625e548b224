// What has been learned about kernels, kept across runs.
#pragma once

#include <mutex>

#include "runtime/programs/disk_cache.hpp"
#include "scheduler/experience.hpp"

namespace yoke::core {

/// One kernel on one set of devices.
struct History {
  /// By class of size.
  using Experiences = std::map<int, scheduler::Experience>;

  /// For a launch of `items`; a new size starts from the kernel times of a neighbouring one.
  scheduler::Experience& at(double items, bool native);

  /// Guards all below.
  std::mutex mutex;
  Experiences experiences;
  /// Of the launches in one piece, which are timed only now and then.
  std::size_t last_device = 0;
  unsigned decisions = 0;
  bool changed = false;
};

std::string encode(const History::Experiences& experiences);
/// Empty for anything that `encode` did not write for that many devices.
History::Experiences decode_experiences(std::string_view bytes, std::size_t devices);

class CostBook {
 public:
  /// `machine` changes with the devices and with the settings that change their speed.
  CostBook(const DiskCache& cache, std::string machine, std::size_t devices)
      : cache_(cache), machine_(std::move(machine)), devices_(devices) {}

  std::shared_ptr<History> history(const std::string& program_digest, const std::string& kernel);
  void save();

 private:
  void save(const std::string& key, History& history) const;

  const DiskCache& cache_;
  std::string machine_;
  std::size_t devices_;
  /// Guards `histories_`.
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<History>> histories_;
};

}  // namespace yoke::core
