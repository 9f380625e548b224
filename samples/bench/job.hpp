// A workload at one size, described once for all contenders.
#pragma once

#include <optional>
#include <yoke/yoke.hpp>

#include "samples/support/data.hpp"
#include "samples/support/plain.hpp"

namespace samples::bench {

using Bytes = std::span<std::byte>;

/// A half-open range: of a job's units, or of an array's elements.
struct Part {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
};

/// A job's arrays, or parts of them, as the host sees them.
struct Data {
  template <class T>
  std::span<T> as(std::size_t array) const {
    return {reinterpret_cast<T*>(arrays[array].data()), arrays[array].size() / sizeof(T)};
  }

  std::vector<Bytes> arrays;
};

struct Array {
  /// `counters` are unsigned, start at zero, and every work-group adds to them.
  enum class Use { input, output, both, counters };

  std::size_t bytes() const { return count * element_bytes; }
  bool is_read() const { return use != Use::output; }
  bool is_written() const { return use != Use::input; }

  /// This array, of which some units touch only `elements(units)`.
  Array cut(std::function<Part(Part)> elements) const;
  /// This array, in which each unit has `elements` of its own.
  Array each(std::size_t elements) const;

  Use use;
  std::size_t count;
  std::size_t element_bytes;
  std::function<void(Bytes)> fill;
  /// Empty if every unit touches the whole array. Only StarPU is told.
  std::function<Part(Part)> elements_of{};
};

template <class ValueAt>
Array input(std::size_t count, ValueAt value_at, Array::Use use = Array::Use::input) {
  using T = decltype(value_at(count));
  return {use, count, sizeof(T), [=](Bytes bytes) { fill(Data{{bytes}}.as<T>(0), value_at); }};
}

/// Sets every bit, which no right result does throughout.
void poison(Bytes bytes);

template <class T>
Array output(std::size_t count) {
  return {Array::Use::output, count, sizeof(T), poison};
}

/// Launches through Yoke with the same call as a PlainKernel, and keeps the last event.
struct YokeKernel {
  template <class... Arguments>
  void launch(const yoke::NDRange& range, Arguments&&... arguments) {
    auto done = kernel.launch(range, std::forward<Arguments>(arguments)...);
    if constexpr (std::is_same_v<decltype(done), yoke::Launch>) {
      done.wait();
      last = done.event();
    } else {
      last = std::move(done);
    }
  }

  yoke::Kernel kernel;
  yoke::Event last{};
};

/// One launch of a job: on which of its units, and at which of its steps.
struct Call {
  Part units;
  int step = 0;
};

/// One generic `launch(kernel, arrays, call)`, compiled for each kind of kernel and memory.
struct Launcher {
  template <class Launch>
  Launcher(const Launch& launch) : plain(launch), on_ranges(launch), on_buffers(launch) {}

  std::function<void(const PlainKernel&, std::span<const cl_mem>, Call)> plain;
  std::function<void(YokeKernel&, std::span<const Bytes>, Call)> on_ranges;
  std::function<void(YokeKernel&, std::span<const yoke::Buffer<std::byte>>, Call)> on_buffers;
};

/// A kernel for parts of arrays, where the job's own kernel works only on whole ones.
struct PartKernel {
  /// Follows the job's source, and defines a kernel named `part`.
  const char* source;
  decltype(Launcher::plain) launch;
};

struct Job {
  const char* source;
  const char* kernel;
  std::vector<Array> arrays;
  /// What the job is cut into where a contender needs that done by hand: elements, rows, tiles.
  std::size_t units = 1;
  Launcher launch;
  /// Checks the arrays after one run from their first contents.
  std::function<bool(const Data&)> verify;

  /// A resident job's run is `steps` launches on data that stays on the devices. Any other run is
  /// one launch, from host memory to host memory.
  bool resident = false;
  int steps = 1;
  /// A launch takes a time that is proportional to the size to this power.
  double growth = 1;

  /// The kernel in C++ on parts of the arrays, for StarPU's CPU workers.
  std::function<void(const Data&, Part units)> on_cpu{};
  std::optional<PartKernel> part_kernel{};
  /// Choices for Yoke's kernel, such as a native body.
  std::function<yoke::Kernel(const yoke::Kernel&)> choose = std::identity();

  std::size_t bytes() const;
  Call whole(int step) const { return {{0, units}, step}; }
};

/// How many scattered elements of a result are checked, so that no wrong stretch longer than
/// 1/32,768 of it can pass.
inline constexpr std::size_t kChecked = 1 << 16;

}  // namespace samples::bench
