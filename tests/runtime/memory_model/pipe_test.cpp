#include "tests/runtime/memory_model/support.hpp"

namespace memory_model {
namespace {

/// Styles: 0 is plain, 1 reserves 4 packets for each work-item, 2 and 3 a packet for each of a
/// group. Style 3 is the textbook's: one work-item reserves, and all of them commit.
constexpr const char* kPipeKernels = R"(
  #define TRANSFER(name, end, verb, space) \
  kernel void name(int style, end pipe int p, space int* data, global int* moved) { \
    local reserve_id_t shared; \
    size_t i = get_global_id(0), place = get_local_id(0); \
    if (style == 0) { \
      moved[i] = verb##_pipe(p, data + i) == 0; \
    } else if (style == 1) { \
      if (i % 4 != 0) return; \
      reserve_id_t id = reserve_##verb##_pipe(p, 4); \
      if (!is_valid_reserve_id(id)) return; \
      for (int k = 3; k >= 0; --k) moved[i + k] = verb##_pipe(p, id, k, data + i + k) == 0; \
      commit_##verb##_pipe(p, id); \
    } else if (style == 2) { \
      reserve_id_t id = work_group_reserve_##verb##_pipe(p, get_local_size(0)); \
      if (is_valid_reserve_id(id)) { \
        moved[i] = verb##_pipe(p, id, place, data + i) == 0; \
        work_group_commit_##verb##_pipe(p, id); \
      } \
    } else { \
      if (place == 0) shared = reserve_##verb##_pipe(p, get_local_size(0)); \
      barrier(CLK_LOCAL_MEM_FENCE); \
      if (is_valid_reserve_id(shared)) { \
        moved[i] = verb##_pipe(p, shared, place, data + i) == 0; \
        commit_##verb##_pipe(p, shared); \
      } \
    } \
  }
  TRANSFER(produce, write_only, write, global const)
  TRANSFER(consume, read_only, read, global))";

/// The two ends of a pipe, on different devices.
class Ends {
 public:
  Ends(yoke::Runtime& runtime, std::size_t producer, int style, std::size_t capacity)
      : pipe(runtime.pipe<int>(capacity)),
        program_(runtime.build(kPipeKernels, "-cl-std=CL2.0")),
        produce_(program_.kernel("produce").on(device(runtime, producer))),
        consume_(program_.kernel("consume").on(device(runtime, 1 - producer))),
        producer_(producer),
        style_(style) {}

  /// Each returns the packets that got through, in the order of the work-items.
  Ints send(Ints packets) const { return transfer(produce_, producer_, packets); }
  Ints receive(std::size_t count) const {
    Ints packets(count);
    return transfer(consume_, 1 - producer_, packets);
  }

  const yoke::Pipe<int> pipe;

 private:
  Ints transfer(const yoke::Kernel& kernel, std::size_t place, Ints& packets) const {
    Ints moved(packets.size()), result;
    const auto done = kernel.launch(line(packets.size()), style_, pipe, packets, moved);
    CHECK(done.report().devices[place].groups == packets.size() / 64);
    for (std::size_t i = 0; i < packets.size(); ++i) {
      if (moved[i] != 0) result.push_back(packets[i]);
    }
    return result;
  }

  yoke::Program program_;
  yoke::Kernel produce_, consume_;
  std::size_t producer_;
  int style_;
};

/// The reservations among `packets`, whose order is up to the device.
std::vector<Ints> reservations(const Ints& packets, int style) {
  const std::ptrdiff_t length = style == 0 ? 1 : style == 1 ? 4 : 64;
  std::vector<Ints> runs;
  for (auto at = packets.begin(); packets.end() - at >= length; at += length)
    runs.emplace_back(at, at + length);
  std::ranges::sort(runs);
  return runs;
}

}  // namespace

TEST_CASE("packets cross between devices once each, and a reservation keeps its order") {
  const int style = GENERATE(0, 1, 2, 3);
  INFO("style " << style);
  on_every_rig([&](yoke::Runtime& runtime) {
    // Not a power of two, and the rounds wrap around the ring.
    const Ends ends(runtime, style % 2, style, 960);
    for (unsigned round = 0; round < 3; ++round) {
      const Ints packets = random_values<int>(768, round, -1'000'000, 1'000'000);
      CHECK(same(ends.send(packets), packets));
      CHECK(ends.pipe.size() == 768);
      CHECK(same(reservations(ends.receive(768), style), reservations(packets, style)));
    }
  });
}

