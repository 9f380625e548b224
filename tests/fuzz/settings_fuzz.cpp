// What the user types: settings, choices of devices, sources and build options.
#include <yoke/error.hpp>

#include "runtime/devices/selection.hpp"
#include "runtime/programs/source_file.hpp"
#include "runtime/support/settings.hpp"
#include "tests/fuzz/campaign.hpp"
#include "tests/scheduler/machines.hpp"

namespace fuzz {
namespace {

std::vector<yoke::core::Hardware> some_hardware() {
  std::vector<yoke::core::Hardware> devices(4);
  for (unsigned d = 0; d < devices.size(); ++d) {
    devices[d].info = {d, "Model " + std::to_string(4090 + d), "Platform",
                       d % 2 ? yoke::DeviceType::gpu : yoke::DeviceType::cpu};
  }
  devices[2].left_out = "it is a repeat";
  devices[3].usable = false;
  return devices;
}

void ensure_policy_covers_a_launch(const yoke::scheduler::PolicyChoice& policy) {
  constexpr yoke::scheduler::Slabs kSlabs = 37;
  const std::size_t devices = policy.shares.empty() ? 3 : policy.shares.size();
  if (devices > yoke::scheduler::kMostDevices) return;
  yoke::scheduler::Scenario scenario = machines::scenario(kSlabs, {});
  scenario.job.devices.assign(devices, machines::device(1, kSlabs));
  yoke::scheduler::Slabs done = 0;
  for (const auto& usage : yoke::scheduler::Simulator(scenario, 1).launch(policy).usage)
    done += usage.slabs();
  ensure(done == kSlabs, "the policy gives out every slab once");
}

}  // namespace

TEST_CASE("settings") {
  const std::vector<std::pair<const char*, std::string>> examples{{"YOKE_DEVICES", "all"},
                                                                  {"YOKE_DEVICES", "cpu, gpu,1"},
                                                                  {"YOKE_DEVICES", "4091,model"},
                                                                  {"YOKE_POLICY", "shares:1,3"},
                                                                  {"YOKE_POLICY", "shares:0,2.5,1"},
                                                                  {"YOKE_POLICY", "chunks:16"},
                                                                  {"YOKE_POLICY", "guided"},
                                                                  {"YOKE_STAGING", "always"},
                                                                  {"YOKE_CPU_CORES", "4"},
                                                                  {"YOKE_DEVICE_MEMORY", "512M"},
                                                                  {"YOKE_DEVICE_MEMORY", "8G"},
                                                                  {"YOKE_CHECK", "1"},
                                                                  {"YOKE_LOG", "debug"},
                                                                  {"YOKE_REMOTE_TIMEOUT", "30"}};
  const std::vector<yoke::core::Hardware> hardware = some_hardware();
  campaign(50'000, [&](Mutator& mutator) {
    const auto& [variable, example] = mutator.pick(examples);
    for (const auto& other : examples) unsetenv(other.first);
    // The C library keeps each value that setenv() was ever given.
    static std::string assignment;
    assignment = variable + ('=' + mutator.text(example));
    putenv(assignment.data());
    try {
      const auto settings = yoke::core::Settings::from({});
      ensure(static_cast<std::int64_t>(settings.device_memory) > 0, "the cap is positive");
      ensure(settings.remote_timeout > 0, "the timeout is positive");
      if (variable == std::string_view("YOKE_POLICY"))
        ensure_policy_covers_a_launch(settings.policy);
      for (const std::size_t d : yoke::core::select_devices(hardware, settings.devices))
        ensure(hardware.at(d).usable, "a chosen device is usable");
      return true;
    } catch (const yoke::SettingError& error) {
      ensure(std::string_view(error.what()).find(variable) != std::string_view::npos,
             "the error names the variable");
      return false;
    }
  });
}

TEST_CASE("sources") {
  using namespace std::string_literals;
  const std::vector<std::string> examples{
      "\xEF\xBB\xBFkernel void k() {\r\n}\r"s, "\xFF\xFEk\0\r\0\n\0\x3D\xD8\x00\xDE"s,
      "\xFE\xFF\0k\0\r\0\n"s, "-DX=\u2013 -cl-fast\u2011relaxed-math \u201C-I a\""s};
  campaign(20'000, [&](Mutator& mutator) {
    const std::string text = yoke::core::clean_source(mutator.bytes(mutator.pick(examples)));
    ensure(text.find('\r') == std::string::npos, "line ends are plain");
    try {
      yoke::core::check_build_options(text);
      return true;
    } catch (const yoke::ArgumentError&) {
      return false;
    }
  });
}

}  // namespace fuzz
