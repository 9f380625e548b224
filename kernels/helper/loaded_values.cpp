// The results of loads, where the memory holds no data of the launch's buffers.
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "kernels/helper/values.hpp"

namespace yoke::kernels::helper {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using llvm::Value;

constexpr std::size_t kMaxListedElements = 32;

/// The instructions that may change the memory behind a pointer, or let others do so.
std::vector<const llvm::User*> writers(const Value* pointer) {
  std::vector<const llvm::User*> result;
  for (const llvm::Use& use : pointer->uses()) {
    const llvm::User* user = use.getUser();
    if (isa<llvm::GetElementPtrInst, llvm::BitCastInst, llvm::AddrSpaceCastInst>(user)) {
      llvm::append_range(result, writers(user));
    } else if (!isa<llvm::LoadInst>(user) &&
               !(isa<llvm::MemCpyInst>(user) && use.getOperandNo() == 1) &&
               !llvm::cast<Instruction>(user)->isLifetimeStartOrEnd()) {
      result.push_back(user);
    }
  }
  return result;
}

/// The contents of a constant array, or of a private one that only its initialiser writes.
const llvm::Constant* table_contents(const Value* object) {
  if (isa<llvm::AllocaInst>(object)) {
    const std::vector<const llvm::User*> changes = writers(object);
    const auto* copy = changes.size() == 1 ? dyn_cast<llvm::MemCpyInst>(changes.front()) : nullptr;
    if (copy == nullptr || copy->getDest() != object) return nullptr;
    object = copy->getSource();
  }
  const auto* global = dyn_cast<llvm::GlobalVariable>(object);
  return global != nullptr && global->isConstant() && global->hasDefinitiveInitializer()
             ? global->getInitializer()
             : nullptr;
}

/// Widens [low, high] to hold every number of a table. False unless all are of `type`.
bool bound_table(const llvm::Constant* table, const llvm::Type* type, std::int64_t& low,
                 std::int64_t& high) {
  if (const auto* number = dyn_cast<llvm::ConstantInt>(table)) {
    low = std::min(low, number->getSExtValue());
    high = std::max(high, number->getSExtValue());
    return number->getType() == type;
  }
  if (!table->getType()->isArrayTy() && !table->getType()->isVectorTy()) return false;
  for (unsigned i = 0; const llvm::Constant* element = table->getAggregateElement(i); ++i) {
    if (!bound_table(element, type, low, high)) return false;
  }
  return true;
}

}  // namespace

Values::Known Values::loaded(const llvm::LoadInst& load, unsigned lane) {
  const auto objects = origins(load.getPointerOperand());
  const unsigned bits = lane_bits(load.getType());
  if (objects.size() != 1 || !load.getType()->isIntOrIntVectorTy() || bits < 8 ||
      !llvm::isPowerOf2_32(bits)) {
    return std::nullopt;
  }
  if (const auto* argument = dyn_cast<llvm::Argument>(objects.front())) {
    return struct_field(load, *argument, lane);
  }
  if (const llvm::Constant* table = table_contents(objects.front()))
    return table_entry(load, *table);
  const auto* array = dyn_cast<llvm::AllocaInst>(objects.front());
  return array != nullptr ? listed_element(load, *array, lane) : std::nullopt;
}

/// From a struct that is passed by value.
Values::Known Values::struct_field(const llvm::LoadInst& load, const llvm::Argument& argument,
                                   unsigned lane) {
  const unsigned bits = lane_bits(load.getType());
  const std::int64_t start = graph_.constant_value(node(load.getPointerOperand())).value_or(-1);
  if (!argument.hasByValAttr() || start < 0 || !writers(&argument).empty()) return std::nullopt;
  return graph_.add({.op = Op::argument,
                     .bits = static_cast<std::uint8_t>(bits),
                     .index = argument.getArgNo(),
                     .value = start + lane * bits / 8});
}

/// Some value between the least and the greatest of a table of constants.
Values::Known Values::table_entry(const llvm::LoadInst& load, const llvm::Constant& table) {
  const llvm::Type* type = load.getType()->getScalarType();
  const auto [entry, added] = table_bounds_.try_emplace({&table, type});
  // Padding and a partly initialised copy hold zeros, if anything.
  Bounds bounds{0, 0};
  if (added && bound_table(&table, type, bounds.first, bounds.second)) entry->second = bounds;
  if (!entry->second || load.getAlign().value() * 8 < lane_bits(type)) return std::nullopt;
  return graph_.fresh(Op::unknown, counter_, graph_.constant(entry->second->first),
                      graph_.constant(entry->second->second));
}

/// From a short private array whose elements are each stored once, before the load and in the same
/// iteration, as by `int near[2] = {i - w, i + w}`.
Values::Known Values::listed_element(const llvm::LoadInst& load, const llvm::AllocaInst& array,
                                     unsigned lane) {
  const std::vector<const llvm::User*> changes = writers(&array);
  if (changes.size() > kMaxListedElements) return std::nullopt;
  const auto size =
      static_cast<std::int64_t>(load.getModule()->getDataLayout().getTypeAllocSize(load.getType()));
  std::map<std::int64_t, const Value*> elements;
  for (const llvm::User* change : changes) {
    const auto* store = dyn_cast<llvm::StoreInst>(change);
    if (store == nullptr || store->getValueOperand()->getType() != load.getType() ||
        !dominators_.dominates(store, &load)) {
      return std::nullopt;
    }
    const llvm::Loop* loop = loops_.getLoopFor(store->getParent());
    const auto place = graph_.constant_value(node(store->getPointerOperand()));
    if ((loop != nullptr && !loop->contains(&load)) || !place || *place % size != 0 ||
        !elements.emplace(*place, store->getValueOperand()).second) {
      return std::nullopt;
    }
  }
  const NodeId place = number(load.getPointerOperand(), true);
  NodeId result = graph_.unknown(lane_bits(load.getType()), counter_);
  for (const auto& [offset, element] : elements) {
    const Condition here =
        conditions_.is_set(graph_.flag(Op::equal, place, graph_.constant(offset)));
    result = conditions_.choose(here, node(element, lane), result);
  }
  return result;
}

}  // namespace yoke::kernels::helper
