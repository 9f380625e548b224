#include "tests/runtime/idioms/trial.hpp"

#include <cstdlib>
#include <map>

namespace idioms {
namespace {

std::mt19937& engine() {
  static std::mt19937 shared(1);
  return shared;
}

yoke::Runtime& runtime_of(const rigs::Rig& rig) {
  static std::map<std::string, yoke::Runtime> runtimes;
  constexpr std::array kPolicies{"even", "shares:3,1", "shares:1,3,2", "shares:2,1,3,2"};
  return runtimes.try_emplace(rig.name, rig.with(kPolicies.at(rig.devices - 1))).first->second;
}

}  // namespace

void randomise(std::span<std::byte> bytes) {
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(engine()());
}

Ints counting(int count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

Ints permutation(int count) {
  Ints values = counting(count);
  std::shuffle(values.begin(), values.end(), engine());
  return values;
}

Ints inverted(Ints values) {
  for (int& value : values) value = ~value;
  return values;
}

bool same_bytes(std::span<const std::byte> actual, std::span<const std::byte> expected) {
  const auto [got, wanted] = std::ranges::mismatch(actual, expected);
  if (got == actual.end() && wanted == expected.end()) return true;
  UNSCOPED_INFO("the first difference is at byte " << got - actual.begin() << " of "
                                                   << actual.size());
  return false;
}

yoke::Runtime& staged(unsigned devices) { return runtime_of(rigs::staged(devices)); }

void on_every_rig(const std::function<void(yoke::Runtime&)>& test) {
  std::vector<rigs::Rig> all = rigs::pairs();
  if (!std::getenv("YOKE_TEST_GPU")) all.push_back(rigs::staged(3));
  for (const rigs::Rig& rig : all) {
    INFO("on " << rig.name);
    test(runtime_of(rig));
  }
}

yoke::Kernel kernel_of(yoke::Runtime& runtime, const Source& source) {
  return runtime.build(source.text, source.options).kernel("k");
}

void check_split(const yoke::Report& report, const Traffic& most) {
  INFO(report);
  // Counting only devices that moved anything keeps the bound tight beside one that works in place.
  const std::size_t moving = std::ranges::count_if(
      report.devices, [](const auto& device) { return device.bytes_in + device.bytes_out > 0; });
  CHECK(report.split());
  CHECK(bytes_in(report) <= most.in + moving * most.in_each);
  CHECK(bytes_out(report) <= most.out + moving * most.out_each);
}

void check_whole(const yoke::Report& report, const std::string& cause) {
  INFO(report);
  CHECK_FALSE(report.split());
  CHECK_THAT(report.reason, mentions(cause));
}

}  // namespace idioms
