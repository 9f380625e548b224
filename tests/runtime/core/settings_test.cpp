// Options, the environment, and the choice of devices.
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/runtime/core/fixture.hpp"

namespace work {

TEST_CASE("a bad setting is named, with its value") {
  const auto [name, value] = GENERATE(table<const char*, const char*>({
      {"YOKE_DEVICES", "no such device"},
      {"YOKE_DEVICES", "99"},
      {"YOKE_POLICY", "fastest"},
      {"YOKE_POLICY", "shares:1,x"},
      {"YOKE_POLICY", "shares:0"},
      {"YOKE_POLICY", "shares:1,1,1,1,1,1,1,1,1"},
      {"YOKE_POLICY", "chunks:0"},
      {"YOKE_STAGING", "never"},
      {"YOKE_CPU_CORES", "0"},
      {"YOKE_CPU_CORES", "-1"},
      {"YOKE_CPU_CORES", "2.5"},
      {"YOKE_DEVICE_MEMORY", "12Q"},
      {"YOKE_DEVICE_MEMORY", "G"},
      {"YOKE_CHECK", "yes"},
      {"YOKE_LOG", "loud"},
      {"YOKE_REMOTE_TIMEOUT", "1s"},
      {"YOKE_REPORT", "/dev/null/report"},
      {"YOKE_TRACE", "/dev/null/trace"},
  }));
  const Variable variable(name, value);
  CHECK_ERROR(SettingError, mentions(name) && mentions(value), yoke::Runtime());
}

TEST_CASE("an option wins over the environment, which fills in the rest") {
  const Variable policy("YOKE_POLICY", "shares:1,3"), staging("YOKE_STAGING", "always");
  const auto first_share = [](const yoke::Options& options) {
    Fixture f(options);
    CHECK_FALSE(f.runtime.devices()[0].in_place);
    return f.kernels.stir.launch(line(), f.zeros(), 1).report().devices[0].groups;
  };
  CHECK(first_share(rigs::in_place(2).options) == kCount / 64 / 4);
  CHECK(first_share(rigs::in_place(2).with("even")) == kCount / 64 / 2);
}

TEST_CASE("a bad policy for one kernel is refused") {
  Fixture f;
  CHECK_ERROR(SettingError, mentions("fastest"), (void)f.kernels.stir.with_policy("fastest"));
  CHECK_ERROR(SettingError, mentions("3 shares for 2 devices"),
              f.kernels.stir.with_policy("shares:1,2,3").launch(line(), f.zeros(), 1));
  CHECK(f.works());
}

TEST_CASE("devices are chosen by type, index and name, in the order given and once each") {
  const auto indices = [](const std::string& selector) {
    std::vector<unsigned> all;
    for (const auto& device : yoke::Runtime({.devices = selector}).devices())
      all.push_back(device.index);
    return all;
  };
  const unsigned first = indices(rigs::in_place(1).options.devices).at(0);
  const std::string a = std::to_string(first), b = std::to_string(first + 1);
  CHECK(indices(b + ", " + a + "," + b) == std::vector{first + 1, first});
  CHECK(indices("PORTABLE computing").size() == test_driver::kDiscrete + 1);
  // The discrete device is another CPU, as one on another machine would be.
  CHECK(indices("cpu") == std::vector{first, first + test_driver::kDiscrete});
  CHECK(indices("gpu,cpu").size() >= 2);
}

TEST_CASE("a simulator is used only if asked for, and a failed choice lists what there is") {
  for (const auto& device : yoke::Runtime().devices()) CHECK(device.platform != "Oclgrind");
  const std::string name = yoke::Runtime(rigs::staged(1).options).devices()[0].name;
  CHECK_ERROR(SettingError, mentions("\"fpga\"") && mentions(name) && mentions("same hardware"),
              yoke::Runtime({.devices = "cpu,fpga"}));
}

TEST_CASE("a device that cannot be described or opened is skipped, and its neighbours work") {
  const yoke::Options options = quiet(rigs::staged(2).with("even"));
  const std::string second = index_of(yoke::Runtime(options), 1);
  const char* call = GENERATE("clGetDeviceInfo", "clCreateCommandQueue", "clCreateBuffer");
  // The first queue and buffer are for finding out whether it shares the host's memory.
  const long first = GENERATE(0, 1);
  CAPTURE(call, first);
  const Fault fault({.call = call, .device = 0, .first = first, .count = 1000});
  Fixture f(options);
  REQUIRE(f.runtime.devices().size() == 1);
  CHECK(index_of(f.runtime, 0) == second);
  CHECK(f.works());
}

TEST_CASE("the report file gets a line of JSON for each launch, and the trace is JSON too") {
  yoke::Options options = rigs::staged(2).with("shares:1,3");
  options.report = rigs::scratch_folder() / "report";
  options.trace = rigs::scratch_folder() / "trace";
  for (int run = 0; run < 2; ++run) CHECK(Fixture(options).works());

  std::ifstream report(options.report);
  int lines = 0;
  for (std::string text; std::getline(report, text); ++lines) {
    const auto launch = nlohmann::json::parse(text);
    CHECK(launch["kernel"] == "scale");
    CHECK_THAT(launch["reason"].get<std::string>(), mentions("shares:1,3"));
    CHECK(launch["devices"][0]["groups"] == kCount / 64 / 4);
    CHECK(launch["devices"][0]["bytes_in"] == kCount);
    CHECK(launch["devices"][1]["bytes_out"] == 3 * kCount);
  }
  CHECK(lines == 2);
  const auto trace = nlohmann::json::parse(std::ifstream(options.trace));
  CHECK(std::ranges::count_if(trace["traceEvents"], [](const auto& event) {
          return event["name"] == "scale" && event["ph"] == "X";
        }) >= 2);
}

}  // namespace work
