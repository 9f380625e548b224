#include "tests/runtime/support/oracle.hpp"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#undef CL_TARGET_OPENCL_VERSION
#include <CL/opencl.hpp>
#include <map>

#include "tests/runtime/support/rigs.hpp"

namespace {

cl::Device pocl_device() {
  rigs::staged(1);  // The test driver is installed before anything is made.
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  for (const cl::Platform& platform : platforms) {
    if (platform.getInfo<CL_PLATFORM_NAME>() == "Portable Computing Language")
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
  }
  return devices.at(0);
}

cl::NDRange to_cl(const std::optional<yoke::Sizes>& sizes) {
  if (!sizes) return cl::NullRange;
  const auto [x, y, z] = sizes->values;
  return sizes->count == 1   ? cl::NDRange(x)
         : sizes->count == 2 ? cl::NDRange(x, y)
                             : cl::NDRange(x, y, z);
}

}  // namespace

struct Oracle::Program {
  cl::Device device = pocl_device();
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
  cl::Program program;
};

Oracle::Oracle(const std::string& source, const std::string& options)
    : program_(std::make_unique<Program>()) {
  program_->program = cl::Program(program_->context, source);
  try {
    program_->program.build(options.c_str());
  } catch (const cl::BuildError& error) {
    throw std::runtime_error(error.getBuildLog().at(0).second);
  }
}

Oracle::~Oracle() = default;

void Oracle::run_untyped(const std::string& name, const yoke::NDRange& range,
                         const std::vector<Argument>& arguments) const {
  cl::Kernel kernel(program_->program, name.c_str());
  std::map<const void*, std::size_t> sizes;
  for (const Argument& argument : arguments)
    sizes[argument.data] = std::max(sizes[argument.data], argument.bytes);
  std::map<const void*, cl::Buffer> buffers;
  for (cl_uint i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    if (argument.kind == Argument::Kind::buffer) {
      const auto made = buffers.try_emplace(argument.data, program_->context, CL_MEM_COPY_HOST_PTR,
                                            sizes[argument.data], const_cast<void*>(argument.data));
      kernel.setArg(i, made.first->second);
    } else {
      kernel.setArg(i, argument.bytes, argument.data);
    }
  }
  program_->queue.enqueueNDRangeKernel(kernel, to_cl(range.global_offset()),
                                       to_cl(range.global_size()), to_cl(range.local_size()));
  for (const Argument& argument : arguments) {
    if (argument.changes)
      program_->queue.enqueueReadBuffer(buffers[argument.data], CL_TRUE, 0, argument.bytes,
                                        const_cast<void*>(argument.data));
  }
  program_->queue.finish();
}
