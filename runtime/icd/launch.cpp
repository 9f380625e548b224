// Enqueueing a kernel.
#include "runtime/execution/launch.hpp"

#include "runtime/icd/kernel.hpp"
#include "runtime/icd/machine.hpp"
#include "runtime/icd/queue.hpp"

namespace yoke::icd {
namespace {

Sizes sizes_from(const std::size_t* values, cl_uint dimensions) {
  Sizes sizes(0);
  sizes.count = dimensions;
  std::copy_n(values, dimensions, sizes.values.begin());
  return sizes;
}

void check_local_size(const _cl_kernel& kernel, cl_uint dimensions, const std::size_t* global,
                      const std::size_t* local) {
  const auto& required = kernel.summary().required_local;
  if (!local && !required) return;
  std::size_t items = 1;
  for (cl_uint d = 0; d < 3; ++d) {
    const std::size_t size = d >= dimensions ? 1 : local ? local[d] : (*required)[d];
    require(size > 0 && (d >= dimensions || global[d] % size == 0) &&
                (!required || size == (*required)[d]),
            CL_INVALID_WORK_GROUP_SIZE);
    require(size <= machine().max_items[d], CL_INVALID_WORK_ITEM_SIZE);
    items *= size;
  }
  require(items <= kernel.needs().max_group, CL_INVALID_WORK_GROUP_SIZE);
}

NDRange range_of(const _cl_kernel& kernel, cl_uint dimensions, const std::size_t* offset,
                 const std::size_t* global, const std::size_t* local) {
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION);
  if (!global || std::count(global, global + dimensions, 0) > 0) return {0};
  for (cl_uint d = 0; offset && d < dimensions; ++d)
    require(offset[d] <= SIZE_MAX - global[d], CL_INVALID_GLOBAL_OFFSET);
  check_local_size(kernel, dimensions, global, local);
  NDRange range = dimensions == 1   ? NDRange{global[0]}
                  : dimensions == 2 ? NDRange{global[0], global[1]}
                                    : NDRange{global[0], global[1], global[2]};
  if (local) range = range.local(sizes_from(local, dimensions));
  return offset ? range.offset(sizes_from(offset, dimensions)) : range;
}

/// A launch with its own copy of the arguments, since it may be held back while they change.
class KernelLaunch {
 public:
  KernelLaunch(const _cl_kernel& kernel, const NDRange& range, bool timed)
      : choice_(kernel.choice), range_(range), timed_(timed) {
    for (const KernelArgument& argument : kernel.arguments) add(argument);
    if (kernel.indirect.empty()) return;
    auto widened = std::make_shared<core::KernelChoice>(*choice_);
    for (const auto& weak : kernel.indirect) {
      if (const auto allocation = weak.lock()) widened->indirect.push_back(allocation);
    }
    choice_ = std::move(widened);
  }

  std::shared_ptr<core::Node> operator()(Afters after, bool /*blocking*/) const {
    core::Core& core = machine().core;
    boost::container::small_vector<detail::Argument, kUsual> arguments;
    for (const Bound& bound : bound_) {
      arguments.push_back({.kind = bound.kind,
                           .element = {detail::ElementType::Kind::raw, 1},
                           .data = bound.value.data(),
                           .bytes = bound.slice.bytes,
                           .is_const = bound.read_only,
                           .slice = bound.slice.allocation.object ? &bound.slice : nullptr});
    }
    // The graph orders these copies and the launch by their bytes.
    for (const Shadow& image : shadows_)
      core::submit_copy(core, image.own, image.buffer, image.extent, {.after = after});
    auto last = core::submit_launch(core, choice_, range_, {arguments.data(), arguments.size()},
                                    {.after = after, .timed = timed_, .forgiving = true});
    for (const Shadow& image : shadows_) {
      const core::After launch{last};
      if (image.written)
        last =
            core::submit_copy(core, image.buffer, image.own, image.extent, {false, {&launch, 1}});
    }
    return last;
  }

 private:
  static constexpr std::size_t kUsual = 16;

  struct Bound {
    detail::Argument::Kind kind;
    decltype(KernelArgument::value) value;
    bool read_only;
    detail::Slice slice;
  };
  struct Shadow {
    core::Block own;
    core::Block buffer;
    core::Extent extent;
    bool written;
  };

  void add(const KernelArgument& argument) {
    using Kind = detail::Argument::Kind;
    require(argument.kind.has_value(), CL_INVALID_KERNEL_ARGS);
    const Kind kind = *argument.kind;
    const core::Signature& signature = choice_->kernel->signature();
    const kernels::Parameter& parameter = signature.summary.parameters[bound_.size()];
    detail::Slice& slice =
        bound_.emplace_back(Bound{kind, argument.value, argument.read_only, {}}).slice;
    slice.bytes = argument.bytes;
    if (kind != Kind::buffer && kind != Kind::image && kind != Kind::pipe) return;

    std::shared_ptr<core::Allocation>& allocation = slice.allocation.object;
    allocation = argument.allocation.lock();
    require(allocation != nullptr, CL_INVALID_KERNEL_ARGS);
    slice.offset = argument.offset;
    if (const auto own = argument.shadow.lock()) {
      shadows_.push_back({{own},
                          {std::exchange(allocation, own), nullptr, Bytes(argument.offset)},
                          {own->size()},
                          parameter.written});
      slice.offset = 0;
    }
    if (argument.svm) slice.svm = detail::Svm::coarse;
  }

  std::shared_ptr<const core::KernelChoice> choice_;
  NDRange range_;
  bool timed_;
  boost::container::small_vector<Bound, kUsual> bound_;
  std::vector<Shadow> shadows_;
};

void enqueue_launch(cl_command_queue queue, const Order& order, cl_kernel handle,
                    cl_uint dimensions, const std::size_t* offset, const std::size_t* global,
                    const std::size_t* local) {
  checked(queue);
  const _cl_kernel& kernel = checked(handle);
  require(kernel.program->context == queue->context, CL_INVALID_CONTEXT);
  const NDRange range = range_of(kernel, dimensions, offset, global, local);
  KernelLaunch launch(kernel, range, queue->times(order));
  if (range.global_size().values[0] == 0) return queue->enqueue(order, submit_marker);
  queue->enqueue(order, std::move(launch));
}

void enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                   const std::size_t* offset, const std::size_t* global, const std::size_t* local,
                   cl_uint count, const cl_event* waits, cl_event* event) {
  enqueue_launch(queue, {CL_COMMAND_NDRANGE_KERNEL, count, waits, event}, kernel, dimensions,
                 offset, global, local);
}

void enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* waits,
                  cl_event* event) {
  const std::size_t one = 1;
  enqueue_launch(queue, {CL_COMMAND_TASK, count, waits, event}, kernel, 1, nullptr, &one, &one);
}

}  // namespace

void add_launch_calls(cl_icd_dispatch& table) {
  table.clEnqueueNDRangeKernel = kEntry<enqueue_range>;
  table.clEnqueueTask = kEntry<enqueue_task>;
}

}  // namespace yoke::icd
