// Calls typed host functions (native bodies and host tasks) from the untyped core.
#pragma once

#include <cstring>
#include <vector>
#include <yoke/detail/argument.hpp>

namespace yoke::detail {

struct HostArgument {
  void* data;
  std::size_t bytes;
};

/// What a native body expects one of the kernel's parameters to be.
struct HostParameter {
  ElementType element;
  bool is_span;
  bool is_const;
};

template <class T>
struct FromHost {
  static constexpr HostParameter kParameter{element_type<T>(), false, true};
  static T get(const HostArgument& argument) {
    T value;
    std::memcpy(&value, argument.data, sizeof value);
    return value;
  }
};

template <class T>
struct FromHost<std::span<T>> {
  static constexpr HostParameter kParameter{element_type<std::remove_const_t<T>>(), true,
                                            std::is_const_v<T>};
  static std::span<T> get(const HostArgument& argument) {
    return {static_cast<T*>(argument.data), argument.bytes / sizeof(T)};
  }
};

/// Calls `function(leading..., arguments...)`, with the arguments as the types Parameters.
template <class... Parameters, class Function, class... Leading>
void call_with(Function& function, [[maybe_unused]] const HostArgument* arguments,
               const Leading&... leading) {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    function(leading..., FromHost<Parameters>::get(arguments[I])...);
  }(std::index_sequence_for<Parameters...>());
}

struct NativeBody {
  std::vector<HostParameter> parameters;
  std::function<void(const Piece&, const HostArgument*)> run;
};

template <class... Parameters>
NativeBody native_body(std::function<void(const Piece&, Parameters...)> body) {
  return {{FromHost<std::remove_cvref_t<Parameters>>::kParameter...},
          [body = std::move(body)](const Piece& piece, const HostArgument* arguments) {
            call_with<std::remove_cvref_t<Parameters>...>(body, arguments, piece);
          }};
}

struct HostAccess {
  Slice slice;
  Mode mode;
};

}  // namespace yoke::detail
