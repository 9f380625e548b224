// One kernel and two vectors on all devices, timed beside plain OpenCL on each device alone.
#include "samples/problems/saxpy.hpp"

#include <iomanip>
#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/plain.hpp"
#include "samples/support/sample.hpp"
#include "samples/support/stopwatch.hpp"

using namespace samples;

/// Prints the median time of `launch`, after as many runs to warm up, and checks the result.
template <class Launch>
static bool time(const std::string& label, std::vector<float>& y, int steps, Launch launch) {
  fill(std::span(y), saxpy::y_at);
  std::vector<double> seconds(steps);
  for (int i = 0; i < 2 * steps; ++i) seconds[i % steps] = seconds_of(launch);
  std::cout << std::fixed << std::setprecision(2) << std::setw(9) << 1e3 * median(seconds)
            << " ms  " << label << std::endl;
  return saxpy::verify(y, 2 * steps);
}

/// What most OpenCL programs do: write, run, read.
static bool time_plain(const yoke::DeviceInfo& device, const std::vector<float>& x,
                       std::vector<float>& y, int steps) {
  const PlainQueue queue(plain_device(device));
  const PlainKernel kernel(queue, saxpy::kSource, "saxpy");
  const PlainMemory device_x = queue.allocate(x.size() * sizeof(float));
  const PlainMemory device_y = queue.allocate(y.size() * sizeof(float));
  return time("plain OpenCL (write, run, read) on " + device.name, y, steps, [&] {
    queue.write(device_x.get(), std::as_bytes(std::span(x)));
    queue.write(device_y.get(), std::as_bytes(std::span(y)));
    kernel.launch({x.size()}, saxpy::kA, device_x.get(), device_y.get());
    queue.read(device_y.get(), std::as_writable_bytes(std::span(y)));
    queue.finish();
  });
}

static bool sample(const Settings& settings) {
  const std::size_t n = settings.size;
  const std::vector<float> x = tabulate(n, saxpy::x_at);
  std::vector<float> y(n);

  yoke::Runtime runtime;
  const yoke::Program program = runtime.build(saxpy::kSource);
  const yoke::Kernel kernel = program.kernel("saxpy");
  program.wait();  // Only so that every device takes part in the first timed launch.

  bool right = true;
  for (const auto& device : runtime.devices()) right &= time_plain(device, x, y, settings.steps);

  yoke::Report report;
  const auto launch = [&] { report = kernel.launch({n}, saxpy::kA, x, y).report(); };
  right &= time("Yoke on the same vectors", y, settings.steps, launch);

  const yoke::Pin pinned_x = runtime.pin(x), pinned_y = runtime.pin(y);
  right &= time("Yoke with the vectors pinned", y, settings.steps, launch);

  std::cout << '\n' << report << '\n';
  return right;
}

int main(int argc, char** argv) {
  return run(argc, argv, "Computes y = a * x + y on --size floats.", {.size = 32 << 20, .steps = 6},
             sample);
}
