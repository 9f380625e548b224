// The program binaries that applications keep and give back to the ICD.
#include "runtime/icd/linker.hpp"
#include "tests/fuzz/campaign.hpp"

namespace fuzz {

TEST_CASE("binaries") {
  using yoke::icd::Binary;
  Binary example;
  example.stage = Binary::Stage::executable;
  example.units = {
      {"#include \"a.h\"\n#define TWICE(x) (2 * (x))\nint f(int x) { return TWICE(N); }",
       "-D N=4 -DFLAG -I \"some folder\" -cl-std=CL1.2 -cl-mad-enable"},
      {"kernel void k(global int* x) { x[0] = f(1); }", "-cl-mad-enable"}};
  example.files = {{"a.h", "int f(int);"}, {"b.h", ""}};
  const std::string whole = write_binary(example);
  REQUIRE(yoke::icd::read_binary(whole) == example);
  const std::string header = whole.substr(0, whole.find('\n') + 1);

  campaign(20'000, [&](Mutator& mutator) {
    const std::optional<Binary> binary = yoke::icd::read_binary(
        mutator.below(16) == 0 ? mutator.bytes(whole)
                               : header + mutator.archive(whole.substr(header.size())));
    if (!binary) return false;
    ensure(yoke::icd::read_binary(write_binary(*binary)) == binary, "it survives a round trip");
    ensure(whole_program(*binary).source.find(binary->units.back().source) != std::string::npos,
           "its units are linked");
    return true;
  });
}

}  // namespace fuzz