TEST_CASE("a full pipe and an empty one refuse, and lose nothing") {
  const int style = GENERATE(0, 1, 2, 3);
  INFO("style " << style);
  on_every_rig([&](yoke::Runtime& runtime) {
    const Ends ends(runtime, 1 - style % 2, style, 330);
    const std::size_t fitting = style == 0 ? 330 : style == 1 ? 328 : 320;
    CHECK(ends.receive(128).empty());
    const Ints sent = ends.send(random_values<int>(2048, 5, -1'000'000, 1'000'000));
    CHECK(sent.size() == fitting);
    CHECK(ends.pipe.size() == fitting);
    CHECK(same(reservations(ends.receive(2048), style), reservations(sent, style)));
    CHECK(ends.pipe.size() == 0);
  });
}

TEST_CASE("structs pass through a pipe in order, and kernels can count them") {
  struct Packet {
    float value;
    char tag[8];
  };
  constexpr const char* kSource = R"(
    typedef struct { float value; char tag[8]; } Packet;
    kernel void relay(read_only pipe Packet from, write_only pipe Packet to, int n, global int* seen) {
      seen[0] = get_pipe_num_packets(from);
      seen[1] = get_pipe_max_packets(to);
      Packet packet;
      for (int i = 2; read_pipe(from, &packet) == 0; ++i) seen[i] = packet.value + packet.tag[7];
      for (int i = 0; i < n; ++i) {
        packet.value = 100 * i;
        packet.tag[7] = i;
        write_pipe(to, &packet);
      }
    })";
  on_every_rig([&](yoke::Runtime& runtime) {
    const yoke::Kernel relay = runtime.build(kSource, "-cl-std=CL2.0").kernel("relay");
    const auto a = runtime.pipe<Packet>(5), b = runtime.pipe<Packet>(7);
    const Buffer<int> seen = runtime.buffer<int>(6);
    relay.on(device(runtime, 0)).launch({1}, a, b, 4, seen);
    relay.on(device(runtime, 1)).launch({1}, b, a, 2, seen);
    CHECK(contents(seen) == Ints{4, 5, 0, 101, 202, 303});
    CHECK((a.size() == 2 && b.size() == 0));
  });
}

TEST_CASE("a kernel with a pipe runs whole, and says so") {
  Ints packets(256), moved(256);
  const auto done = staged()
                        .build(kPipeKernels, "-cl-std=CL2.0")
                        .kernel("produce")
                        .launch(line(256), 0, staged().pipe<int>(256), packets, moved);
  CHECK_THAT(done.report().reason, mentions("runs whole") && mentions("pipe"));
}

TEST_CASE("a wrong packet type or capacity is refused, and the packets stay") {
  const Ends ends(staged(), 0, 0, 64);
  const Ints packets = ends.send(random_values<int>(64, 6));
  const Buffer<int> data = staged().buffer<int>(64);
  const yoke::Kernel consume = staged().build(kPipeKernels, "-cl-std=CL2.0").kernel("consume");
  const auto with = [&](const auto& pipe) {
    return refusal([&] { consume.launch(line(64), 0, pipe, data, data); });
  };
  CHECK_THAT(with(staged().pipe<float>(64)), mentions("float"));
  CHECK_THAT(with(staged().pipe<std::array<int, 2>>(64)),
             mentions("packets of 4 bytes, but got 8"));
  CHECK_THAT(with(data), mentions("got a Buffer"));
  CHECK_THAT(with(yoke::Pipe<int>()), mentions("never allocated"));
  CHECK_THAT(refusal([&] { invert(staged()).launch(line(64), data, ends.pipe); }),
             mentions("got a Pipe"));
  CHECK_THAT(refusal([] { staged().pipe<int>(0); }), mentions("not 0"));
  CHECK_THAT(refusal([] { staged().pipe<int>(1L << 31); }), mentions("1073741824"));
  CHECK(same(reservations(ends.receive(64), 0), reservations(packets, 0)));
}

}  // namespace memory_model
