// Prints how long a launch model takes to evaluate a piece's footprints, and to reach a verdict.
#include <fmt/core.h>

#include <chrono>

#include "tests/kernels/support.hpp"

namespace yoke::testing {
namespace {

constexpr int kSide = 4096;

struct Example {
  const char* name;
  unsigned dimensions;
  const char* body;
};

constexpr std::array kExamples{
    Example{"map", 1, "if (x < n * n) c[x] = 2 * a[x] + b[x];"},
    Example{"gather", 1, "c[x] = a[(int)b[x]];"},
    Example{"histogram", 1, "atomic_inc((global int*)c + ((int)a[x] & 255));"},
    Example{"sum per group", 1,
            "float s = a[x]; if (get_local_id(0) == 0) c[get_group_id(0)] = s;"},
    Example{"grid-stride loop", 1,
            "for (int i = x; i < n * n; i += get_global_size(0)) c[i] = a[i];"},
    Example{"transpose", 2, "c[x * n + y] = a[y * n + x];"},
    Example{"matrix product", 2,
            "float s = 0; for (int k = 0; k < n; ++k) s += a[y * n + k] * b[k * n + x];"
            "c[y * n + x] = s;"},
    Example{"stencil with a border", 2,
            "int i = y * n + x; c[i] = x > 0 && y > 0 && x < n - 1 && y < n - 1 ?"
            "a[i - 1] + a[i + 1] + a[i - n] + a[i + n] : a[i];"},
    Example{"clamped 5 x 5 blur", 2,
            "float s = 0; for (int v = -2; v <= 2; ++v) for (int u = -2; u <= 2; ++u)"
            "s += a[clamp(y + v, 0, n - 1) * n + clamp(x + u, 0, n - 1)]; c[y * n + x] = s;"},
};

/// The median over short batches, which other processes rarely interrupt.
template <typename Work>
double microseconds(const Work& work) {
  constexpr int kCalls = 20;
  std::array<double, 201> batches{};
  for (double& batch : batches) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < kCalls; ++call) work();
    const auto elapsed = std::chrono::steady_clock::now() - start;
    batch = std::chrono::duration<double, std::micro>(elapsed).count() / kCalls;
  }
  std::ranges::sort(batches);
  return batches[batches.size() / 2];
}

void measure(const Example& example) {
  const Launch launch(
      fmt::format("kernel void k(global float* a, global float* b, global float* c, int n) {{"
                  "int x = get_global_id(0), y = get_global_id(1); {} }}",
                  example.body),
      example.dimensions == 1 ? grid({1 << 20}, {256}) : grid({kSide, kSide}, {16, 16}),
      {words(kSide * kSide), words(kSide * kSide), words(kSide * kSide), value(kSide)});
  const kernels::LaunchModel& model = launch.model();
  const scheduler::Box piece = model.grid().slab(launch.verdict().dimension, {64, 128});
  const double footprints = microseconds([&] { model.footprints(piece); });
  const double verdict = microseconds(
      [&] { kernels::LaunchModel({&launch.kernel()}, model.grid(), model.bindings()).verdict(); });
  fmt::print("{:<24}{:>10.2f}{:>10.1f}\n", example.name, footprints, verdict);
}

}  // namespace
}  // namespace yoke::testing

int main() {
  fmt::print("{:<24}{:>10}{:>10}\n", "microseconds", "a piece", "a verdict");
  for (const auto& example : yoke::testing::kExamples) yoke::testing::measure(example);
}
