// Reads and writes at places that only the data tells.
#include "tests/runtime/idioms/trial.hpp"

namespace idioms {

constexpr const char* kGather = R"(
  kernel void k(global int* index, global int* table, global int* out) {
    out[get_global_id(0)] = table[index[get_global_id(0)]];
  })";

TEST_CASE("a gather replicates only the table") {
  splits(kGather, kLine, {.in = kBytes, .out = kBytes, .in_each = kBytes}, permutation(kN),
         random_ints(kN), random_ints(kN));
}

TEST_CASE("a gathered Buffer is sent once and then kept") {
  const Ints index = permutation(kN), table = random_ints(kN);
  Ints expected(kN);
  std::ranges::transform(index, expected.begin(), [&](int i) { return table[i]; });
  on_every_rig([&](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, kGather);
    const auto kept = buffer_of(runtime, table);
    for (const std::size_t table_bytes : {kBytes, std::size_t{0}}) {
      Ints out(kN);
      check_split(kernel.launch(kLine, index, kept, out).report(),
                  {.in = kBytes, .out = kBytes, .in_each = table_bytes});
      CHECK(same(out, expected));
    }
  });
}

TEST_CASE("a scatter merges what each device changed, at every width") {
  const std::string type = GENERATE("uchar", "short", "int", "long", "int4");
  const std::size_t size = type == "uchar"   ? 1
                           : type == "short" ? 2
                           : type == "int"   ? 4
                           : type == "long"  ? 8
                                             : 16;
  // A third of the elements keep their old values.
  splits("kernel void k(global int* index, global " + type + R"(* out) {
      int i = get_global_id(0);
      if (i % 3) out[index[i]] = i * 77;
    })",
         kLine, {.in = kBytes, .in_each = size * kN, .out_each = size * kN}, permutation(kN),
         random_bits<std::byte>(size * kN));
}

TEST_CASE("one incidental scatter leaves the other buffers partitioned") {
  splits(R"(
    kernel void k(global uint* in, global uint* out, global char* seen) {
      int i = get_global_id(0);
      out[i] = 3 * in[i];
      if (in[i] % 100 == 0) seen[in[i] % 997] = 1;
    })",
         kLine, {.in = kBytes, .out = kBytes, .in_each = 997, .out_each = 997}, random_ints(kN),
         random_ints(kN), random_bits<char>(997));
}

TEST_CASE("a flag that one work-item sets is not erased by the other devices' copies") {
  const int setter = GENERATE(0, kN - 1, -1);
  splits(R"(
    kernel void k(global int* changed, global char* mask, int setter) {
      if (get_global_id(0) == setter) *changed = mask[1] = 1;
    })",
         kLine, {.in_each = 8, .out_each = 8}, Ints{0}, std::vector<char>{5, 0, 7, 8}, setter);
}

TEST_CASE("different values stored to one flag give one of them, never a mix of bytes") {
  on_every_rig([&](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, R"(
      kernel void k(global uint* narrow, global ulong* wide) {
        int i = get_global_id(0);
        if (i == 0) { *narrow = 0x11u; *wide = 0x11ul; }
        if (i == get_global_size(0) - 1) { *narrow = 0x22000000u; *wide = 0x2200000000ul; }
      })");
    std::vector<unsigned> narrow{0};
    std::vector<std::uint64_t> wide{0};
    check_split(kernel.launch(kLine, narrow, wide).report(), {.in_each = 12, .out_each = 12});
    CHECK((narrow[0] == 0x11 || narrow[0] == 0x22000000));
    CHECK((wide[0] == 0x11 || wide[0] == 0x2200000000));
  });
}

TEST_CASE("a merge compares bits, so a stored minus zero and an untouched NaN both survive") {
  std::vector<float> values(kN, 0.0f);
  for (int i = 0; i < kN; i += 5) values[i] = std::numeric_limits<float>::quiet_NaN();
  splits(R"(
    kernel void k(global int* index, global float* out) {
      int i = get_global_id(0);
      if (i % 2) out[index[i]] = -0.0f;
    })",
         kLine, {.in = kBytes, .in_each = kBytes, .out_each = kBytes}, permutation(kN), values);
}

}  // namespace idioms
