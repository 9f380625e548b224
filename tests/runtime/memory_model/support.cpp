#include "tests/runtime/memory_model/support.hpp"

#include <map>

namespace memory_model {

yoke::Runtime& runtime_of(const rigs::Rig& rig) {
  static std::map<std::string, yoke::Runtime> runtimes;
  return runtimes.try_emplace(rig.name, rig.with("shares:3,1")).first->second;
}

yoke::Runtime& staged() { return runtime_of(rigs::staged(2)); }

void on_every_rig(const std::function<void(yoke::Runtime&)>& test) {
  for (const rigs::Rig& rig : rigs::pairs()) {
    INFO("on " << rig.name);
    test(runtime_of(rig));
  }
}

yoke::Kernel invert(yoke::Runtime& runtime) {
  constexpr const char* kSource = R"(
    kernel void invert(global int* in, global int* out) {
      out[get_global_id(0)] = ~in[get_global_id(0)];
    })";
  return runtime.build(kSource).kernel("invert");
}

Ints inverted(Ints values) {
  for (int& value : values) value = ~value;
  return values;
}

std::string device(const yoke::Runtime& runtime, std::size_t place) {
  return std::to_string(runtime.devices().at(place).index);
}

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const ArgumentError& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace memory_model
