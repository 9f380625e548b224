// The same launch through plain OpenCL on one PoCL device, with nothing of Yoke's but the NDRange.
#pragma once

#include <memory>
#include <span>
#include <yoke/yoke.hpp>

class Oracle {
 public:
  struct Argument {
    enum class Kind { value, buffer, local } kind;
    const void* data;
    std::size_t bytes;
    /// Whether a buffer is read back.
    bool changes = false;
  };

  /// Throws std::runtime_error with the build log.
  explicit Oracle(const std::string& source, const std::string& options = "");
  ~Oracle();

  /// Takes values of the parameters' exact types, yoke::Local, and contiguous ranges, which get the
  /// result unless they are const. Ranges with one start are one buffer.
  template <class... Arguments>
  void run(const std::string& kernel, const yoke::NDRange& range, Arguments&&... arguments) const {
    run_untyped(kernel, range, {untyped(arguments)...});
  }
  void run_untyped(const std::string& kernel, const yoke::NDRange& range,
                   const std::vector<Argument>& arguments) const;

 private:
  template <class T>
  static Argument untyped(T& value) {
    if constexpr (std::ranges::contiguous_range<T>) {
      const std::span span(value);
      return {Argument::Kind::buffer, span.data(), span.size_bytes(),
              !std::is_const_v<typename decltype(span)::element_type>};
    } else if constexpr (yoke::detail::kIs<std::remove_const_t<T>, yoke::Local>) {
      return {Argument::Kind::local, nullptr, yoke::detail::argument<T&>(value).bytes};
    } else {
      return {Argument::Kind::value, &value, sizeof value};
    }
  }

  struct Program;
  std::unique_ptr<Program> program_;
};
