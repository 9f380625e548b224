#pragma once

#include <filesystem>
#include <string_view>
#include <yoke/device.hpp>
#include <yoke/options.hpp>
#include <yoke/program.hpp>

namespace yoke {

/// Keeps a range of the caller's memory page-locked, so that devices copy it at full speed.
/// Destroy it before the memory is freed.
class [[nodiscard]] Pin {
 public:
  Pin() = default;
  explicit Pin(detail::Handle<core::PageLock> lock) : lock_(std::move(lock)) {}

 private:
  detail::Handle<core::PageLock> lock_;
};

/// The devices of every OpenCL platform, working as one. Any thread may use it.
class YOKE_API Runtime {
 public:
  explicit Runtime(const Options& options = {});
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  /// Waits for all submitted work.
  ~Runtime();

  std::vector<DeviceInfo> devices() const;

  /// Builds OpenCL C for all devices, and returns once the first has it. `options` are those of
  /// clBuildProgram.
  Program build(std::string_view source, const std::string& options = {},
                const std::vector<Variant>& variants = {});
  /// As build(), from a file. A quoted `#include` also looks beside the file.
  Program build_file(const std::filesystem::path& file, const std::string& options = {},
                     const std::vector<Variant>& variants = {});

  template <class T>
  Buffer<T> buffer(Size count) {
    return Buffer<T>(allocate(count, sizeof(T)));
  }

  template <std::ranges::contiguous_range Range>
    requires std::ranges::borrowed_range<Range>
  Pin pin(Range&& range) {
    return pin_bytes(std::as_bytes(std::span(range)));
  }

  /// Runs `function` on a worker thread, in order with all other work on the same bytes. It gets
  /// a std::span for each of `accesses`, which come from reads(), writes() and modifies().
  template <class Function, class... T>
  Event task(Function function, const TaskAccess<T>&... accesses) {
    return submit_task(
        [function = std::move(function)](const detail::HostArgument* arguments) mutable {
          detail::call_with<std::span<T>...>(function, arguments);
        },
        {detail::HostAccess{accesses.slice, accesses.mode}...});
  }

  /// Waits for all work submitted so far, and throws the first error that nobody waited for.
  void finish();

 private:
  detail::Slice allocate(std::size_t count, std::size_t element_bytes);
  Pin pin_bytes(std::span<const std::byte> bytes);
  Event submit_task(std::function<void(const detail::HostArgument*)> body,
                    const std::vector<detail::HostAccess>& accesses);

  std::shared_ptr<core::Core> core_;
};

}  // namespace yoke
