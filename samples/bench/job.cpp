#include "samples/bench/job.hpp"

#include <cstring>

namespace samples::bench {

Array Array::cut(std::function<Part(Part)> elements) const {
  Array array = *this;
  array.elements_of = std::move(elements);
  return array;
}

Array Array::each(std::size_t elements) const {
  return cut([elements, count = count](Part units) {
    return Part{units.begin * elements, std::min(units.end * elements, count)};
  });
}

void poison(Bytes bytes) {
  in_parallel(bytes.size(), 1 << 20, [&](std::size_t begin, std::size_t end) {
    std::memset(bytes.data() + begin, 0xff, end - begin);
  });
}

std::size_t Job::bytes() const {
  std::size_t total = 0;
  for (const Array& array : arrays) total += array.bytes();
  return total;
}

}  // namespace samples::bench
