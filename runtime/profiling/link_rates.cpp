#include "runtime/profiling/link_rates.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/support/errors.hpp"

namespace yoke::core {
namespace {

template <class Action>
Seconds least_time(int tries, Action action) {
  Seconds least = 1e3;
  for (int i = 0; i < tries; ++i) {
    const Seconds start = now();
    action();
    least = std::min(least, now() - start);
  }
  return std::max(least, 1e-7);
}

void measure_commands(const Device& device, LinkRates& rates) {
  constexpr int kBatch = 8;
  const auto round_trip = [&](int commands) {
    return least_time(6, [&] {
      for (int i = 0; i < commands; ++i)
        Link::clear(device.upload(), {device.placeholder()}, {0, 4});
      cl::finish(device.upload());
    });
  };
  rates.latency = round_trip(1);
  rates.command = std::clamp((round_trip(1 + kBatch) - rates.latency) / kBatch, 2e-6,
                             std::max(rates.latency, 2e-6));
  // To run a kernel, a CPU driver must also wake all its threads, which a fill does not show.
  if (!device.hardware().host_cores) return;
  rates.latency = std::max(rates.latency, 30e-6);
  rates.command = std::max(rates.command, 6e-6 * device.units(false));
}

void measure_copies(const Device& device, Link& link, Threads& threads, LinkRates& rates) {
  constexpr Bytes kBytes = 4 << 20;
  const HostMemory host(2 * kBytes);
  const Region all(0, kBytes);
  PageLock lock(host.data(), kBytes);
  lock.add(device);
  const cl::Memory memory = device.allocate(kBytes);
  const HostSide side{host.data(), 0, !device.hardware().remote};
  const auto per_byte = [&](auto copy) {
    const Seconds time = least_time(3, copy);
    return std::max(time - rates.latency, time / 2) / kBytes;
  };
  rates.up = per_byte([&] { link.upload_now({memory.get()}, side, all); });
  rates.down = per_byte([&] { link.download_now(side, {memory.get()}, all); });
  rates.copy = per_byte([&] { copy_region(threads, host.data() + kBytes, host.data(), all); });
}

}  // namespace

Seconds LinkRates::transfer(Bytes bytes, Seconds rate, bool locked) const {
  const auto size = static_cast<double>(bytes);
  if (locked) return size * rate;
  // The first of it is copied by one thread. The rest overlaps, but shares the memory's bandwidth.
  constexpr Seconds kSerialCopy = 1e-10;
  return std::min(size, 512e3) * kSerialCopy + size * (rate + copy);
}

LinkRates link_rates(const Device& device, Link& link, Threads& threads, const DiskCache& cache) {
  const std::string key = DiskCache::key(
      {"link 2", device.hardware().identity, std::to_string(device.hardware().info.index),
       device.in_place() ? "in place" : "staged", std::to_string(device.units(false))});
  std::array<Seconds, sizeof(LinkRates) / sizeof(Seconds)> numbers{};
  if (const auto saved = cache.get(key); saved && saved->size() == sizeof numbers) {
    std::memcpy(numbers.data(), saved->data(), sizeof numbers);
    if (std::ranges::all_of(numbers, [](Seconds s) { return s > 0 && s <= 1e3; })) {
      return std::bit_cast<LinkRates>(numbers);
    }
  }
  LinkRates rates;
  // A device that fails here gets its chance, and its error, in a launch.
  const std::exception_ptr error = attempt([&] {
    measure_commands(device, rates);
    if (!device.in_place()) measure_copies(device, link, threads, rates);
  });
  if (!error) cache.put(key, {reinterpret_cast<const char*>(&rates), sizeof rates});
  return rates;
}

}  // namespace yoke::core
