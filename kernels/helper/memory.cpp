#include "kernels/helper/memory.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <bit>
#include <numeric>

#include "kernels/helper/flow.hpp"
#include "kernels/helper/pixels.hpp"
#include "kernels/helper/scopes.hpp"
#include "kernels/helper/steering.hpp"

namespace yoke::kernels::helper {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using llvm::Value;
using scheduler::Combine;
using Kind = Access::Kind;

/// The address spaces of the SPIR target.
constexpr unsigned kPrivate = 0;
constexpr unsigned kGlobal = 1;
constexpr unsigned kLocal = 3;
constexpr std::int64_t kLocalMemoryFence = 1;

bool is_on_chip(const Value* pointer) {
  const unsigned space = pointer->getType()->getPointerAddressSpace();
  return space == kPrivate || space == kLocal;
}

/// One use of a pointer.
struct Use {
  Kind kind;
  std::uint64_t bytes;
  std::uint64_t alignment;
  /// Added to the pointer.
  NodeId offset = 0;
  /// For a write: whether it sets every one of its bytes, and a size that divides each part it
  /// sets.
  bool whole = true;
  std::uint64_t part = 0;
  Combine combine = Combine::store;
  /// What to call it if other work-groups could use it to talk.
  const char* synchronises = nullptr;
};

/// Clang stores `v.x = a` and three-lane vectors as whole vectors, and drivers may not.
bool sets_some_lanes(const llvm::StoreInst& store) {
  const auto changes_old_value = [&](const Value* operand) {
    const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(operand);
    const auto* load = dyn_cast<llvm::LoadInst>(shuffle ? shuffle->getOperand(0) : operand);
    return load != nullptr && load->getPointerOperand() == store.getPointerOperand();
  };
  const auto* value = dyn_cast<Instruction>(store.getValueOperand());
  return value != nullptr && isa<llvm::InsertElementInst, llvm::ShuffleVectorInst>(value) &&
         llvm::any_of(value->operands(), changes_old_value);
}

bool has_padding_lane(const Value* value) {
  if (lane_count(value->getType()) != 4) return lane_count(value->getType()) == 3;
  if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(value))
    return shuffle->getMaskValue(3) < 0;
  const auto* constant = dyn_cast<llvm::Constant>(value);
  return constant != nullptr && constant->containsUndefOrPoisonElement();
}

bool has_pointer_result(std::string_view name) {
  return name == "fract" || name == "frexp" || name == "lgamma_r" || name == "modf" ||
         name == "remquo" || name == "sincos";
}

std::optional<Combine> atomic_operator(llvm::StringRef operation, bool is_signed) {
  operation.consume_front("fetch_");
  operation.consume_back("_explicit");
  return llvm::StringSwitch<std::optional<Combine>>(operation)
      .Cases("add", "sub", "inc", "dec", Combine::add)
      .Case("min", is_signed ? Combine::min_signed : Combine::min_unsigned)
      .Case("max", is_signed ? Combine::max_signed : Combine::max_unsigned)
      .Case("and", Combine::bit_and)
      .Case("or", Combine::bit_or)
      .Case("xor", Combine::bit_xor)
      .Default(std::nullopt);
}

class Finder {
 public:
  Finder(llvm::Function& function, const Builtins& builtins, std::vector<Parameter>& parameters,
         Budget& budget)
      : function_(function),
        layout_(function.getParent()->getDataLayout()),
        parameters_(parameters),
        dominators_(function),
        loops_(dominators_),
        graph_(budget),
        conditions_(graph_, budget),
        values_(graph_, conditions_, builtins, dominators_, loops_),
        flow_(function, loops_, graph_, conditions_, values_),
        steering_(steering_instructions(function, loops_, budget)) {}

