// A producer on one device and a consumer on another, joined by an OpenCL 2.0 pipe.
#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/data.hpp"
#include "samples/support/sample.hpp"
#include "samples/support/stopwatch.hpp"

using namespace samples;

// Each packet is the number of the work-item that sent it.
static constexpr const char* kSource = R"(
kernel void produce_plain(write_only pipe uint out, uint n) {
  uint packet = get_global_id(0);
  if (packet < n) write_pipe(out, &packet);
}
kernel void consume_plain(read_only pipe uint in, global uint* received, uint n) {
  uint i = get_global_id(0);
  if (i < n) read_pipe(in, &received[i]);
}

kernel void produce_reserved(write_only pipe uint out, uint n) {
  uint packet = get_global_id(0);
  if (packet >= n) return;
  reserve_id_t id = reserve_write_pipe(out, 1);
  if (!is_valid_reserve_id(id)) return;
  write_pipe(out, id, 0, &packet);
  commit_write_pipe(out, id);
}
kernel void consume_reserved(read_only pipe uint in, global uint* received, uint n) {
  uint i = get_global_id(0);
  if (i >= n) return;
  reserve_id_t id = reserve_read_pipe(in, 1);
  if (!is_valid_reserve_id(id)) return;
  read_pipe(in, id, 0, &received[i]);
  commit_read_pipe(in, id);
}

uint packets_of_group(uint n) {
  return min((uint)get_local_size(0), n - (uint)(get_group_id(0) * get_local_size(0)));
}
kernel void produce_work_group(write_only pipe uint out, uint n) {
  uint packet = get_global_id(0);
  reserve_id_t id = work_group_reserve_write_pipe(out, packets_of_group(n));
  if (is_valid_reserve_id(id)) {
    if (packet < n) write_pipe(out, id, get_local_id(0), &packet);
    work_group_commit_write_pipe(out, id);
  }
}
kernel void consume_work_group(read_only pipe uint in, global uint* received, uint n) {
  uint i = get_global_id(0);
  reserve_id_t id = work_group_reserve_read_pipe(in, packets_of_group(n));
  if (is_valid_reserve_id(id)) {
    if (i < n) read_pipe(in, id, get_local_id(0), &received[i]);
    work_group_commit_read_pipe(in, id);
  }
})";

static bool each_arrived_once(const std::vector<std::uint32_t>& received) {
  std::vector<bool> seen(received.size());
  for (const std::uint32_t packet : received) {
    if (packet >= seen.size() || seen[packet]) return false;
    seen[packet] = true;
  }
  return true;
}

static bool sample(const Settings& settings) {
  const std::size_t n = settings.size;

  yoke::Runtime runtime;
  const yoke::Program program = runtime.build(kSource, "-cl-std=CL2.0");
  const yoke::Pipe<std::uint32_t> pipe = runtime.pipe<std::uint32_t>(n);
  const std::vector<yoke::DeviceInfo> devices = runtime.devices();

  bool right = true;
  for (std::size_t d = 0; d < devices.size(); ++d) {
    const yoke::DeviceInfo &from = devices[d], &to = devices[(d + 1) % devices.size()];
    std::cout << n << " packets from " << from.name << " to " << to.name << ":\n";
    for (const std::string style : {"work_group", "reserved", "plain"}) {
      const auto produce = program.kernel("produce_" + style).on(std::to_string(from.index));
      const auto consume = program.kernel("consume_" + style).on(std::to_string(to.index));
      const auto send = [&](std::size_t count) {
        const yoke::NDRange range = yoke::NDRange({round_up(count, 256)}).local({256});
        std::vector<std::uint32_t> received(count, ~0U);
        const double seconds = seconds_of([&] {
          produce.launch(range, pipe, count);
          consume.launch(range, pipe, received, count).wait();
        });
        right &= each_arrived_once(received) && pipe.size() == 0;
        return seconds;
      };
      send(std::min<std::size_t>(n, 1 << 16));  // Lets the drivers compile.
      const double seconds = send(n);
      std::cout << "  " << style << ": " << 1e3 * seconds << " ms" << std::endl;
    }
  }
  return right;
}

int main(int argc, char** argv) {
  return run(argc, argv, "Sends --size packets from each device to the next, in three styles.",
             {.size = 1024}, sample);
}
