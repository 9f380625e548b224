#include "runtime/icd/binary.hpp"

#include "tests/support/catch.hpp"

using namespace yoke::icd;

namespace {

const Binary kLibrary{Binary::Stage::library,
                      {{"int f() { return N; }", "-DN=1"}, {std::string("\0\xff", 2), ""}},
                      {{"./a.h", "int f();"}}};

}  // namespace

TEST_CASE("a binary is read back as it was written") {
  CHECK(read_binary(write_binary(kLibrary)) == kLibrary);
}

TEST_CASE("a binary that is cut short, or changed in any byte, is refused") {
  const std::string bytes = write_binary(kLibrary);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::string changed = bytes;
    ++changed[i];
    CHECK_FALSE(read_binary(changed));
    CHECK_FALSE(read_binary(bytes.substr(0, i)));
  }
}

TEST_CASE("a binary with no source, or of an unknown stage, is refused") {
  CHECK_FALSE(read_binary(write_binary({Binary::Stage::executable, {}, {}})));
  CHECK_FALSE(read_binary(write_binary({Binary::Stage{3}, kLibrary.units, {}})));
}
