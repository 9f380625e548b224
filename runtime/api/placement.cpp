// Where a new Buffer's host memory comes from.
#include <yoke/runtime.hpp>

#include "runtime/api/slices.hpp"
#include "runtime/execution/host_work.hpp"
#include "runtime/memory/host_copy.hpp"
#include "runtime/support/errors.hpp"

namespace yoke {
namespace {

/// Gives borrowed memory back, with the result in it, when destroyed.
class Loan {
 public:
  explicit Loan(detail::Slice slice) : slice_(std::move(slice)) {}
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() {
    // If that fails, the error surfaces at Runtime::finish(). If this thread holds it up, it
    // happens later, and finish() waits for it.
    core::attempt([&] {
      core::Core& core = *slice_.allocation.core;
      const core::Touch all = core::Touch::of(slice_, detail::Mode::modify);
      const auto node = core::HostWork::task(
          core, "give back", {all}, [] {}, {}, core::HostWork::Sort::owed);
      if (!core::ending_launch) core.graph.wait(*node);
    });
  }

 private:
  detail::Slice slice_;
};

}  // namespace

detail::Slice Runtime::allocate(std::size_t count, std::size_t element_bytes,
                                const BufferOptions& options) {
  const auto allocation = std::make_shared<core::Allocation>(
      core_->memories, core::checked_bytes(count, element_bytes));
  if (options.page_locked) allocation->lock_pages();
  return detail::restricted(core::whole_slice(core_, allocation), {options.kernels, options.host});
}

detail::Slice Runtime::allocate_copy(std::span<const std::byte> bytes,
                                     const BufferOptions& options) {
  detail::Slice slice = allocate(bytes.size(), 1, options);
  core::Allocation& allocation = *slice.allocation.object;
  const core::Region all(0, allocation.size());
  core::copy_region(core_->threads, allocation.data(), bytes.data(), all);
  allocation.wrote(core::kHost, all);
  return slice;
}

detail::Slice Runtime::borrow_bytes(std::span<const std::byte> bytes,
                                    const BufferOptions& options) {
  // The allocation finds the pin, and keeps it.
  const Pin pin = options.page_locked ? pin_bytes(bytes) : Pin();
  detail::Slice slice = core::whole_slice(
      core_, std::make_shared<core::Allocation>(
                 core_->memories, const_cast<std::byte*>(bytes.data()), std::ssize(bytes)));
  slice.loan = std::make_shared<Loan>(slice);
  return detail::restricted(slice, {options.kernels, options.host});
}

}  // namespace yoke
