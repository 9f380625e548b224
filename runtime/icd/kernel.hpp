#pragma once

#include "runtime/icd/memory.hpp"
#include "runtime/icd/program.hpp"

namespace yoke::icd {

/// An argument as it was last set. It does not keep memory alive, as the specification says.
struct KernelArgument {
  /// Nothing until it is set.
  std::optional<detail::Argument::Kind> kind;
  /// A value, or a sampler's bits.
  boost::container::small_vector<std::byte, 16> value;
  std::weak_ptr<core::Allocation> allocation;
  std::size_t offset = 0;
  /// Of the value, of the local memory, or of the part of the allocation.
  std::size_t bytes = 0;
  bool svm = false;
  /// The program's promise, which counts where the kernel could not be analysed.
  bool read_only = false;
  /// As in _cl_mem, for a 1-D image buffer.
  std::weak_ptr<core::Allocation> shadow;
};

}  // namespace yoke::icd

struct _cl_kernel : yoke::icd::Object<_cl_kernel, CL_INVALID_KERNEL> {
  _cl_kernel(cl_program owner, std::shared_ptr<const yoke::core::KernelChoice> chosen)
      : program(owner), choice(std::move(chosen)), arguments(summary().parameters.size()) {
    ++program->kernel_objects;
  }
  ~_cl_kernel() { --program->kernel_objects; }

  const yoke::kernels::KernelSummary& summary() const {
    return choice->kernel->signature().summary;
  }

  /// The work-group size and the local memory, without arguments, with which all devices run it.
  struct Needs {
    std::size_t max_group;
    std::uint64_t local_bytes;
  };
  Needs needs() const;

  const yoke::icd::Ref<_cl_program> program;
  const std::shared_ptr<const yoke::core::KernelChoice> choice;
  std::vector<yoke::icd::KernelArgument> arguments;
  /// Shared virtual memory that it reaches through pointers in its data.
  std::vector<std::weak_ptr<yoke::core::Allocation>> indirect;
};
