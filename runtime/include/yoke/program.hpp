#pragma once

#include <string>
#include <vector>
#include <yoke/kernel.hpp>

namespace yoke {

/// Another source or more build options for some devices. Kernels keep their signatures.
struct Variant {
  /// In the syntax of Options::devices. The first variant that selects a device applies to it.
  std::string devices;
  /// Replaces the program's source unless empty.
  std::string source{};
  /// Added to the program's options.
  std::string options{};
};

/// OpenCL source, built for every device.
class YOKE_API Program {
 public:
  explicit Program(detail::Handle<core::Program> program) : program_(std::move(program)) {}

  Kernel kernel(const std::string& name) const;
  std::vector<std::string> kernel_names() const;

  /// Blocks until every device has finished building. Launches need not wait for this: a device
  /// joins in when it is ready.
  void wait() const;

 private:
  detail::Handle<core::Program> program_;
};

}  // namespace yoke
