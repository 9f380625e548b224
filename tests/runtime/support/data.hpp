#pragma once

#include <numeric>
#include <random>
#include <vector>
#include <yoke/yoke.hpp>

/// Whole numbers from `low` to `high`, on which floating-point sums are exact too.
template <class T>
std::vector<T> random_values(std::size_t count, unsigned seed, int low = -1000, int high = 1000) {
  std::mt19937 engine(seed);
  std::uniform_int_distribution<int> numbers(low, high);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(numbers(engine));
  return values;
}

template <class T>
yoke::Buffer<T> buffer_of(yoke::Runtime& runtime, const std::vector<T>& values) {
  yoke::Buffer<T> buffer = runtime.buffer<T>(values.size());
  std::ranges::copy(values, buffer.write().begin());
  return buffer;
}

template <class T>
std::vector<T> contents(const yoke::Buffer<T>& buffer) {
  const auto view = buffer.read();
  return {view.begin(), view.end()};
}

/// A field of DeviceReport, added up over the devices.
inline std::uint64_t total(const yoke::Report& report, std::uint64_t yoke::DeviceReport::*field) {
  std::uint64_t sum = 0;
  for (const yoke::DeviceReport& device : report.devices) sum += device.*field;
  return sum;
}
inline std::uint64_t bytes_in(const yoke::Report& report) {
  return total(report, &yoke::DeviceReport::bytes_in);
}
inline std::uint64_t bytes_out(const yoke::Report& report) {
  return total(report, &yoke::DeviceReport::bytes_out);
}
