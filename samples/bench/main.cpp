// yoke-bench: Yoke beside hand-written OpenCL and StarPU.
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "samples/bench/contest.hpp"
#include "samples/bench/experiments/experiments.hpp"
#include "samples/bench/output.hpp"
#include "samples/bench/race.hpp"
#include "samples/support/size_option.hpp"

namespace samples::bench {
namespace {

struct Benchmark {
  std::string name;
  std::size_t large;
  std::function<void(Machine&, Result&)> run;
  /// An experiment is about Yoke alone, and runs only at the largest size asked for.
  bool is_experiment = false;
};

std::vector<Benchmark> benchmarks() {
  std::vector<Benchmark> all{{"memory", 256 * kMi, measure_memory, true}};
  for (const auto& entry : workloads()) {
    all.push_back({entry.first, entry.second.large, [&entry](Machine& machine, Result& result) {
                     contest(machine, entry.second, result);
                   }});
  }
  all.push_back({"capped", 256 * kMi, measure_capped, true});
  all.push_back({"pipeline", 2 * kMi, measure_pipeline, true});
  return all;
}

const std::vector<std::string> kSizeNames{"small", "medium", "large", "odd"};

std::size_t size_of(const std::string& name, std::size_t large) {
  if (name == "small") return std::min(4 * kKi, large);
  if (name == "medium") return std::min(kMi, large);
  if (name == "large") return large;
  if (name == "odd") return std::min<std::size_t>(30'000'001, large - 1);
  return std::stoull(name);
}

struct Selection {
  std::vector<std::string> workloads;
  std::vector<std::string> sizes{"medium"};
  std::string json;
};

/// A new folder that is removed with its contents.
struct Scratch {
  Scratch() {
    if (!mkdtemp(path.data())) throw std::system_error(errno, std::generic_category(), path);
  }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string path = std::filesystem::temp_directory_path() / "yoke-bench-XXXXXX";
};

/// The sizes to run, largest first, since only a kernel's first launch of all is timed as such.
std::map<std::size_t, std::string, std::greater<>> sizes_for(const Benchmark& benchmark,
                                                             const Selection& selection) {
  std::map<std::size_t, std::string, std::greater<>> sizes;
  for (const std::string& name : selection.sizes)
    sizes.emplace(size_of(name, benchmark.large), name);
  if (benchmark.is_experiment) return {*sizes.begin()};
  return sizes;
}

bool run(const Selection& selection, Settings settings) {
  const Scratch scratch;
  settings.scratch = scratch.path;
  Machine machine(settings);

  std::vector<std::string> devices;
  for (const PlainDevice& device : plain_devices()) devices.push_back(device.info.name);
  fmt::print("Devices: {}\n", fmt::join(devices, "; "));

  std::vector<Result> results;
  // Before the first workload, so that a bad path costs no time, and after each, so that a run
  // which is cut short keeps what it has.
  const auto save = [&] {
    if (!selection.json.empty()) write_json(selection.json, devices, results);
  };
  save();
  for (const Benchmark& benchmark : benchmarks()) {
    const bool selected = selection.workloads.empty()
                              ? !benchmark.is_experiment || settings.wants("yoke/")
                              : std::ranges::count(selection.workloads, benchmark.name) > 0;
    if (!selected) continue;
    for (const auto& [size, size_name] : sizes_for(benchmark, selection)) {
      Result result{benchmark.name, size_name, size};
      attempt(result, benchmark.name, [&] { benchmark.run(machine, result); });
      if (result.rows.empty()) continue;
      print(results.emplace_back(std::move(result)));
      save();
    }
  }
  if (results.empty())
    throw std::runtime_error("no selected contender can run a selected workload");
  if (results.size() > 1) print(means(results));
  return std::ranges::none_of(results, &Result::failed);
}

}  // namespace
}  // namespace samples::bench

int main(int argc, char** argv) {
  using namespace samples::bench;
  std::vector<std::string> names;
  for (const Benchmark& benchmark : benchmarks()) names.push_back(benchmark.name);

  Selection selection;
  Settings settings;
  CLI::App app("Times Yoke beside hand-written OpenCL and StarPU, and verifies every result.");
  app.option_defaults()->delimiter(',');
  app.add_option("-w,--workloads", selection.workloads, "A comma list; all by default")
      ->check(CLI::IsMember(names));
  app.add_option("-s,--sizes", selection.sizes,
                 "A comma list of small, medium (the default), large, odd, or counts such as 64Ki")
      ->transform([](const std::string& size) {
        return std::ranges::count(kSizeNames, size) ? size : samples::plain_count(size);
      });
  app.add_option(
      "-c,--contenders", settings.contenders,
      "A comma list of beginnings of names: yoke, fixed, plain, icd, starpu, plain/gpu/ordinary");
  app.add_option("-r,--repetitions", settings.repetitions, "Interleaved rounds")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  app.add_option("--patience", settings.patience,
                 "The longest run, in seconds, of a device that is far behind")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--json", selection.json, "A file for the results")->delimiter('\0');
  CLI11_PARSE(app, argc, argv);

  try {
    return run(selection, settings) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 2;
  }
}
