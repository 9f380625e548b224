// Times a new process from its start to a small kernel's result, with warm caches: on Yoke, and on
// plain OpenCL with saved binaries for the same devices.
#include <unistd.h>

#include <cstdio>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <yoke/yoke.hpp>

#include "samples/memory_model/negate.hpp"
#include "samples/support/sample.hpp"
#include "samples/support/stopwatch.hpp"

using namespace samples;
namespace fs = std::filesystem;

static constexpr std::string_view kChild = "--child";

static int child() {
  yoke::Runtime runtime;
  std::vector<int> data(kFew, 1);
  runtime.build(kNegate).kernel("negate").launch({kFew}, data, data).wait();
  std::cout << data.back() << std::endl;
  return 0;
}

/// Until the result arrives, which is before the process ends.
static double seconds_to_result(const std::string& command) {
  std::unique_ptr<FILE, int (*)(FILE*)> process(nullptr, pclose);
  std::array<char, 16> line{};
  const double seconds = seconds_of([&] {
    process.reset(popen(command.c_str(), "r"));
    if (process && !std::fgets(line.data(), line.size(), process.get())) line = {};
  });
  if (line.data() != std::string("-1\n")) throw std::runtime_error("no result from: " + command);
  return seconds;
}

static bool sample(const Settings& settings) {
  const fs::path self = fs::read_symlink("/proc/self/exe");
  std::string folder = fs::temp_directory_path() / "yoke-start-up-XXXXXX";
  if (!mkdtemp(folder.data())) throw std::runtime_error("cannot make " + folder);

  std::ostringstream on_yoke, plain;
  on_yoke << "exec " << self << ' ' << kChild;
  plain << "exec " << self.parent_path() / "yoke-start-up-plain" << ' ' << std::quoted(folder);
  for (const yoke::DeviceInfo& device : yoke::Runtime().devices()) {
    std::cout << "On " << device.name << '\n';
    plain << ' ' << device.index;
  }

  constexpr int kWarmUps = 3;
  std::vector<double> yoke_times, plain_times;
  for (int round = -kWarmUps; round < settings.steps; ++round) {
    const double ours = seconds_to_result(on_yoke.str()), theirs = seconds_to_result(plain.str());
    if (round < 0) continue;
    yoke_times.push_back(1e3 * ours);
    plain_times.push_back(1e3 * theirs);
  }
  fs::remove_all(folder);

  for (const auto& [name, times] : {std::pair("Yoke", yoke_times), {"plain OpenCL", plain_times}}) {
    std::printf("%-13s %7.1f ms (%.1f to %.1f)\n", name, median(times), std::ranges::min(times),
                std::ranges::max(times));
  }
  std::printf("difference    %+7.1f ms\n", median(yoke_times) - median(plain_times));
  return true;
}

int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == kChild) return child();
  return run(argc, argv, "Times --steps starts of a process, on Yoke and on plain OpenCL.",
             {.size = kFew, .steps = 15}, sample);
}
