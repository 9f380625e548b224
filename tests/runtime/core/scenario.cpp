// A program for process_test.cpp to run. Its argument says what it does, or how it ends.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <thread>

#include "tests/runtime/core/work.hpp"
#include "tests/runtime/support/data.hpp"

namespace work {
namespace {

void run_once() {
  yoke::Runtime runtime;
  const Words in = words(1);
  Words out(kCount);
  const bool split = Kernels(runtime.build(kSource)).blend.launch(line(), in, out).report().split();
  std::cout << (out == blended(in) ? "right, " : "wrong, ") << (split ? "split\n" : "whole\n");
}

/// Launches that grow, in unequal pieces that last long enough to overlap.
void widen() {
  yoke::Runtime runtime;
  const yoke::Program program = runtime.build(R"(
      kernel void k(global uint* x, int rounds) {
        uint value = get_global_id(0);
        for (int i = 0; i < rounds; ++i) value = 31 * value ^ value >> 7;
        x[get_global_id(0)] = value;
      })");
  bool split = true;
  for (int step = 1; step < 40; ++step) {
    Words x(10 * static_cast<std::size_t>(step));
    const auto range = yoke::NDRange({x.size()}).local({1});
    split &= program.kernel("k").launch(range, x, 1'000'000 / step).report().split();
  }
  std::cout << (split ? "split\n" : "whole\n");
}

/// Starts a chain of launches, and a task that prints whether their result is right.
void start_chain(yoke::Runtime& runtime) {
  constexpr unsigned kSteps = 200;
  const yoke::Kernel stir = runtime.build(kSource).kernel("stir");
  const auto x = buffer_of(runtime, words(1));
  // This makes it likely that the whole chain is still to come.
  runtime.task([](auto) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); },
               yoke::modifies(x));
  for (unsigned step = 0; step < kSteps; ++step) stir.launch(line(), x, step);
  runtime.task(
      [](std::span<const unsigned> result) {
        Words expected = words(1);
        for (unsigned step = 0; step < kSteps; ++step) expected = stirred(expected, step);
        std::cout << (std::ranges::equal(result, expected) ? "right" : "wrong") << std::endl;
      },
      yoke::reads(x));
}

void end_with_work_in_flight(std::string_view ending) {
  static std::optional<yoke::Runtime> runtime(std::in_place);
  start_chain(*runtime);
  if (ending == "destroy") {
    runtime.reset();
    std::_Exit(0);
  } else if (ending == "exit") {
    std::exit(0);
  } else if (ending == "exit-in-view") {
    // The task behind the view can never run, which is no reason to drop the chain.
    const auto other = runtime->buffer<int>(1);
    const auto view = other.write();
    runtime->task([](auto) {}, yoke::reads(other));
    std::exit(0);
  } else if (ending == "exit-in-thread") {
    std::thread([] { std::exit(0); }).join();
  } else if (ending == "exit-in-task") {
    runtime->finish();
    runtime->task([] { std::exit(0); }).wait();
  } else if (ending == "fork") {
    // The child has no threads to wait for.
    int status = 0;
    if (fork() != 0) wait(&status);
    std::exit(status == 0 ? 0 : 1);
  }
}

}  // namespace
}  // namespace work

int main(int argc, char** argv) try {
  const std::string_view name = argc > 1 ? argv[1] : "run";
  if (name == "run") {
    work::run_once();
  } else if (name == "widen") {
    work::widen();
  } else {
    work::end_with_work_in_flight(name);
  }
} catch (const yoke::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
