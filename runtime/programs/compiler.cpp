#include "runtime/programs/compiler.hpp"

#include <fmt/core.h>

#include <sstream>

#include "runtime/support/errors.hpp"

namespace yoke::core {
namespace {

constexpr std::size_t kProbeBytes = 16384;
constexpr const char* kSeenOnce = "seen once, on occasion ";

std::string binary_of(const cl::Program& program) {
  std::string binary(
      YOKE_CL_INFO(std::size_t, clGetProgramInfo, program.get(), CL_PROGRAM_BINARY_SIZES), '\0');
  char* bytes = binary.data();
  YOKE_CL(clGetProgramInfo, program.get(), CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr);
  return binary;
}

/// A kernel that writes a line for each macro: "=" and its text, or "-" if it is not defined.
std::string probe_source(const std::vector<std::string>& names) {
  std::string source =
      "#define YOKE_QUOTE(x) #x\n#define YOKE_TEXT(x) YOKE_QUOTE(x)\n"
      "__constant char yoke_text[] =\n";
  for (const std::string& name : names) {
    source +=
        fmt::format("#ifdef {0}\n\"=\" YOKE_TEXT({0}) \"\\n\"\n#else\n\"-\\n\"\n#endif\n", name);
  }
  return source +
         fmt::format(
             ";\n__kernel void yoke_probe(__global char* yoke_out) {{\n"
             "  for (int yoke_i = 0; yoke_i < sizeof(yoke_text) && yoke_i < {}; ++yoke_i)\n"
             "    yoke_out[yoke_i] = yoke_text[yoke_i];\n}}\n",
             kProbeBytes);
}

}  // namespace

void Compiler::finish_build(const cl::Program& program, const std::string& options) const {
  cl_device_id id = device_.hardware().id;
  try {
    device_.check_health();
    YOKE_CL(clBuildProgram, program.get(), 1, &id, (options + device_.own_options).c_str(), nullptr,
            nullptr);
  } catch (const cl::Failure& failure) {
    std::string log;
    attempt([&] {
      log =
          YOKE_CL_INFO(std::string, clGetProgramBuildInfo, program.get(), id, CL_PROGRAM_BUILD_LOG);
    });
    if (log.find_first_not_of(" \n") == std::string::npos ||
        failure.status() != CL_BUILD_PROGRAM_FAILURE) {
      log += fmt::format("{} for the options \"{}\"", failure.what(), options);
    }
    throw BuildError(device_.name(), log);
  }
}

cl::Program Compiler::build(const std::string& source, const std::string& options) const {
  const char* text = source.c_str();
  const std::size_t size = source.size();
  cl::Program program(
      YOKE_CL_CREATE(clCreateProgramWithSource, device_.context(), 1, &text, &size));
  finish_build(program, options);
  return program;
}

cl::Program Compiler::load(const std::string& binary, const std::string& options) const {
  cl_device_id id = device_.hardware().id;
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  cl::Program program(
      YOKE_CL_CREATE(clCreateProgramWithBinary, device_.context(), 1, &id, &size, &bytes, nullptr));
  finish_build(program, options);
  return program;
}

cl::Program Compiler::build_cached(const std::string& source, const std::string& options,
                                   std::size_t kernels, std::uint64_t occasion) const {
  const std::string key = DiskCache::key(
      {"binary", device_.hardware().identity, source, options + device_.own_options});
  const std::optional<std::string> saved = cache_.get(key);
  if (saved && !saved->starts_with(kSeenOnce)) {
    try {
      return load(*saved, options);
    } catch (const Error&) {
      // The driver no longer takes it, so it is made anew below.
    }
  }
  cl::Program program = build(source, options);
  // Asked for a binary, PoCL compiles every kernel once more. A program with many is worth that
  // only when it comes a second time, so the first leaves a note.
  const std::string note = kSeenOnce + std::to_string(occasion);
  const bool put_off =
      device_.hardware().compiles_at_launch && kernels > 2 && saved.value_or(note) == note;
  try {
    cache_.put(key, put_off ? note : binary_of(program));
  } catch (const cl::Failure&) {
    // The program works without being saved.
  }
  return program;
}

std::string Compiler::run_probe(const std::string& source, const std::string& options) const {
  const cl::Program program = build(source, options);
  const cl::Kernel kernel(YOKE_CL_CREATE(clCreateKernel, program.get(), "yoke_probe"));
  const cl::Memory memory = device_.allocate(kProbeBytes);
  // A queue of its own, so that a build does not wait for launches.
  const cl::Queue queue(
      YOKE_CL_CREATE(clCreateCommandQueue, device_.context(), device_.hardware().id, 0));
  cl_mem argument = memory.get();
  const std::size_t one = 1;
  std::string text(kProbeBytes, '\0');
  YOKE_CL(clSetKernelArg, kernel.get(), 0, sizeof(cl_mem), &argument);
  YOKE_CL(clEnqueueNDRangeKernel, queue.get(), kernel.get(), 1, nullptr, &one, &one, 0, nullptr,
          nullptr);
  YOKE_CL(clEnqueueReadBuffer, queue.get(), argument, CL_TRUE, 0, text.size(), text.data(), 0,
          nullptr, nullptr);
  return text.substr(0, text.find('\0'));
}

kernels::Macros Compiler::predefined(const std::vector<std::string>& names,
                                     const std::string& options) const {
  const std::string source = probe_source(names);
  const std::string key = DiskCache::key({"macros", device_.hardware().identity, source, options});
  std::optional<std::string> text = cache_.get(key);
  if (!text) cache_.put(key, *(text = run_probe(source, options)));

  kernels::Macros macros;
  std::istringstream lines(*text);
  for (const std::string& name : names) {
    std::string line;
    if (!std::getline(lines, line)) throw DeviceError("the device did not tell its macro " + name);
    macros[name] = line.starts_with('=') ? std::optional(line.substr(1)) : std::nullopt;
  }
  return macros;
}

}  // namespace yoke::core
