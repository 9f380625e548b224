#include "tests/runtime/support/rigs.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <fstream>

#include "tests/runtime/support/test_driver.hpp"

namespace rigs {
namespace {

namespace fs = std::filesystem;

struct Scratch {
  fs::path root = fs::temp_directory_path() / ("yoke-tests-" + std::to_string(getpid()));
  Scratch() { fs::create_directories(root); }
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(root, ignored);
  }
};

/// The machine's drivers and Oclgrind, whose package does not register it.
void set_up_drivers() {
  const char* given = std::getenv("OCL_ICD_VENDORS");
  const fs::path vendors = scratch_folder();
  fs::copy(given ? given : "/etc/OpenCL/vendors", vendors);
  const fs::path oclgrind = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
  if (fs::exists(oclgrind) && !given)
    std::ofstream(vendors / "oclgrind.icd") << oclgrind.string() << '\n';
  setenv("OCL_ICD_VENDORS", vendors.c_str(), 1);
  setenv("POCL_DEVICES", "pthread pthread pthread pthread pthread", 1);
  // Tests that compile the same kernel share the work, across processes too.
  setenv("YOKE_CACHE_DIR",
         (fs::temp_directory_path() / ("yoke-test-cache-" + std::to_string(getuid()))).c_str(), 0);
}

[[maybe_unused]] const bool kSetUp = (set_up_drivers(), true);

const std::vector<yoke::DeviceInfo>& all_devices() {
  static const std::vector<yoke::DeviceInfo> devices = [] {
    test_driver::install();
    return yoke::Runtime({.devices = "all", .policy = "even"}).devices();
  }();
  return devices;
}

std::string pocl(unsigned first, unsigned count) {
  const auto base =
      std::ranges::find(all_devices(), "Portable Computing Language", &yoke::DeviceInfo::platform);
  std::string list;
  for (unsigned i = first; i < first + count; ++i)
    list += (list.empty() ? "" : ",") + std::to_string(base->index + i);
  return list;
}

template <class Predicate>
std::optional<Rig> beside(const std::string& name, Predicate is_partner) {
  const auto partner = std::ranges::find_if(all_devices(), is_partner);
  if (partner == all_devices().end()) return std::nullopt;
  return Rig{name, {.devices = pocl(0, 1) + "," + std::to_string(partner->index)}, 2, false};
}

}  // namespace

fs::path scratch_folder() {
  static const Scratch scratch;
  static std::atomic<unsigned> count = 0;
  fs::path folder = scratch.root / std::to_string(count++);
  fs::create_directories(folder);
  return folder;
}

Rig staged(unsigned devices) {
  return {std::to_string(devices) + " staged",
          {.devices = pocl(0, devices), .staging = "always"},
          devices};
}

Rig in_place(unsigned devices) {
  return {std::to_string(devices) + " in place", {.devices = pocl(0, devices)}, devices};
}

Rig mixed() {
  return {
      "in place and staged", {.devices = pocl(0, 1) + "," + pocl(test_driver::kDiscrete, 1)}, 2};
}

std::optional<Rig> with_oclgrind() {
  return beside("PoCL and Oclgrind",
                [](const auto& device) { return device.platform == "Oclgrind"; });
}

std::optional<Rig> with_gpu() {
  return beside("PoCL and a GPU",
                [](const auto& device) { return device.type == yoke::DeviceType::gpu; });
}

std::vector<Rig> pairs() {
  if (std::getenv("YOKE_TEST_GPU")) return {with_gpu().value()};
  std::vector<Rig> rigs{staged(2), in_place(2), mixed()};
  for (const std::optional<Rig>& rig : {with_oclgrind(), with_gpu()}) {
    if (rig) rigs.push_back(*rig);
  }
  return rigs;
}

}  // namespace rigs