  Accesses find() {
    for (const Instruction& instruction : llvm::instructions(function_)) {
      at_ = &instruction;
      if (flow_.guard(instruction.getParent()) != Condition::never) visit(instruction);
    }
    for (unsigned i = 0; i < parameters_.size(); ++i) {
      const Parameter& parameter = parameters_[i];
      if (parameter.kind == ParameterKind::pipe || (untraced_ && parameter.is_memory())) {
        touch_all(i, parameter.written ||
                         (escaped_.contains(i) && parameter.kind == ParameterKind::global));
      }
    }
    Accesses accesses = arrange_in_scopes(graph_, conditions_, found_);
    accesses.whole_because = whole_because_;
    accesses.synchronises = synchronises_;
    describe_parameters(accesses);
    return accesses;
  }

  bool follows_pointers() const { return untraced_ || stores_pointers_; }

 private:
  void describe_parameters(const Accesses& accesses) {
    for (unsigned i = 0; i < parameters_.size(); ++i) {
      if (!parameters_[i].is_memory()) continue;
      parameters_[i].written = false;
      if (!untraced_ && parameters_[i].kind != ParameterKind::pipe) parameters_[i].alignment = 1;
    }
    for (const GuardedAccess& entry : found_) {
      parameters_[entry.access.parameter].written |= entry.access.writes();
    }
    for (const auto& [index, alignment] : alignments_) {
      parameters_[index].alignment =
          std::max<std::uint32_t>(parameters_[index].alignment, alignment);
    }
    for (const Node& node : accesses.nodes) {
      if (node.op == Op::argument || node.op == Op::image_shape) {
        parameters_[node.index].shapes_footprints = true;
      }
    }
  }

  std::string place() const {
    const llvm::DILocation* location = at_->getDebugLoc().get();
    if (location == nullptr || location->getLine() == 0) return place_of(function_);
    return fmt::format("{}:{}", std::string_view(location->getFilename()), location->getLine());
  }

  void forbid_split(std::string_view cause) {
    if (whole_because_.empty()) whole_because_ = fmt::format("{}: {}", place(), cause);
  }

  /// The instruction may touch any argument, anywhere.
  void lose_track(std::string_view cause) {
    forbid_split(cause);
    untraced_ = true;
    for (const Value* operand : at_->operands()) note_escape(operand);
  }

  void note_escape(const Value* value) {
    if (!value->getType()->isPointerTy()) return;
    for (const Value* origin : origins(value)) {
      if (const auto* argument = dyn_cast<llvm::Argument>(origin))
        escaped_.insert(argument->getArgNo());
    }
  }

  void note_synchronisation(const char* what) {
    if (synchronises_.empty()) synchronises_ = fmt::format("{} ({})", what, place());
  }

  void touch_all(unsigned parameter, bool writes) {
    const Access access{.kind = writes ? Kind::exchange : Kind::read,
                        .parameter = parameter,
                        .address = graph_.unknown(64),
                        .where = place()};
    found_.push_back({access, Condition::always, 0});
  }

  void record(Access access, Condition also) {
    access.steers_loop = access.reads() && steering_.contains(at_);
    access.where = place();
    const llvm::BasicBlock* block = at_->getParent();
    found_.push_back(
        {std::move(access), conditions_.both(flow_.guard(block), also), flow_.counter(block)});
  }

  void use(const Value* pointer, const Use& use) {
    if (is_on_chip(pointer) || use.bytes == 0) return;
    const auto objects = origins(pointer);
    for (const Value* object : objects) {
      if (is_on_chip(object) || isa<llvm::ConstantPointerNull, llvm::UndefValue>(object)) continue;
      if (const auto* variable = dyn_cast<llvm::GlobalVariable>(object)) {
        if (variable->getAddressSpace() == kGlobal && !variable->isConstant()) {
          forbid_split("uses a program-scope variable, of which each device has its own");
        }
        continue;
      }
      const auto* argument = dyn_cast<llvm::Argument>(object);
      if (argument == nullptr || use.bytes > std::numeric_limits<std::uint32_t>::max()) {
        lose_track("uses a pointer that comes from an integer or from memory");
        continue;
      }
      if (use.synchronises != nullptr) note_synchronisation(use.synchronises);
      std::uint64_t& alignment = alignments_[argument->getArgNo()];
      alignment = std::max(alignment, use.alignment);
      record({.kind = use.kind,
              .combine = use.combine,
              .parameter = argument->getArgNo(),
              .address = graph_.make(Op::add, values_.node(pointer), use.offset),
              .bytes = static_cast<std::uint32_t>(use.bytes),
              .width = static_cast<std::uint8_t>(
                  std::gcd(std::gcd(use.bytes, use.part), std::gcd(use.alignment, 8))),
              .certain = use.kind == Kind::write && use.whole},
             objects.size() == 1 ? Condition::always : values_.points_into(pointer, *argument));
    }
  }

