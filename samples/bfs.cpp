// Scattered writes and a shared flag: Yoke merges what each device changed.
#include "samples/problems/bfs.hpp"

#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/sample.hpp"

using namespace samples;

template <class ValueAt>
static yoke::Buffer<int> buffer_of(yoke::Runtime& runtime, std::size_t count, ValueAt value_at) {
  yoke::Buffer<int> buffer = runtime.buffer<int>(count);
  const yoke::View<int> view = buffer.write();
  fill(view.span(), value_at);
  return buffer;
}

static bool sample(const Settings& settings) {
  const SparsePattern graph(settings.size);
  const std::size_t n = graph.rows;

  yoke::Runtime runtime;
  const yoke::Kernel expand = runtime.build(bfs::kSource).kernel("expand");
  // As Buffers, the edges go to each device once and stay there for all levels.
  const auto starts = buffer_of(runtime, n + 1, [&](std::size_t i) { return graph.starts[i]; });
  const auto targets =
      buffer_of(runtime, graph.entries(), [&](std::size_t i) { return graph.column_at(i); });
  const auto depth =
      buffer_of(runtime, n, [&](std::size_t i) { return bfs::first_depth_at(i, n); });
  const auto deepest = runtime.buffer<int>(1);

  yoke::Event last;
  for (int level = 0; deepest.read()[0] == level; ++level) {
    last = expand.launch(SparsePattern::range(n), starts, targets, depth, deepest,
                         static_cast<int>(n), level);
  }
  std::cout << last.report() << '\n';
  std::cout << "The farthest vertex is " << deepest.read()[0] << " edges away.\n";
  return std::ranges::equal(depth.read(), bfs::depths(graph));
}

int main(int argc, char** argv) {
  return run(argc, argv, "Searches a graph of --size vertices breadth first.", {.size = 1 << 20},
             sample);
}
