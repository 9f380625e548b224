#pragma once

#include <memory>
#include <vector>

#include "scheduler/region.hpp"

namespace yoke::core {

class Node;

/// The work that later work on the same bytes has to wait for. Finished entries go in passing.
struct AccessList {
  struct Entry {
    std::shared_ptr<Node> node;
    scheduler::Bytes begin;
    scheduler::Bytes end;
  };

  std::vector<Entry> readers;
  std::vector<Entry> writers;
  /// Stands for all the writers of its range, until there is a new one.
  Entry join{};
};

/// Reading or writing a range of an allocation, or of the address space.
struct Access {
  AccessList* list;
  scheduler::Bytes begin;
  scheduler::Bytes end;
  bool writes;
};

}  // namespace yoke::core
