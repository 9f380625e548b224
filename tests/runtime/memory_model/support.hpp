#pragma once

#include <functional>

#include "tests/runtime/support/data.hpp"
#include "tests/runtime/support/rigs.hpp"
#include "tests/support/catch.hpp"

namespace memory_model {

using yoke::ArgumentError;
using yoke::Buffer;
using yoke::NDRange;
using yoke::Permit;
using Ints = std::vector<int>;

/// Each rig has one runtime, which splits unevenly wherever that is safe.
void on_every_rig(const std::function<void(yoke::Runtime&)>& test);
yoke::Runtime& runtime_of(const rigs::Rig& rig);
yoke::Runtime& staged();

/// `out[i] = ~in[i]`, in groups of 64.
yoke::Kernel invert(yoke::Runtime& runtime);
inline NDRange line(std::size_t items) { return NDRange({items}).local({64}); }
Ints inverted(Ints values);

/// Selects one device of a runtime for Kernel::on.
std::string device(const yoke::Runtime& runtime, std::size_t place);

/// Keeps Catch from printing every element.
template <class A, class B>
bool same(const A& actual, const B& expected) {
  const auto [got, wanted] = std::ranges::mismatch(actual, expected);
  if (got == actual.end() && wanted == expected.end()) return true;
  UNSCOPED_INFO("the first difference is at element " << got - actual.begin());
  return false;
}

/// The message of the ArgumentError that `action` throws.
std::string refusal(const std::function<void()>& action);

}  // namespace memory_model
