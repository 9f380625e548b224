// What Yoke's start-up is compared with: opens devices, loads a saved binary for each, and runs a
// small kernel on the first. It has a process of its own, so that it loads none of Yoke's
// libraries.
#include <CL/opencl.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>

#include "samples/memory_model/negate.hpp"

using namespace samples;

static std::vector<cl::Device> all_devices() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> all;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    all.insert(all.end(), devices.begin(), devices.end());
  }
  return all;
}

static cl::Kernel load(const cl::Device& device, const std::filesystem::path& file) {
  const cl::Context context(device);
  if (!std::filesystem::exists(file)) {
    const cl::Program fresh(context, kNegate);
    fresh.build();
    const auto built = fresh.getInfo<CL_PROGRAM_BINARIES>().at(0);
    std::ofstream out(file, std::ios::binary);
    std::copy(built.begin(), built.end(), std::ostreambuf_iterator(out));
  }
  std::ifstream in(file, std::ios::binary);
  const std::vector<unsigned char> binary(std::istreambuf_iterator<char>{in}, {});
  const cl::Program program(context, {device}, {binary});
  program.build();
  return {program, "negate"};
}

int main(int argc, char** argv) try {
  if (argc < 3) {
    std::cerr << "Usage: " << argv[0] << " FOLDER DEVICE_INDEX...\n";
    return 2;
  }
  const std::vector<cl::Device> devices = all_devices();
  std::vector<cl::Kernel> kernels;
  for (int i = 2; i < argc; ++i) {
    const std::size_t index = std::stoul(argv[i]);
    if (index >= devices.size()) {
      std::cerr << "There is no device " << index << " among " << devices.size() << ".\n";
      return 2;
    }
    kernels.push_back(load(devices[index], std::filesystem::path(argv[1]) / argv[i]));
  }

  cl::Kernel& kernel = kernels.front();
  const cl::Context context = kernel.getInfo<CL_KERNEL_CONTEXT>();
  const cl::CommandQueue queue(context);
  std::vector<int> data(kFew, 1);
  const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, sizeof(int) * kFew, data.data());
  kernel.setArg(0, buffer);
  kernel.setArg(1, buffer);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, kFew);
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof(int) * kFew, data.data());
  std::cout << data.back() << std::endl;
  for (int i = 2; i < argc; ++i) std::cout << argv[i] << '\n';
} catch (const cl::BuildError& error) {
  for (const auto& [device, log] : error.getBuildLog())
    std::cerr << device.getInfo<CL_DEVICE_NAME>() << ": status " << error.err() << '\n'
              << log << '\n';
  return 2;
} catch (const cl::Error& error) {
  std::cerr << error.what() << " failed with status " << error.err() << '\n';
  return 2;
}
