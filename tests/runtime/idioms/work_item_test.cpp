// Every work-item function answers as it does in the unsplit launch.
#include "tests/runtime/idioms/trial.hpp"

namespace idioms {

TEST_CASE("each work-item function sees the whole range, in 1 to 3 dimensions") {
  const char* source = R"(
    #define GROUP(d) get_group_id(d)
    size_t linear(uint d) { return get_global_id(d) - get_global_offset(d); }
    size_t inner(uint d) { return get_num_groups(d); }
    size_t outer(uint d) { return inner(d); }
    kernel void k(global uint* out) {
      global uint* own =
          out + 22 * ((linear(2) * get_global_size(1) + linear(1)) * get_global_size(0) + linear(0));
      for (uint d = 0; d < 3; ++d) {
        own[7 * d + 0] = get_global_id(d);
        own[7 * d + 1] = get_global_size(d);
        own[7 * d + 2] = get_global_offset(d);
        own[7 * d + 3] = GROUP(d);
        own[7 * d + 4] = outer(d);
        own[7 * d + 5] = get_local_id(d);
        own[7 * d + 6] = get_local_size(d);
      }
      own[21] = get_work_dim();
    })";
  const Ints out = random_ints(22 * 1536);
  const auto range = GENERATE(NDRange({1536}).local({16}).offset({77}),
                              NDRange({32, 48}).local({8, 2}).offset({5, 9}),
                              NDRange({8, 8, 24}).local({4, 2, 2}).offset({1, 2, 3}));
  splits(source, range, {.in = bytes(out), .out = bytes(out)}, out);
}

// PoCL 3.1 gives sizes of 0 here, so the specification is the oracle.
TEST_CASE("beyond the third dimension, ids are 0 and sizes 1") {
  on_every_rig([](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, R"(
      kernel void k(global int* ids, global int* sizes, uint d) {
        ids[get_global_id(0)] = get_global_id(d) + get_group_id(d) + get_global_offset(d);
        sizes[get_global_id(0)] = get_global_size(d) * get_num_groups(d);
      })");
    Ints ids = random_ints(256), sizes(256);
    check_split(kernel.launch(NDRange({256}).local({16}), ids, sizes, 3).report(), {.out = 2048});
    CHECK(same(ids, Ints(256, 0)));
    CHECK(same(sizes, Ints(256, 1)));
  });
}

TEST_CASE("a row pitch that comes from the global size is the whole launch's") {
  splits(R"(
    int pitch() { return get_num_groups(0) * get_local_size(0); }
    kernel void k(global int* in, global int* out) {
      int i = get_global_id(1) * pitch() + get_global_id(0);
      out[i] = in[i] ^ get_global_size(1);
    })",
         kSquare, {.in = kBytes, .out = kBytes}, random_ints(kN), random_ints(kN));
}

TEST_CASE("partial results land at their group's id") {
  splits(R"(
    kernel void k(global uint* in, global uint* partial, local uint* sums) {
      uint id = get_local_id(0);
      sums[id] = in[get_global_id(0)];
      for (uint active = get_local_size(0) / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active) sums[id] += sums[id + active];
      }
      if (id == 0) partial[get_group_id(0)] = sums[0];
    })",
         kLine, {.in = kBytes + kBytes / 64, .out = kBytes / 64}, random_ints(kN),
         random_ints(kN / 64), yoke::Local<unsigned>(64));
}

TEST_CASE("ids are exact at offsets 0, 10, 2^22 and 0 in turn, and across 2^31") {
  const char* source = R"(
    kernel void k(global ulong* out, ulong first) {
      out[2 * (get_global_id(0) - first)] = get_global_id(0);
      out[2 * (get_global_id(0) - first) + 1] = get_global_offset(0) >> 16;
    })";
  const std::uint64_t first = GENERATE(0ULL, 10ULL, 1ULL << 22, 0ULL, (1ULL << 31) - 100,
                                       (1ULL << 32) - 100, (1ULL << 33) + 64);
  // The expectation is computed here, as PoCL and NVIDIA each get some of these wrong.
  std::vector<std::uint64_t> expected;
  for (std::uint64_t i = 0; i < 512; ++i) expected.insert(expected.end(), {first + i, first >> 16});
  on_every_rig([&](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, source);
    std::vector<std::uint64_t> out(expected.size());
    const auto range = NDRange({512}).local({64}).offset({first});
    check_split(kernel.launch(range, out, first).report(), {.in = 0, .out = bytes(out)});
    CHECK(same(out, expected));
    // One device alone gets them right too.
    std::ranges::fill(out, 0);
    kernel.on(std::to_string(runtime.devices().back().index)).launch(range, out, first).wait();
    CHECK(same(out, expected));
  });
}

}  // namespace idioms