  std::uint64_t size_of(const Value* value) const {
    return layout_.getTypeAllocSize(value->getType());
  }
  NodeId scaled(NodeId node, std::uint64_t factor) {
    return graph_.make(Op::multiply, node, graph_.constant(static_cast<std::int64_t>(factor)));
  }
  NodeId each_of(const Value* count) {
    return graph_.fresh(Op::each, values_.number(count, false));
  }

  void visit(const Instruction& instruction) {
    const char* const marked = instruction.isAtomic()     ? "an atomic"
                               : instruction.isVolatile() ? "a volatile access"
                                                          : nullptr;
    if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
      use(load->getPointerOperand(), {.kind = Kind::read,
                                      .bytes = size_of(load),
                                      .alignment = load->getAlign().value(),
                                      .synchronises = marked});
    } else if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
      const Value* value = store->getValueOperand();
      const bool partial = sets_some_lanes(*store) || has_padding_lane(value);
      note_escape(value);
      if (value->getType()->isPointerTy() && !isa<llvm::ConstantPointerNull>(value) &&
          !llvm::all_of(origins(store->getPointerOperand()), is_on_chip)) {
        forbid_split("stores a pointer, which differs from device to device");
        stores_pointers_ = true;
      }
      use(store->getPointerOperand(),
          {.kind = Kind::write,
           .bytes = size_of(value),
           .alignment = store->getAlign().value(),
           .whole = !partial && layout_.getTypeStoreSize(value->getType()) == size_of(value),
           .part = partial ? value->getType()->getScalarSizeInBits() / 8
                           : layout_.getTypeStoreSize(value->getType()),
           .synchronises = marked});
    } else if (isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
      const std::uint64_t bytes = size_of(instruction.getOperand(1));
      use(instruction.getOperand(0),
          {.kind = Kind::exchange, .bytes = bytes, .alignment = bytes, .synchronises = marked});
    } else if (isa<llvm::FenceInst>(instruction)) {
      note_synchronisation("a fence");
    } else if (isa<llvm::PtrToIntInst>(instruction)) {
      note_escape(instruction.getOperand(0));
    } else if (const auto* block = dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      visit_block_operation(*block, marked);
    } else if (const auto* call = dyn_cast<llvm::CallInst>(&instruction)) {
      visit_call(*call);
    } else if (instruction.mayReadOrWriteMemory()) {
      lose_track("has an instruction that the analysis does not know");
    }
  }

  void visit_block_operation(const llvm::MemIntrinsic& block, const char* marked) {
    const auto* length = dyn_cast<llvm::ConstantInt>(block.getLength());
    const auto span = [&](Kind kind, llvm::MaybeAlign alignment) {
      return Use{.kind = kind,
                 .bytes = length != nullptr ? length->getZExtValue() : 1,
                 .alignment = alignment.valueOrOne().value(),
                 .offset = length != nullptr ? 0 : each_of(block.getLength()),
                 .synchronises = marked};
    };
    use(block.getRawDest(), span(Kind::write, block.getDestAlign()));
    if (const auto* copy = dyn_cast<llvm::MemTransferInst>(&block)) {
      use(copy->getRawSource(), span(Kind::read, copy->getSourceAlign()));
    }
  }

  void visit_call(const llvm::CallInst& call) {
    if (call.isInlineAsm()) return lose_track("has inline assembly");
    const std::string_view name = call.getCalledOperand()->getName();
    if (name == "printf") return visit_printf(call);
    if (const Builtin* builtin = values_.builtin(&call)) return visit_builtin(call, *builtin);
    if (name.find("_pipe") != std::string_view::npos && name.starts_with("__")) {
      return visit_pipe_call(call, name);
    }
    const auto* intrinsic = dyn_cast<llvm::IntrinsicInst>(&call);
    const bool harmless = intrinsic != nullptr
                              ? intrinsic->isAssumeLikeIntrinsic() || call.doesNotAccessMemory()
                              : name == "__translate_sampler_initializer";
    if (!harmless) lose_track(fmt::format("calls '{}', which the analysis does not know", name));
  }

  void visit_printf(const llvm::CallInst& call) {
    forbid_split("calls printf, whose output would come from several devices");
    // Some drivers print strings from buffers too.
    for (const Value* argument : call.args()) {
      if (!argument->getType()->isPointerTy()) continue;
      use(argument, {.kind = Kind::read, .bytes = 1, .alignment = 1, .offset = graph_.unknown(64)});
    }
  }

  /// Clang ends the arguments of a transfer with the packet's address, size and alignment.
  void visit_pipe_call(const llvm::CallInst& call, std::string_view name) {
    forbid_split("uses a pipe, which lives on one device at a time");
    const bool receives = name.starts_with("__read_pipe_");
    if (!receives && !name.starts_with("__write_pipe_")) return;
    const auto number = [&](unsigned i) {
      return llvm::cast<llvm::ConstantInt>(call.getArgOperand(i))->getZExtValue();
    };
    const unsigned packet = call.arg_size() - 3;
    // An empty pipe leaves the packet as it was.
    use(call.getArgOperand(packet), {.kind = receives ? Kind::write : Kind::read,
                                     .bytes = number(packet + 1),
                                     .alignment = number(packet + 2),
                                     .whole = false});
  }

  void visit_builtin(const llvm::CallInst& call, const Builtin& builtin) {
    llvm::StringRef name = builtin.name;
    const std::string_view text = builtin.name;
    if (text.ends_with("barrier") || text.ends_with("_fence")) {
      if (name == "get_fence") return;
      const auto flags = graph_.constant_value(values_.node(call.getArgOperand(0)));
      if (!flags || (*flags & ~kLocalMemoryFence) != 0) note_synchronisation("a global fence");
    } else if (name.consume_front("atomic_") || name.consume_front("atom_")) {
      visit_atomic(call, builtin, name);
    } else if (text.starts_with("vload") || text.starts_with("vstore")) {
      visit_vector_access(call, builtin);
    } else if (name == "async_work_group_copy" || name == "async_work_group_strided_copy") {
      visit_async_copy(call, builtin);
    } else if (text.starts_with("read_image") || text.starts_with("write_image")) {
      visit_image_access(call, text.starts_with("write"));
    } else if (has_pointer_result(text)) {
      const Builtin::Operand& output = builtin.operands.back();
      use(call.getArgOperand(call.arg_size() - 1), {.kind = Kind::write,
                                                    .bytes = output.pointee_bytes,
                                                    .alignment = output.pointee_bytes,
                                                    .whole = lane_count(call.getType()) != 3,
                                                    .part = output.number_bytes});
    } else if (name != "prefetch" && name != "wait_group_events" &&
               !text.starts_with("get_image_") && name != "is_valid_reserve_id" &&
               !llvm::all_of(call.args(), [](const Value* argument) {
                 return argument->getType()->isIntOrIntVectorTy() ||
                        argument->getType()->isFPOrFPVectorTy();
               })) {
      lose_track(fmt::format("calls '{}', which the analysis does not know", text));
    }
  }

  void visit_atomic(const llvm::CallInst& call, const Builtin& builtin, llvm::StringRef operation) {
    const Builtin::Operand& target = builtin.operands.front();
    const std::optional<Combine> combine = call.use_empty() && call.getType()->isIntegerTy()
                                               ? atomic_operator(operation, target.is_signed)
                                               : std::nullopt;
    const bool only_reads = operation == "load" || operation == "load_explicit";
    // A compare-and-exchange also updates the value that it expected.
    for (unsigned i = 0; i < call.arg_size(); ++i) {
      if (!call.getArgOperand(i)->getType()->isPointerTy()) continue;
      use(call.getArgOperand(i), {.kind = combine      ? Kind::accumulate
                                          : only_reads ? Kind::read
                                                       : Kind::exchange,
                                  .bytes = target.pointee_bytes,
                                  .alignment = target.pointee_bytes,
                                  .combine = combine.value_or(Combine::store),
                                  .synchronises = "an atomic"});
    }
  }

  /// vloadN(index, p) and vstoreN(value, index, p), with their forms for halves.
  void visit_vector_access(const llvm::CallInst& call, const Builtin& builtin) {
    const bool stores = builtin.name.starts_with("vstore");
    const bool aligned = builtin.name.find("a_half") != std::string::npos;
    const unsigned lanes = lane_count((stores ? call.getArgOperand(0) : &call)->getType());
    const std::uint64_t element = builtin.operands.back().pointee_bytes;
    const std::uint64_t pitch = element * (aligned ? std::bit_ceil(lanes) : lanes);
    use(call.getArgOperand(call.arg_size() - 1),
        {.kind = stores ? Kind::write : Kind::read,
         .bytes = pitch,
         .alignment = aligned ? pitch : element,
         .offset = scaled(values_.node(call.getArgOperand(call.arg_size() - 2)), pitch),
         .whole = pitch == element * lanes,
         .part = element});
  }

  /// (destination, source, count, event), with the global side's stride before the event.
  void visit_async_copy(const llvm::CallInst& call, const Builtin& builtin) {
    const std::uint64_t element = builtin.operands.front().pointee_bytes;
    NodeId index = each_of(call.getArgOperand(2));
    if (call.arg_size() == 5)
      index = graph_.make(Op::multiply, index, values_.node(call.getArgOperand(3)));
    for (const unsigned side : {0, 1}) {
      use(call.getArgOperand(side), {.kind = side == 0 ? Kind::write : Kind::read,
                                     .bytes = element,
                                     .alignment = element,
                                     .offset = scaled(index, element)});
    }
  }

  void visit_image_access(const llvm::CallInst& call, bool writes) {
    const auto images = origins(call.getArgOperand(0));
    for (const Value* image : images) {
      const auto* argument = dyn_cast<llvm::Argument>(image);
      if (argument == nullptr) return lose_track("uses an image that the analysis cannot follow");
      const unsigned index = argument->getArgNo();
      const Pixels pixels =
          touched_pixels(call, writes, index, parameters_[index], graph_, conditions_, values_);
      record(
          {
              .kind = writes ? Kind::write : Kind::read,
              .parameter = index,
              .address = pixels.address,
              .width = 0,
              .certain = writes && images.size() == 1,
          },
          pixels.inside);
    }
  }

  const llvm::Function& function_;
  const llvm::DataLayout& layout_;
  std::vector<Parameter>& parameters_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  Graph graph_;
  Conditions conditions_;
  Values values_;
  Flow flow_;
  llvm::DenseSet<const Instruction*> steering_;

  const Instruction* at_ = nullptr;
  std::vector<GuardedAccess> found_;
  std::map<unsigned, std::uint64_t> alignments_;
  /// Whether some access could not be traced to an argument, and which arguments' addresses have
  /// gone where it might have got them.
  bool untraced_ = false;
  llvm::DenseSet<unsigned> escaped_;
  bool stores_pointers_ = false;
  std::string whole_because_;
  std::string synchronises_;
};

}  // namespace

std::string place_of(const llvm::Function& function) {
  const llvm::DISubprogram* source = function.getSubprogram();
  if (source == nullptr) return function.getName().str();
  return fmt::format("{}:{}", std::string_view(source->getFilename()), source->getLine());
}

Accesses find_accesses(llvm::Function& function, const Builtins& builtins, KernelSummary& kernel,
                       Budget& budget) {
  Finder finder(function, builtins, kernel.parameters, budget);
  Accesses accesses = finder.find();
  kernel.follows_pointers = finder.follows_pointers();
  return accesses;
}

}  // namespace yoke::kernels::helper
