// Times every way to get an array to a kernel and its result back: OpenCL's flags and paths on
// each device, then Yoke's kinds of memory.
#include <CL/opencl.hpp>
#include <cstdio>
#include <cstring>
#include <yoke/yoke.hpp>

#include "samples/memory_model/negate.hpp"
#include "samples/support/data.hpp"
#include "samples/support/plain.hpp"
#include "samples/support/sample.hpp"
#include "samples/support/stopwatch.hpp"

using namespace samples;

namespace {

/// One trip from host memory to host memory. Making it is the set-up.
using Trip = std::function<void()>;

/// Both arrays start on a page, as drivers want for CL_MEM_USE_HOST_PTR.
class Arrays {
 public:
  explicit Arrays(std::size_t count)
      : memory_(static_cast<int*>(std::aligned_alloc(4096, 2 * round_up(4 * count, 4096))),
                std::free) {
    if (!memory_) throw std::bad_alloc();
    in = {memory_.get(), count};
    out = {memory_.get() + round_up(count, 1024), count};
  }

  /// Prints a row: the set-up with the first trip, and the median of later trips.
  void time(const char* name, int trips, const std::function<Trip()>& set_up) {
    fill(in, [&](std::size_t i) { return static_cast<int>(noise(rows_, i) >> 40) + 1; });
    fill(out, [](std::size_t) { return 0; });
    ++rows_;
    std::vector<double> later(trips);
    double first = 0;
    {
      Trip trip;
      first = seconds_of([&] { (trip = set_up())(); });
      for (double& seconds : later) seconds = seconds_of(trip);
    }
    right &= holds(in.size(), kEvery, [&](std::size_t i) { return out[i] == -in[i]; });
    std::printf("| %-52s | %9.2f | %9.2f |\n", name, 1e3 * first, 1e3 * median(later));
    std::fflush(stdout);
  }

  std::span<int> in, out;
  bool right = true;

