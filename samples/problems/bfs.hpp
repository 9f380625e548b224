// Breadth-first search, one launch per level, with scattered writes and a shared flag.
#pragma once

#include <queue>

#include "samples/problems/sparse.hpp"

namespace samples::bfs {

inline constexpr const char* kSource = R"(
kernel void expand(global const int* starts, global const int* targets, global int* depth,
                   global int* deepest, int vertices, int level) {
  int vertex = get_global_id(0);
  if (vertex >= vertices || depth[vertex] != level) return;
  for (int edge = starts[vertex]; edge < starts[vertex + 1]; ++edge) {
    int target = targets[edge];
    if (depth[target] < 0) {
      depth[target] = level + 1;
      *deepest = level + 1;
    }
  }
})";

/// The search starts from the last vertex, where the edges are densest.
inline int first_depth_at(std::size_t vertex, std::size_t vertices) {
  return vertex + 1 == vertices ? 0 : -1;
}

inline std::vector<int> depths(const SparsePattern& graph) {
  auto depth = tabulate(graph.rows, [&](std::size_t i) { return first_depth_at(i, graph.rows); });
  for (std::queue<std::size_t> queue({graph.rows - 1}); !queue.empty(); queue.pop()) {
    const std::size_t vertex = queue.front();
    for (int edge = graph.starts[vertex]; edge < graph.starts[vertex + 1]; ++edge) {
      const int target = graph.column_at(edge);
      if (depth[target] >= 0) continue;
      depth[target] = depth[vertex] + 1;
      queue.push(target);
    }
  }
  return depth;
}

}  // namespace samples::bfs
