#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/runtime/memory_model/support.hpp"

namespace memory_model {

using nlohmann::json;

TEST_CASE("the trace has every piece and transfer on one clock, and the report file agrees") {
  for (const rigs::Rig& rig : rigs::pairs()) {
    INFO("on " << rig.name);
    const std::filesystem::path folder = rigs::scratch_folder();
    yoke::Options options = rig.with("even");
    options.trace = folder / "trace.json";
    options.report = folder / "report.json";
    yoke::Runtime runtime(options);
    const Buffer<int> in = runtime.buffer<int>(8192);
    Ints out(8192);
    const yoke::Kernel kernel = invert(runtime);
    runtime.task([](std::span<int> all) { std::ranges::fill(all, 1); }, yoke::writes(in));
    const auto done = kernel.launch(line(8192), in, out);
    done.then([] {});
    runtime.finish();
    const yoke::Report report = done.report();
    REQUIRE(report.split());

    // The host is group 1, and the devices follow.
    std::map<int, std::string> lanes;
    std::map<std::pair<std::size_t, std::string>, std::vector<json>> commands;
    std::map<std::string, json> host;
    const json trace = json::parse(std::ifstream(options.trace));
    for (const json& event : trace["traceEvents"]) {
      if (event["name"] == "thread_name") lanes[event["tid"]] = event["args"]["name"];
      if (event["ph"] != "X") continue;
      if (event["pid"] == 1) {
        CHECK_THAT(lanes[event["tid"]], mentions("worker"));
        host[event["name"]] = event;
      } else {
        commands[{event["pid"].get<std::size_t>() - 2, lanes[event["tid"]]}].push_back(event);
      }
    }
    const auto start = [](const json& event) { return event["ts"].get<double>(); };
    const auto end = [&](const json& event) { return start(event) + event["dur"].get<double>(); };
    const auto bytes = [&](std::size_t d, const std::string& lane) {
      std::uint64_t sum = 0;
      for (const json& event : commands[{d, lane}]) sum += event["args"]["bytes"].get<unsigned>();
      return sum;
    };
    const json entry = json::parse(std::ifstream(options.report));
    CHECK(entry["reason"] == report.reason);
    for (std::size_t d = 0; d < 2; ++d) {
      const yoke::DeviceReport& own = report.devices[d];
      CHECK(commands[{d, "compute"}].size() == own.pieces.size());
      CHECK(bytes(d, "upload") == own.bytes_in);
      CHECK(bytes(d, "download") == own.bytes_out);
      CHECK(entry["devices"][d]["groups"] == 64);
      CHECK(entry["devices"][d]["bytes_in"] == own.bytes_in);
    }
    for (const auto& [lane, events] : commands) {
      for (const json& event : events) {
        INFO(event.dump());
        const double queued = event["args"]["queued"], submitted = event["args"]["submitted"];
        // Times are in microseconds, and rounded.
        CHECK((end(host.at("host task")) <= queued + 1 && queued <= submitted + 1 &&
               submitted <= start(event) + 1 && end(event) <= start(host.at("continuation")) + 1));
      }
    }
  }
}

TEST_CASE("a summary says what bound the launch, and what would help") {
  yoke::Options options = rigs::staged(2).with("even");
  options.report = rigs::scratch_folder() / "report.json";
  yoke::Runtime runtime(options);
  const yoke::Kernel kernel = runtime
                                  .build(R"(
    kernel void churn(global const uint* table, uint size, int rounds, global uint* out) {
      uint x = get_global_id(0);
      for (int i = 0; i < rounds; ++i) x = x * x + 12345;
      out[get_global_id(0)] = table[(table[0] + x) % size];
    })")
                                  .kernel("churn");
  const auto summary = [&](unsigned table_size, int rounds) {
    const std::vector<unsigned> table(table_size, 1);
    std::vector<unsigned> out(128);
    return kernel.launch(line(128), table, table_size, rounds, out).report();
  };
  summary(16, 0);  // PoCL compiles in the first launch.
  // Each case is lopsided by orders of magnitude, so a busy machine does not change the verdict.
  const yoke::Report computing = summary(16, 500'000), copying = summary(1 << 25, 0);
  CHECK(computing.bound == "compute");
  CHECK(copying.bound == "transfers");
  CHECK_THAT(copying.advice, mentions("Buffer"));
  CHECK((computing.balance > 0 && computing.balance <= 1));
  for (const yoke::DeviceReport& own : computing.devices) {
    CHECK(own.kernel_seconds > 0);
    CHECK(own.kernel_seconds + own.idle_seconds <= 1.01 * computing.seconds);
  }
  std::ostringstream text;
  text << computing;
  CHECK_THAT(text.str(), mentions("50.0%") && mentions("idle") && mentions("bound by compute"));
}

}  // namespace memory_model