 private:
  std::unique_ptr<int, void (*)(void*)> memory_;
  unsigned rows_ = 0;
};

void heading(const std::string& title) {
  std::printf("\n| %-52s | first, ms | later, ms |\n|---|---:|---:|\n", title.c_str());
}

void time_opencl(const PlainDevice& device, Arrays& arrays, int trips) {
  const PlainQueue plain(device);
  const PlainKernel kernel(plain, kNegate, "negate");
  const cl::CommandQueue queue(plain.get(), true);
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const std::size_t bytes = arrays.in.size_bytes();
  int *in = arrays.in.data(), *out = arrays.out.data();

  const auto launch = [&](const cl::Buffer& a, const cl::Buffer& b) {
    kernel.launch({arrays.in.size()}, a.get(), b.get());
  };
  const auto by_copies = [&](const cl::Buffer& a, const cl::Buffer& b) {
    queue.enqueueWriteBuffer(a, CL_FALSE, 0, bytes, in);
    launch(a, b);
    queue.enqueueReadBuffer(b, CL_TRUE, 0, bytes, out);
  };
  // Under CL_MEM_USE_HOST_PTR the mapped memory is the array itself.
  const auto by_maps = [&](const cl::Buffer& a, const cl::Buffer& b) {
    void* mapped = queue.enqueueMapBuffer(a, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes);
    if (mapped != in) std::memcpy(mapped, in, bytes);
    queue.enqueueUnmapMemObject(a, mapped);
    launch(a, b);
    mapped = queue.enqueueMapBuffer(b, CL_TRUE, CL_MAP_READ, 0, bytes);
    if (mapped != out) std::memcpy(out, mapped, bytes);
    queue.enqueueUnmapMemObject(b, mapped);
    queue.finish();
  };
  const auto pair = [&](cl_mem_flags for_in, cl_mem_flags for_out) {
    constexpr cl_mem_flags kWithPointer = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    return std::pair(
        cl::Buffer(context, CL_MEM_READ_ONLY | for_in, bytes, for_in & kWithPointer ? in : nullptr),
        cl::Buffer(context, CL_MEM_WRITE_ONLY | for_out, bytes,
                   for_out & kWithPointer ? out : nullptr));
  };
  const auto kept = [&](const char* name, cl_mem_flags flags, auto path) {
    arrays.time(name, trips, [&]() -> Trip {
      return [path, buffers = pair(flags, flags)] { std::apply(path, buffers); };
    });
  };
  const auto copied_in = [&](const char* name, cl_mem_flags for_out) {
    arrays.time(name, trips, [&]() -> Trip {
      return [&] {
        const auto [a, b] = pair(CL_MEM_COPY_HOST_PTR, for_out);
        launch(a, b);
        queue.enqueueReadBuffer(b, CL_TRUE, 0, bytes, out);
      };
    });
  };

  std::apply(by_copies, pair(0, 0));  // Lets the driver compile.
  heading("OpenCL on " + device.info.name);
  kept("no flag; write and read", 0, by_copies);
  kept("no flag; map", 0, by_maps);
  kept("ALLOC_HOST_PTR; write and read", CL_MEM_ALLOC_HOST_PTR, by_copies);
  kept("ALLOC_HOST_PTR; map", CL_MEM_ALLOC_HOST_PTR, by_maps);
  kept("USE_HOST_PTR; write and read", CL_MEM_USE_HOST_PTR, by_copies);
  kept("USE_HOST_PTR; map", CL_MEM_USE_HOST_PTR, by_maps);
  copied_in("COPY_HOST_PTR for the input; read", 0);
  copied_in("COPY_HOST_PTR for the output too; read", CL_MEM_COPY_HOST_PTR);
}

void time_yoke(const yoke::Options& options, Arrays& arrays, int trips) {
  yoke::Runtime runtime(options);
  const yoke::Program program = runtime.build(kNegate);
  program.wait();
  const yoke::Kernel kernel = program.kernel("negate");
  const std::span<const int> in = arrays.in;
  const std::span<int> out = arrays.out;
  const yoke::NDRange range{in.size()};
  const auto direct = [&] { kernel.launch(range, in, out).wait(); };

  // A view for writing tells the runtime that the input has changed.
  const auto by_views = [&](const yoke::Buffer<int>& a, const yoke::Buffer<int>& b) {
    a.modify();
    kernel.launch(range, a, b);
    b.read();
  };
  const auto in_buffers = [&](const char* name, const yoke::BufferOptions& placement) {
    arrays.time(name, trips, [&]() -> Trip {
      return [&, a = runtime.buffer<int>(in.size(), placement),
              b = runtime.buffer<int>(in.size(), placement)] {
        const auto copied = yoke::copy(in, a);
        kernel.launch(range, a, b);
        yoke::copy(b, out).wait();
      };
    });
  };
  const auto borrowed = [&](const char* name, const yoke::BufferOptions& placement) {
    arrays.time(name, trips, [&]() -> Trip {
      return [&, a = runtime.borrow(arrays.in, placement), b = runtime.borrow(out, placement)] {
        by_views(a, b);
      };
    });
  };

  for (int i = 0; i < trips; ++i) direct();  // Lets the drivers compile, and Yoke measure.
  heading("Yoke on " + (runtime.devices().size() > 1 ? "all devices" : runtime.devices()[0].name));
  arrays.time("the caller's memory", trips, [&] { return direct; });
  arrays.time("the caller's memory, pinned", trips, [&]() -> Trip {
    return [&, a = runtime.pin(in), b = runtime.pin(out)] { direct(); };
  });
  borrowed("borrow; views", {});
  borrowed("borrow, page-locked; views", {.page_locked = true});
  in_buffers("buffer; copy in and out", {});
  in_buffers("buffer, page-locked; copy in and out", {.page_locked = true});
  arrays.time("buffer_from for each trip; copy out", trips, [&]() -> Trip {
    return [&, b = runtime.buffer<int>(in.size())] {
      kernel.launch(range, runtime.buffer_from(in), b);
      yoke::copy(b, out).wait();
    };
  });
}

bool sample(const Settings& settings) {
  Arrays arrays(settings.size);
  const std::vector<yoke::DeviceInfo> devices = yoke::Runtime().devices();
  for (const yoke::DeviceInfo& device : devices) {
    time_opencl(plain_device(device), arrays, settings.steps);
    time_yoke({.devices = std::to_string(device.index)}, arrays, settings.steps);
  }
  if (devices.size() > 1) time_yoke({}, arrays, settings.steps);
  return arrays.right;
}

}  // namespace

int main(int argc, char** argv) {
  return run(argc, argv, "Times every path for --size ints to a kernel and back, --steps times.",
             {.size = 16 << 20, .steps = 7}, sample);
}
