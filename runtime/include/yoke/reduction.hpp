#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <type_traits>

namespace yoke {

/// An argument for a `global T*` into which each work-group writes its partial result, at its
/// linear group id. Yoke provides that array, filled with `identity`, and folds it in group order
/// into `result` before the launch completes.
template <class T>
struct Reduction {
  T& result;
  T identity;
  std::function<T(T, T)> operation;
};

template <class T, class Operation>
Reduction<T> reduce(T& result, std::type_identity_t<T> identity, Operation operation) {
  return {result, identity, std::move(operation)};
}

template <class T>
Reduction<T> sum(T& result) {
  return yoke::reduce(result, T{}, std::plus<T>());
}

template <class T>
Reduction<T> minimum(T& result) {
  using Limits = std::numeric_limits<T>;
  return yoke::reduce(result, Limits::has_infinity ? Limits::infinity() : Limits::max(),
                      std::ranges::min);
}

template <class T>
Reduction<T> maximum(T& result) {
  using Limits = std::numeric_limits<T>;
  return yoke::reduce(result, Limits::has_infinity ? -Limits::infinity() : Limits::lowest(),
                      std::ranges::max);
}

}  // namespace yoke
