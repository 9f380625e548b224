#pragma once

#include <array>
#include <string>
#include <yoke/detail/host_call.hpp>
#include <yoke/event.hpp>

namespace yoke {

/// A kernel of a Program, with choices about how it runs. Cheap to copy and safe to launch from
/// several threads.
class YOKE_API Kernel {
 public:
  explicit Kernel(detail::Handle<const core::KernelChoice> choice) : choice_(std::move(choice)) {}

  const std::string& name() const;

  /// Submits the kernel and returns at once. Values are copied now. The result is a Launch guard
  /// if any argument is the caller's memory, and a plain Event otherwise.
  template <class... Arguments>
    requires(detail::outlives_call<Arguments>() && ...)  // no temporary containers
  auto launch(const NDRange& range, Arguments&&... arguments) const {
    const std::array<detail::Argument, sizeof...(Arguments)> untyped{
        detail::argument<Arguments>(arguments)...};
    using Result = std::conditional_t<(detail::borrows<Arguments>() || ...), Launch, Event>;
    return Result(submit(range, untyped));
  }

  /// This kernel, tied to those of the runtime's devices that `devices` selects, in the syntax of
  /// Options::devices.
  [[nodiscard]] Kernel on(const std::string& devices) const;

  /// This kernel under another policy, in the syntax of Options::policy.
  [[nodiscard]] Kernel with_policy(const std::string& policy) const;

  /// This kernel with a C++ body for the CPU's share. `body(piece, arguments...)` takes values as
  /// they are and buffers as std::span, is called from several threads, and must touch only what
  /// the kernel would for those work-items.
  template <class Body>
  [[nodiscard]] Kernel with_native(Body body) const {
    return with_body(detail::native_body(std::function(std::move(body))));
  }

  /// This kernel, allowed to follow pointers into these Svm and FineSvm allocations. It then runs
  /// whole, on a device where the host's addresses are valid.
  template <class... Shared>
  [[nodiscard]] Kernel reaching(const Shared&... memory) const {
    return reaching_slices({memory.untyped()...});
  }

 private:
  Kernel reaching_slices(const std::vector<detail::Slice>& slices) const;
  Event submit(const NDRange& range, std::span<const detail::Argument> arguments) const;
  Kernel with_body(detail::NativeBody body) const;

  detail::Handle<const core::KernelChoice> choice_;
};

}  // namespace yoke
