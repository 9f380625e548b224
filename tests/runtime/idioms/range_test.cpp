// Awkward ranges and shares.
#include "tests/runtime/idioms/trial.hpp"

namespace idioms {

TEST_CASE("a local size that does not divide the range is refused with both numbers") {
  on_every_rig([](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, kInvert);
    const Ints in(1000, 1);
    Ints out(1000);
    const auto launch = [&](int local) {
      kernel.launch(NDRange({1000}).local({local}), in, out).wait();
    };
    CHECK_THROWS_AS(launch(128), yoke::ArgumentError);
    CHECK_THROWS_WITH(launch(128), mentions("1000") && mentions("128"));
    CHECK(same(out, Ints(1000)));
    launch(125);
    CHECK(same(out, Ints(1000, ~1)));
  });
}

TEST_CASE("with no local size any count splits, primes too") {
  const std::size_t n = GENERATE(1000, 10007);
  splits(kInvert, {n}, {.in = 4 * n, .out = 4 * n}, random_ints(n), random_ints(n));
}

TEST_CASE("with no local size, all pieces still agree on one") {
  on_every_rig([](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, R"(
      kernel void k(global int* sizes, global int* ids) {
        sizes[get_global_id(0)] = get_local_size(0) * get_num_groups(0) + get_local_size(0);
        ids[get_global_id(0)] = get_group_id(0) * get_local_size(0) + get_local_id(0);
      })");
    constexpr int kCount = 6000;
    Ints sizes(kCount), ids(kCount);
    check_split(kernel.launch({kCount}, sizes, ids).report(), {.out = 8 * kCount});
    CHECK(same(sizes, Ints(kCount, sizes[0])));
    CHECK(kCount % (sizes[0] - kCount) == 0);
    CHECK(same(ids, counting(kCount)));
  });
}

TEST_CASE("a device with an empty share gets no work and no bytes") {
  const auto [devices, policy, idle] = GENERATE(table<int, const char*, int>(
      {{3, "shares:0,1,2", 0}, {3, "shares:2,0,1", 1}, {4, "shares:1,3,2,0", 3}}));
  const Ints in = random_ints(kN);
  Ints out(kN);
  const yoke::Report report =
      kernel_of(staged(devices), kInvert).with_policy(policy).launch(kLine, in, out).report();
  check_split(report, {.in = kBytes, .out = kBytes});
  CHECK(same(out, inverted(in)));
  CHECK(report.devices[idle].groups == 0);
  CHECK(report.devices[idle].bytes_in + report.devices[idle].bytes_out == 0);
}

TEST_CASE("fewer groups than devices, down to none, give the same result") {
  const char* policy = GENERATE("even", "guided", "chunks:9", "adaptive");
  const std::size_t groups = GENERATE(0, 1, 3);
  const Ints in = random_ints(256);
  Ints out(256), expected(256);
  std::copy_n(inverted(in).begin(), 64 * groups, expected.begin());
  const yoke::Report report = kernel_of(staged(4), kInvert)
                                  .with_policy(policy)
                                  .launch(NDRange({64 * groups}).local({64}), in, out)
                                  .report();
  CHECK(same(out, expected));
  std::size_t ran = 0;
  for (const yoke::DeviceReport& device : report.devices) ran += device.groups;
  CHECK(ran == groups);
}

TEST_CASE("a launch too small to gain from a split stays on one device") {
  const yoke::Kernel kernel = kernel_of(staged(4), kInvert).with_policy("adaptive");
  const Ints in = random_ints(128);
  Ints out(128);
  int split = 0;
  for (int launch = 0; launch < 50; ++launch)
    split += kernel.launch(NDRange({128}).local({16}), in, out).report().split();
  CHECK(same(out, inverted(in)));
  // It may try the other devices now and then.
  CHECK(split <= 5);
}

}  // namespace idioms
