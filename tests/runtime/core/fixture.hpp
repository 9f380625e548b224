#pragma once

#include <future>

#include "tests/runtime/core/work.hpp"
#include "tests/runtime/support/data.hpp"
#include "tests/runtime/support/rigs.hpp"
#include "tests/runtime/support/test_driver.hpp"
#include "tests/support/catch.hpp"

namespace work {

using test_driver::Fault;

/// A runtime of the test's own, with the shared kernels ready on all its devices.
struct Fixture {
  explicit Fixture(const yoke::Options& options = rigs::staged(2).with("even"))
      : runtime(options), kernels(runtime.build(kSource)) {}

  yoke::Buffer<unsigned> buffer(const Words& values) { return buffer_of(runtime, values); }
  yoke::Buffer<unsigned> zeros(std::size_t count = kCount) {
    return runtime.buffer<unsigned>(count);
  }

  /// Whether a launch gives the right result, as it should after any error of the user's.
  bool works() {
    const Words in = words(99);
    Words out(kCount);
    kernels.scale.launch(line(), in, out, 7).wait();
    return out == scaled(in, 7);
  }

  yoke::Runtime runtime;
  Kernels kernels;
};

/// A host task that holds up all work on a Buffer until it is opened or destroyed.
class Gate {
 public:
  Gate(yoke::Runtime& runtime, const yoke::Buffer<unsigned>& buffer) {
    runtime.task([opened = opened_.get_future().share()](std::span<unsigned>) { opened.wait(); },
                 yoke::modifies(buffer));
  }
  void open() { opened_.set_value(); }

 private:
  std::promise<void> opened_;
};

/// Sets an environment variable while it lives.
class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

/// The message of the `Error` that `action` throws. Other exceptions pass through.
template <class Error, class Action>
std::string message(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "<nothing was thrown>";
}

/// Keeps Catch from printing every element.
inline bool same(const Words& actual, const Words& expected) { return actual == expected; }

inline std::string index_of(const yoke::Runtime& runtime, std::size_t slot) {
  return std::to_string(runtime.devices().at(slot).index);
}

/// The rigs whose devices the test driver can disturb.
inline std::vector<rigs::Rig> pocl_pairs() {
  return {rigs::staged(2), rigs::in_place(2), rigs::mixed()};
}

/// Without the warning that each injected fault would print.
inline yoke::Options quiet(yoke::Options options) {
  options.log = "off";
  return options;
}

}  // namespace work

/// Checks that the statement throws a yoke::`Error` whose message satisfies the matcher.
#define CHECK_ERROR(Error, matcher, ...) \
  CHECK_THAT(work::message<yoke::Error>([&] { __VA_ARGS__; }), matcher)
