#pragma once

#include <memory>

#define YOKE_API __attribute__((visibility("default")))

namespace yoke::core {
class Allocation;
class Core;
class Node;
class PageLock;
class Program;
struct KernelChoice;
}  // namespace yoke::core

namespace yoke::detail {

/// An object of the runtime, which keeps that runtime's devices alive. Members are destroyed last
/// to first, so the object goes before its core.
template <class T>
struct Handle {
  std::shared_ptr<core::Core> core;
  std::shared_ptr<T> object;

  Handle() = default;
  Handle(std::shared_ptr<core::Core> owner, std::shared_ptr<T> owned)
      : core(std::move(owner)), object(std::move(owned)) {}
  Handle(const Handle&) = default;
  Handle(Handle&&) noexcept = default;
  Handle& operator=(Handle other) noexcept {
    core.swap(other.core);
    object.swap(other.object);
    return *this;
  }
};

}  // namespace yoke::detail
