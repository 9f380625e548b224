// The local CPU beside two servers. PoCL connects once, so each case needs a process of its own.
#include <csignal>
#include <thread>

#include "tests/runtime/core/work.hpp"
#include "tests/runtime/remote/server.hpp"
#include "tests/runtime/support/data.hpp"
#include "tests/support/catch.hpp"

namespace work {
namespace {

struct Cluster {
  static yoke::Options join(const std::array<Server, 2>& servers, const std::string& policy) {
    setenv("POCL_DEVICES", "cpu remote remote", 1);
    setenv("POCL_REMOTE0_PARAMETERS", servers[0].parameters().c_str(), 1);
    setenv("POCL_REMOTE1_PARAMETERS", servers[1].parameters().c_str(), 1);
    return {.policy = policy, .remote_timeout = 2};
  }

  /// Checks a launch over all the devices that are left, and returns how many took part.
  std::size_t working() {
    const Words in = words(9);
    Words out(kCount);
    const yoke::Report report = kernels.blend.launch(line(), in, out).report();
    CHECK((out == blended(in)));
    return std::ranges::count_if(report.devices, &yoke::DeviceReport::groups);
  }

  std::array<Server, 2> servers;
  yoke::Runtime runtime{join(servers, "even")};
  Kernels kernels{runtime.build(kSource)};
};

/// The second server's piece never ends by itself, so the signal is sure to come in mid-launch.
void check_survives_in_mid_launch(Cluster& cluster, int signal, const std::string& cause) {
  const yoke::Kernel kernel = cluster.runtime
                                  .build(R"(
    kernel void scale(global const uint* in, global uint* out) {
      for (volatile int stuck = STUCK; stuck;) {}
      out[get_global_id(0)] = 2 * in[get_global_id(0)] + 1;
    })",
                                         "", {{"2", "", "-DSTUCK=1"}, {"all", "", "-DSTUCK=0"}})
                                  .kernel("scale");
  const Words in = words(1);
  Words out(kCount);
  const auto done = kernel.launch(line(), in, out);
  // A kernel may take longer than the timeout, as long as its server answers.
  std::this_thread::sleep_for(std::chrono::seconds(3));
  CHECK_FALSE(done.done());
  cluster.servers[1].signal(signal);

  const yoke::Report report = done.report();
  CHECK((out == scaled(in, 2)));
  CHECK(report.devices[2].groups == 0);
  CHECK_THAT(report.devices[2].note, mentions(cause));
}

}  // namespace

TEST_CASE("share") {
  Cluster cluster;
  const std::vector<yoke::DeviceInfo> devices = cluster.runtime.devices();
  REQUIRE(devices.size() == 3);
  CHECK(devices[0].in_place);
  for (const int remote : {1, 2}) {
    CHECK_FALSE(devices[remote].in_place);
    CHECK(devices[remote].name == devices[0].name + " (remote)");
  }

  for (const char* policy : {"even", "chunks:7", "guided", "adaptive"}) {
    INFO(policy);
    Words expected = words(1), bins(kBins);
    auto now = buffer_of(cluster.runtime, expected),
         next = cluster.runtime.buffer<unsigned>(kCount);
    for (int step = 0; step < 4; ++step) {
      cluster.kernels.blend.with_policy(policy).launch(line(), now, next);
      std::swap(now, next);
      expected = blended(expected);
    }
    cluster.kernels.count.with_policy(policy).launch(line(), now, bins).wait();
    CHECK((contents(now) == expected));
    CHECK(bins == counted(expected));
  }

  // A native body is for this machine's cores alone.
  Words x(3 * 1024, 1), expected(x.size(), 36);
  std::fill_n(expected.begin(), 1024, 1);
  cluster.kernels.stir.with_native([](const yoke::Piece&, std::span<unsigned>, unsigned) {})
      .launch(line(x.size()), x, 5)
      .wait();
  CHECK((x == expected));
}

TEST_CASE("killed") {
  Cluster cluster;
  check_survives_in_mid_launch(cluster, SIGKILL, "its server failed");
  // pocld ends its session when a fellow server dies, so the other one may be lost too.
  CHECK(cluster.working() >= 1);
}

TEST_CASE("stalled") {
  Cluster cluster;
  check_survives_in_mid_launch(cluster, SIGSTOP, "YOKE_REMOTE_TIMEOUT");
  CHECK(cluster.working() == 2);
}

TEST_CASE("stalled_while_idle") {
  Cluster cluster;
  const auto zeros = cluster.runtime.buffer<unsigned>(kCount),
             x = cluster.runtime.buffer<unsigned>(kCount);
  cluster.kernels.scale.launch(line(), zeros, x, 2).wait();
  cluster.servers[1].signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(200));

  CHECK(cluster.working() == 2);
  CHECK_THROWS_WITH(x.read(), mentions("only copy") && mentions("(remote)"));
  CHECK((contents(x.slice(0, kCount / 2)) == Words(kCount / 2, 1)));
}

TEST_CASE("stalled_at_the_end") {
  Cluster cluster;
  CHECK(cluster.working() == 3);
  cluster.servers[0].signal(SIGSTOP);
}

TEST_CASE("back_too_late") {
  Cluster cluster;
  const Words in = words(1);
  Words out(kCount);
  cluster.kernels.scale.launch(line(), in, out, 2).wait();
  // The same again needs nothing new of the server, so its commands are all sent.
  cluster.servers[1].signal(SIGSTOP);
  cluster.kernels.scale.launch(line(), in, out, 3).wait();
  CHECK((out == scaled(in, 3)));

  std::ranges::fill(out, 0);
  cluster.servers[1].signal(SIGCONT);
  std::this_thread::sleep_for(std::chrono::seconds(1));
  CHECK((out == Words(kCount)));
}

}  // namespace work
