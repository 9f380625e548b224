// Times a new process from its start to a small kernel's result, with warm caches: on Yoke, and on
// plain OpenCL with saved binaries for the same devices.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/memory_model/negate.hpp"
#include "samples/support/sample.hpp"
#include "samples/support/stopwatch.hpp"

using namespace samples;
namespace fs = std::filesystem;

using Words = std::vector<std::string>;

static constexpr const char* kChild = "--child";

/// Like the plain one, it prints its result, and then the index of each device that it opened.
static int child() {
  yoke::Runtime runtime;
  std::vector<int> data(kFew, 1);
  runtime.build(kNegate).kernel("negate").launch({kFew}, data, data).wait();
  std::cout << data.back() << std::endl;
  for (const yoke::DeviceInfo& device : runtime.devices()) std::cout << device.index << '\n';
  return 0;
}

struct Outcome {
  /// Until the result arrives, which is before the process ends.
  double seconds = 0;
  Words devices;
};

static Outcome start(Words command) {
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
  const std::unique_ptr<FILE, int (*)(FILE*)> output(fdopen(ends[0], "r"), std::fclose);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);

  Outcome outcome;
  pid_t process = 0;
  bool right = false;
  int number = 0;
  outcome.seconds = seconds_of([&] {
    const int error =
        posix_spawn(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
    close(ends[1]);
    right = error == 0 && std::fscanf(output.get(), "%d", &number) == 1 && number == -1;
  });
  while (std::fscanf(output.get(), "%d", &number) == 1)
    outcome.devices.push_back(std::to_string(number));
  posix_spawn_file_actions_destroy(&actions);
  if (process > 0) waitpid(process, nullptr, 0);
  if (!right) throw std::runtime_error("no result from " + command[0]);
  return outcome;
}

// This process never opens OpenCL, so that its children see the drivers that it was given: a
// loader may cut OCL_ICD_FILENAMES short as it reads it.
static bool sample(const Settings& settings) {
  const fs::path self = fs::read_symlink("/proc/self/exe");
  const Words on_yoke{self, kChild};
  const Words devices = start(on_yoke).devices;
  std::cout << "Devices: " << devices.size() << std::endl;

  std::string folder = fs::temp_directory_path() / "yoke-start-up-XXXXXX";
  if (!mkdtemp(folder.data())) throw std::runtime_error("cannot make " + folder);
  Words plain{self.parent_path() / "yoke-start-up-plain", folder};
  plain.insert(plain.end(), devices.begin(), devices.end());

  constexpr int kWarmUps = 3;
  bool same_devices = true;
  std::vector<double> yoke_times, plain_times;
  for (int round = -kWarmUps; round < settings.steps; ++round) {
    const Outcome ours = start(on_yoke), theirs = start(plain);
    same_devices &= ours.devices == devices && theirs.devices == devices;
    if (round < 0) continue;
    yoke_times.push_back(1e3 * ours.seconds);
    plain_times.push_back(1e3 * theirs.seconds);
  }
  fs::remove_all(folder);

  for (const auto& [name, times] : {std::pair("Yoke", yoke_times), {"plain OpenCL", plain_times}}) {
    std::printf("%-13s %7.1f ms (%.1f to %.1f)\n", name, median(times), std::ranges::min(times),
                std::ranges::max(times));
  }
  std::printf("difference    %+7.1f ms\n", median(yoke_times) - median(plain_times));
  if (!same_devices) throw std::runtime_error("the processes did not all open the same devices");
  return true;
}

int main(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == kChild) return child();
  return run(argc, argv, "Times --steps starts of a process, on Yoke and on plain OpenCL.",
             {.size = kFew, .steps = 15}, sample);
}
