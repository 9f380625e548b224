#include "kernels/validation.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "kernels/accesses.hpp"

namespace yoke::kernels {
namespace {

void require(bool condition, const char* what) {
  if (!condition) throw std::runtime_error(std::string("kernel summary has an invalid ") + what);
}

void validate_node(const Node& node, const KernelSummary& kernel) {
  require(node.op <= Op::list && node.bits >= 1 && node.bits <= 64, "node");
  if (node.op == Op::argument || node.op == Op::image_shape) {
    require(node.index < kernel.parameters.size() && node.value >= 0, "argument");
  } else if (node.op >= Op::global_id && node.op <= Op::global_offset) {
    require(node.index < 3, "dimension");
  }
}

void validate_nodes(const KernelSummary& kernel) {
  const std::vector<Node>& nodes = kernel.accesses->nodes;
  require(!nodes.empty() && nodes.size() <= kMaxNodes && nodes.front() == Node{}, "graph");
  std::vector<unsigned> depths(nodes.size());
  for (NodeId id = 1; id < nodes.size(); ++id) {
    validate_node(nodes[id], kernel);
    for (const NodeId operand : nodes[id].operands) {
      require(operand < id, "operand");
      depths[id] = std::max(depths[id], depths[operand] + 1);
    }
    require(depths[id] <= kMaxNodeDepth, "depth");
  }
}

void validate_scope(const Scope& scope, const KernelSummary& kernel, unsigned depth) {
  const std::size_t nodes = kernel.accesses->nodes.size();
  require(depth <= kMaxScopeDepth && scope.condition < nodes, "scope");
  for (const Access& access : scope.accesses) {
    require(access.kind <= Access::Kind::exchange &&
                static_cast<unsigned>(access.combine) <=
                    static_cast<unsigned>(scheduler::Combine::bit_xor) &&
                access.parameter < kernel.parameters.size() && access.address < nodes &&
                access.bytes > 0 && access.width <= 8 && std::popcount(access.width) <= 1,
            "access");
  }
  for (const Scope& inner : scope.scopes) validate_scope(inner, kernel, depth + 1);
}

}  // namespace

void validate(const KernelSummary& kernel) {
  for (const Parameter& parameter : kernel.parameters) {
    require(parameter.kind <= ParameterKind::other && parameter.number <= NumberKind::other &&
                std::has_single_bit(parameter.alignment) && parameter.image_dimensions <= 3,
            "parameter");
  }
  if (kernel.required_local) {
    require(std::ranges::count(*kernel.required_local, 0) == 0, "work-group size");
  }
  if (!kernel.accesses) return;
  validate_nodes(kernel);
  validate_scope(kernel.accesses->body, kernel, 0);
}

}  // namespace yoke::kernels
