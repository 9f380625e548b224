#include "samples/bench/machine.hpp"

#include <cstdlib>
#include <map>

#include "samples/bench/contenders/icd.hpp"

namespace samples::bench {

Machine::Machine(const Settings& settings) : settings_(settings) {
  // The ICD takes from the environment what options() gives the library.
  setenv("YOKE_POLICY", "adaptive", 1);
  setenv("YOKE_CACHE_DIR", (settings.scratch + "/icd").c_str(), 1);
}

yoke::Options Machine::options() const {
  return {.policy = "adaptive", .cache_dir = settings_.scratch + "/yoke"};
}

yoke::Runtime& Machine::runtime() { return runtime_ ? *runtime_ : runtime_.emplace(options()); }

const std::vector<Machine::Device>& Machine::plain() {
  if (!plain_.empty()) return plain_;
  std::vector<PlainDevice> devices = plain_devices();
  if (devices.empty()) throw std::runtime_error("no OpenCL device: install a driver, such as PoCL");
  std::ranges::stable_partition(
      devices, [](const PlainDevice& device) { return device.info.type == yoke::DeviceType::gpu; });
  std::vector<yoke::DeviceInfo> infos(devices.size());
  std::ranges::transform(devices, infos.begin(), &PlainDevice::info);
  const std::vector<std::string> names = labels(infos);
  for (std::size_t i = 0; i < devices.size(); ++i)
    plain_.push_back({names[i], infos[i], PlainQueue(devices[i])});
  return plain_;
}

const PlainQueue& Machine::icd() { return icd_ ? *icd_ : icd_.emplace(icd_device()); }

std::vector<std::string> labels(const std::vector<yoke::DeviceInfo>& devices) {
  std::map<std::string, int> counts;
  std::vector<std::string> names;
  for (const yoke::DeviceInfo& device : devices) {
    const std::string type = device.type == yoke::DeviceType::cpu   ? "cpu"
                             : device.type == yoke::DeviceType::gpu ? "gpu"
                                                                    : "other";
    const int count = ++counts[type];
    names.push_back(count == 1 ? type : type + std::to_string(count));
  }
  return names;
}

}  // namespace samples::bench
