#pragma once

#include <filesystem>
#include <string_view>
#include <yoke/device.hpp>
#include <yoke/image.hpp>
#include <yoke/options.hpp>
#include <yoke/pipe.hpp>
#include <yoke/program.hpp>
#include <yoke/svm.hpp>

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
  Buffer<T> buffer(Size count, const BufferOptions& options = {}) {
    return Buffer<T>(allocate(count, sizeof(T), options));
  }

  /// A Buffer that starts as a copy of `range`.
  template <std::ranges::contiguous_range Range, class T = std::ranges::range_value_t<Range>>
  Buffer<T> buffer_from(const Range& range, const BufferOptions& options = {}) {
    return Buffer<T>(allocate_copy(std::as_bytes(std::span(range)), options));
  }

  /// A Buffer whose host memory is `range` itself, read-only if that is const. The host leaves the
  /// range alone, but for views, until the last copy of the Buffer is destroyed. That waits for the
  /// work on it and brings the result home, unless the thread's own view or task holds that work
  /// up; finish() then does.
  template <std::ranges::contiguous_range Range, class T = std::ranges::range_value_t<Range>>
    requires std::ranges::borrowed_range<Range>
  Buffer<T> borrow(Range&& range, const BufferOptions& options = {}) {
    const std::span elements(range);
    const Buffer<T> buffer(borrow_bytes(std::as_bytes(elements), options));
    constexpr bool is_const = std::is_const_v<typename decltype(elements)::element_type>;
    return is_const ? buffer.restricted({Permit::read_only, Permit::read_only}) : buffer;
  }

  /// An image of one to three dimensions. A Pixel holds all the channels of one pixel.
  template <class Pixel>
  Image<Pixel> image(Sizes size, ImageFormat format, Permits permits = {}) {
    return {allocate_image(size, false, format, sizeof(Pixel), permits), size, format};
  }
  /// An array of 1-D or 2-D images, whose last size is the number of layers.
  template <class Pixel>
  Image<Pixel> image_array(Sizes size, ImageFormat format, Permits permits = {}) {
    return {allocate_image(size, true, format, sizeof(Pixel), permits), size, format};
  }

  template <class Packet>
  Pipe<Packet> pipe(Size capacity) {
    return {allocate_pipe(capacity, sizeof(Packet)), capacity};
  }

  template <class T>
  Svm<T> svm(Size count) {
    return Svm<T>(allocate_svm(count, sizeof(T), detail::Svm::coarse));
  }
  /// Throws DeviceError, naming the devices, if none has fine-grained SVM.
  template <class T>
  FineSvm<T> fine_svm(Size count) {
    return FineSvm<T>(allocate_svm(count, sizeof(T), detail::Svm::fine));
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
  detail::Slice allocate(std::size_t count, std::size_t element_bytes,
                         const BufferOptions& options);
  detail::Slice allocate_copy(std::span<const std::byte> bytes, const BufferOptions& options);
  detail::Slice borrow_bytes(std::span<const std::byte> bytes, const BufferOptions& options);
  detail::Slice allocate_image(Sizes size, bool layered, ImageFormat format,
                               std::size_t pixel_bytes, Permits permits);
  detail::Slice allocate_pipe(std::size_t capacity, std::size_t packet_bytes);
  detail::Slice allocate_svm(std::size_t count, std::size_t element_bytes, detail::Svm grain);
  Pin pin_bytes(std::span<const std::byte> bytes);
  Event submit_task(std::function<void(const detail::HostArgument*)> body,
                    const std::vector<detail::HostAccess>& accesses);

  std::shared_ptr<core::Core> core_;
};

}  // namespace yoke
