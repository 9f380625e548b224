// Runs a kernel named `k` on every rig, and compares it with the same launch on one plain device.
#pragma once

#include <algorithm>
#include <functional>

#include "tests/runtime/support/data.hpp"
#include "tests/runtime/support/oracle.hpp"
#include "tests/runtime/support/rigs.hpp"
#include "tests/support/catch.hpp"

namespace idioms {

using yoke::NDRange;
using Ints = std::vector<int>;

/// Most kernels work on one square of ints, which is small enough for Oclgrind.
inline constexpr int kSide = 256, kN = kSide * kSide;
inline constexpr std::size_t kRow = 4 * kSide, kBytes = 4 * kN;
inline const NDRange kLine = NDRange({kN}).local({64});
inline const NDRange kSquare = NDRange({kSide, kSide}).local({8, 8});

inline constexpr const char* kInvert = R"(
  kernel void k(global int* in, global int* out) { out[get_global_id(0)] = ~in[get_global_id(0)]; })";

/// Other bits at each call.
void randomise(std::span<std::byte> bytes);

template <class T>
std::vector<T> random_bits(std::size_t count) {
  std::vector<T> values(count);
  randomise(std::as_writable_bytes(std::span(values)));
  return values;
}

inline Ints random_ints(std::size_t count) { return random_bits<int>(count); }
Ints counting(int count);
Ints permutation(int count);
Ints inverted(Ints values);

template <class T>
std::size_t bytes(const std::vector<T>& values) {
  return values.size() * sizeof(T);
}

/// Compares bits, and names the first difference where Catch would print every element.
bool same_bytes(std::span<const std::byte> actual, std::span<const std::byte> expected);

template <class T>
bool same(const std::vector<T>& actual, const std::vector<T>& expected) {
  return same_bytes(std::as_bytes(std::span(actual)), std::as_bytes(std::span(expected)));
}

struct Source {
  Source(const char* code) : text(code) {}
  Source(std::string code, std::string flags = "")
      : text(std::move(code)), options(std::move(flags)) {}

  std::string text;
  std::string options;
};

/// Runtimes are shared between tests, and split unevenly wherever that is safe.
yoke::Runtime& staged(unsigned devices);
void on_every_rig(const std::function<void(yoke::Runtime&)>& test);
yoke::Kernel kernel_of(yoke::Runtime& runtime, const Source& source);

/// The most bytes that a launch may copy to and from devices: in all, and besides for each device.
struct Traffic {
  std::size_t in = 0;
  std::size_t out = 0;
  std::size_t in_each = 0;
  std::size_t out_each = 0;
};

void check_split(const yoke::Report& report, const Traffic& most);
void check_whole(const yoke::Report& report, const std::string& cause);

/// Checks every vector among the arguments against the oracle, and hands on each rig's report.
template <class... Arguments>
void compare(const Source& source, const NDRange& range,
             const std::function<void(const yoke::Report&)>& check_report,
             const Arguments&... arguments) {
  INFO(source.text);
  std::tuple<Arguments...> expected(arguments...);
  std::apply([&](auto&... all) { Oracle(source.text, source.options).run("k", range, all...); },
             expected);
  on_every_rig([&](yoke::Runtime& runtime) {
    std::tuple<Arguments...> actual(arguments...);
    const yoke::Kernel kernel = kernel_of(runtime, source);
    check_report(
        std::apply([&](auto&... all) { return kernel.launch(range, all...).report(); }, actual));
    const auto agree = []<class T>(const T& got, const T& wanted) {
      if constexpr (std::ranges::range<T>) return same(got, wanted);
      return true;
    };
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      const bool result_is_right = (agree(std::get<I>(actual), std::get<I>(expected)) && ...);
      CHECK(result_is_right);
    }(std::index_sequence_for<Arguments...>());
  });
}

template <class... Arguments>
void splits(const Source& source, const NDRange& range, const Traffic& most,
            const Arguments&... arguments) {
  compare(
      source, range, [&](const yoke::Report& report) { check_split(report, most); }, arguments...);
}

/// The report's reason must mention `cause`.
template <class... Arguments>
void runs_whole(const Source& source, const NDRange& range, const std::string& cause,
                const Arguments&... arguments) {
  compare(
      source, range, [&](const yoke::Report& report) { check_whole(report, cause); }, arguments...);
}

}  // namespace idioms
