// YOKE_TEST_CASES sets how many sequences run, and YOKE_TEST_SEED the first program's seed.
#include <cstdlib>
#include <deque>
#include <sstream>

#include "tests/runtime/generated/player.hpp"
#include "tests/runtime/support/rigs.hpp"
#include "tests/support/catch.hpp"

namespace generated {
namespace {

/// Compiling is most of the cost, so each program has several kernels, and serves many cases.
constexpr int kKernelsPerProgram = 10, kCasesPerProgram = 50;

int from_environment(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text ? std::stoi(text) : otherwise;
}

/// One to four staged devices, and two rigs in which a device works on the host's memory.
std::vector<rigs::Rig> generated_rigs() {
  if (std::getenv("YOKE_TEST_GPU")) return rigs::pairs();
  return {rigs::staged(1), rigs::staged(2), rigs::staged(3),
          rigs::staged(4), rigs::mixed(),   rigs::in_place(2)};
}

std::string printed(const std::vector<yoke::Report>& reports) {
  std::ostringstream text;
  for (const yoke::Report& report : reports) text << report << '\n';
  return text.str();
}

}  // namespace

TEST_CASE("generated kernels and sequences agree with one plain device, byte for byte") {
  const int cases = from_environment("YOKE_TEST_CASES", 300);
  const int first_seed = from_environment("YOKE_TEST_SEED", 1);
  const std::vector<rigs::Rig> all_rigs = generated_rigs();
  std::deque<yoke::Runtime> runtimes;
  for (const rigs::Rig& rig : all_rigs) runtimes.emplace_back(rig.options);

  int launches = 0, split = 0;
  for (int done = 0; done < cases; done += kCasesPerProgram) {
    const int seed = first_seed + done / kCasesPerProgram;
    Dice dice(seed);
    std::vector<Kernel> kernels;
    std::string source = kPrelude;
    for (int i = 0; i < kKernelsPerProgram; ++i)
      source += kernels.emplace_back(random_kernel(dice, "k" + std::to_string(i))).source;
    const Oracle oracle(source, "-w");
    std::vector<yoke::Program> programs;
    programs.reserve(runtimes.size());
    for (yoke::Runtime& runtime : runtimes) programs.push_back(runtime.build(source, "-w"));

    for (int number = 0; number < std::min(kCasesPerProgram, cases - done); ++number) {
      const std::size_t rig = dice.bits() % all_rigs.size();
      const Sequence sequence =
          random_sequence(dice, kernels, static_cast<int>(all_rigs[rig].devices));
      INFO("seed " << seed << ", case " << number << ", on " << all_rigs[rig].name << "\n"
                   << describe(sequence));
      Outcome outcome;
      CHECK_NOTHROW(outcome = play(sequence, runtimes[rig], programs[rig], oracle));
      INFO(printed(outcome.reports) << outcome.difference);
      CHECK(outcome.difference.empty());
      if (all_rigs[rig].devices == 1) continue;
      launches += static_cast<int>(outcome.reports.size());
      split += static_cast<int>(std::ranges::count_if(outcome.reports, &yoke::Report::split));
    }
  }
  // Running everything whole would agree too.
  WARN(split << " of " << launches << " launches on several devices were split");
  CHECK(split >= 2 * launches / 3);
}

TEST_CASE("the comparison notices a footprint that is one byte too narrow") {
  Kernel kernel{"k", R"(
    kernel void k(global uchar* a, global uchar* b, global uchar* out, global int* side,
                  int a0, int b0, int out0, int side0, int p, int q) {
      int i = get_global_id(0);
      out[out0 + i] = a[i] + a[i + 1];
    })"};
  kernel.buffers[kA].indices = kernel.buffers[kOut].indices = {1024};
  kernel.buffers[kSide].element_bytes = sizeof(int);
  Dice dice(1);
  Sequence sequence;
  LaunchStep step =
      place_launch(dice, kernel, {.groups = {16, 1, 1}, .local = {64, 1, 1}}, sequence);
  step.policy = "even";
  sequence.steps = {step};

  const auto difference_with_halo = [&](std::size_t halo) {
    yoke::Runtime runtime(rigs::staged(4).options);
    const auto touched = [halo](const yoke::Piece& piece) {
      return yoke::Elements{piece.begin[0], piece.end[0] + halo};
    };
    return play(sequence, runtime, runtime.build(kernel.source), Oracle(kernel.source), touched)
        .difference;
  };
  CHECK(difference_with_halo(1).empty());
  CHECK_THAT(difference_with_halo(0), mentions("instead of"));
}

}  // namespace generated
