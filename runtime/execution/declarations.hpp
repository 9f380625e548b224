#pragma once

#include <yoke/detail/argument.hpp>

#include "kernels/launch_model.hpp"

namespace yoke::core {

using ByPiece = std::function<Elements(const Piece&)>;

/// The bytes of an argument that a box of work-items may touch by the user's declaration; empty
/// if the argument has none that narrows anything. `by_piece` is its function, if it has one, and
/// narrows nothing once it is gone.
std::function<scheduler::Region(const scheduler::Box&)> declared_bytes(
    const detail::Argument& argument, const std::shared_ptr<const ByPiece>& by_piece,
    const scheduler::Grid& grid);

inline Piece to_piece(const scheduler::Box& items) {
  return {{items.begin[0], items.begin[1], items.begin[2]},
          {items.end[0], items.end[1], items.end[2]}};
}

}  // namespace yoke::core
