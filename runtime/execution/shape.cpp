#include "runtime/execution/shape.hpp"

#include <fmt/core.h>

#include "runtime/execution/declarations.hpp"
#include "runtime/execution/geometry.hpp"

namespace yoke::core {
namespace {

using kernels::ParameterKind;

kernels::ImageShape shape_of(const ImageLayout& image) {
  const auto size = [&](int d) { return static_cast<std::int64_t>(image.size[d]); };
  if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    return {size(0), 1, size(1), image.pixel_bytes, image.row_bytes(), image.row_bytes()};
  }
  return {size(0), size(1), size(2), image.pixel_bytes, image.row_bytes(), image.slice_bytes()};
}

bool is_value(const kernels::Parameter& parameter) {
  return parameter.kind == ParameterKind::value || parameter.kind == ParameterKind::sampler;
}

std::vector<kernels::Binding> bindings_of(const KernelState& kernel, const scheduler::Grid& grid,
                                          const Call& call,
                                          std::span<const detail::Argument> arguments) {
  std::vector<kernels::Binding> bindings(call.arguments.size());
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    const Call::Argument& argument = call.arguments[i];
    const kernels::Parameter& parameter = kernel.parameters()[i];
    kernels::Binding& binding = bindings[i];
    if (is_value(parameter)) {
      binding.value.assign(reinterpret_cast<const char*>(call.values.data()) + argument.offset,
                           argument.size);
    }
    if (argument.memory == Call::Argument::kNoMemory) continue;
    if (argument.offset % parameter.alignment != 0) {
      throw argument_error(
          kernel, i,
          fmt::format("must start at a multiple of {} bytes in its memory, but starts at {}",
                      parameter.alignment, argument.offset));
    }
    binding.allocation = argument.memory;
    binding.offset = argument.offset - argument.behind;
    binding.size = argument.size + argument.behind;
    binding.pointer = argument.behind;
    binding.read_only = argument.read_only;
    if (!arguments.empty())
      binding.declared = declared_bytes(arguments[i], argument.by_piece, grid);
    if (const ImageLayout* image = call.memories[argument.memory].allocation->image())
      binding.image = shape_of(*image);
  }
  return bindings;
}

/// Nearly all of an argument counts as all, so that each step of a stencil hides the one before.
Region ordering_hull(const Region& region, const Call& call, std::size_t memory) {
  Region hull = region.hull();
  for (const Call::Argument& argument : call.arguments) {
    Region given(argument.offset - argument.behind, argument.offset + argument.size);
    if (std::cmp_equal(argument.memory, memory) && given.contains(hull) &&
        given.bytes() - hull.bytes() <= given.bytes() / 16)
      return given;
  }
  return hull;
}

}  // namespace

Shape::Key Shape::key_of(const KernelState& kernel, const scheduler::Grid& grid, const Call& call) {
  Key key{grid.dimensions};
  for (const auto* sizes : {&grid.global, &grid.local, &grid.offset})
    key.insert(key.end(), sizes->begin(), sizes->begin() + grid.dimensions);
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const Call::Argument& argument = call.arguments[i];
    const kernels::Parameter& parameter = kernel.parameters()[i];
    if (!is_value(parameter)) {
      key.insert(key.end(), {std::uint64_t(argument.memory), std::uint64_t(argument.offset),
                             std::uint64_t(argument.size),
                             std::uint64_t(argument.behind) << 1 | argument.read_only});
    } else if (parameter.shapes_footprints || parameter.kind == ParameterKind::sampler) {
      const std::size_t at = key.size();
      key.resize(at + (argument.size + 7) / 8);
      std::memcpy(&key[at], call.values.data() + argument.offset, argument.size);
    }
  }
  for (const Call::Memory& memory : call.memories) {
    key.push_back(memory.allocation->size() << 2 | memory.indirect << 1 | memory.borrowed);
    if (const ImageLayout* image = memory.allocation->image()) {
      key.insert(key.end(),
                 {image->size[0], image->size[1], image->size[2], image->format.image_channel_order,
                  image->format.image_channel_data_type});
    }
  }
  return key;
}

std::shared_ptr<Shape> Shape::of(const KernelChoice& choice, const scheduler::Grid& grid,
                                 const Call& call, std::span<const detail::Argument> arguments) {
  constexpr std::size_t kKept = 16;
  KernelState& kernel = *choice.kernel;
  Key key = key_of(kernel, grid, call);
  // A function of the user's cannot be compared with another.
  bool reusable = true;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const detail::Declaration* declaration = arguments[i].declaration;
    if (const auto* near = std::get_if<detail::Neighbourhood>(declaration)) {
      key.insert(key.end(), {i, near->radius, near->elements_per_item, arguments[i].element.bytes});
    } else if (declaration && !std::holds_alternative<detail::Everything>(*declaration)) {
      reusable = false;
    }
  }
  std::unique_lock lock(kernel.history->mutex);
  const auto known =
      std::ranges::find_if(kernel.shapes, [&](const auto& shape) { return shape->key_ == key; });
  if (reusable && known != kernel.shapes.end()) {
    std::rotate(kernel.shapes.begin(), known, known + 1);
    return kernel.shapes.front();
  }
  lock.unlock();
  std::shared_ptr<Shape> shape(new Shape(kernel, grid, call, arguments, std::move(key)));
  if (!reusable) return shape;
  lock.lock();
  if (kernel.shapes.size() == kKept) kernel.shapes.pop_back();
  kernel.shapes.insert(kernel.shapes.begin(), shape);
  return shape;
}

Shape::Shape(const KernelState& kernel, const scheduler::Grid& grid, const Call& call,
             std::span<const detail::Argument> arguments, Key key)
    : key_(std::move(key)),
      model_(kernel.signature().variants, grid, bindings_of(kernel, grid, call, arguments)),
      uses_(call.memories.size()),
      ideal_{grid.whole().volume()} {
  for (std::size_t m = 0; m < uses_.size(); ++m) {
    const Allocation& allocation = *call.memories[m].allocation;
    Use& use = uses_[m];
    if (call.memories[m].indirect) {
      use.whole.read = use.whole.write = {0, allocation.size()};
      indirect_ = true;
    } else {
      use.whole = model_.whole()[m];
    }
    use.need = use.whole.read | (use.whole.write - use.whole.overwritten);
    use.touched = !use.whole.read.empty() || !use.whole.write.empty() || allocation.image();
    use.need_bytes = use.need.bytes();
    use.write_bytes = use.whole.write.bytes();
    use.read_hull = ordering_hull(use.whole.read, call, m);
    use.write_hull = ordering_hull(use.whole.write, call, m);
    if (allocation.image()) images_.push_back(*allocation.image());
  }
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const Call::Argument& argument = call.arguments[i];
    const kernels::Parameter& parameter = kernel.parameters()[i];
    declared_ |= bool(model_.bindings()[i].declared);
    if (parameter.kind == ParameterKind::local) local_bytes_ += argument.size;
    if (argument.memory == Call::Argument::kNoMemory) continue;
    Use& use = uses_[argument.memory];
    use.alignment = std::max<Bytes>(use.alignment, parameter.alignment);
    if (parameter.kind == ParameterKind::constant)
      largest_constant_ = std::max(largest_constant_, argument.size);
  }
}

const Layout& Shape::layout() {
  std::call_once(laying_out_, [&] {
    const kernels::Verdict& verdict = model_.verdict();
    layout_ = {1, &verdict,
               indirect_ ? "it follows pointers in shared virtual memory" : verdict.whole_because};
    if (layout_.whole_because.empty()) {
      layout_.slabs = (grid().groups(verdict.dimension) + verdict.granule - 1) / verdict.granule;
    }
    has_layout_ = true;
  });
  return layout_;
}

scheduler::Box Shape::box(Span slabs) const {
  if (slabs.size() == layout_.slabs) return grid().whole();
  const kernels::Verdict& verdict = *layout_.verdict;
  return grid().slab(verdict.dimension,
                     {slabs.begin * verdict.granule,
                      std::min(slabs.end * verdict.granule, grid().groups(verdict.dimension))});
}

kernels::Footprints Shape::footprints(Span slabs) const {
  if (slabs.empty()) return kernels::Footprints(uses_.size());
  if (slabs.size() < layout_.slabs) return model_.footprints(box(slabs));
  kernels::Footprints whole;
  for (const Use& use : uses_) whole.push_back(use.whole);
  return whole;
}

std::string Shape::objection(const Device& device, const KernelState& kernel) const {
  const DeviceKernel& own = kernel.on(device.slot);
  const Hardware& hardware = device.hardware();
  const scheduler::Index3& local = grid().local;
  if (!own.unusable.empty()) return own.unusable;
  if (own.required_local && *own.required_local != local) {
    return "its kernel requires the local size " + describe(*own.required_local, 3);
  }
  if (!std::ranges::equal(local, hardware.max_items, std::less_equal()) ||
      volume(local) > own.max_group) {
    return fmt::format(
        "the local size {} is beyond its limit of {} work-items, and {} by dimension",
        describe(local, grid().dimensions), own.max_group,
        describe({hardware.max_items[0], hardware.max_items[1], hardware.max_items[2]}, 3));
  }
  if (own.local_bytes + local_bytes_ > hardware.local_bytes) {
    return fmt::format("the launch needs {} bytes of local memory, and it has {}",
                       own.local_bytes + local_bytes_, hardware.local_bytes);
  }
  if (std::cmp_greater(largest_constant_, hardware.constant_bytes)) {
    return fmt::format("a constant argument has {} bytes, and its limit is {}", largest_constant_,
                       hardware.constant_bytes);
  }
  if (!std::ranges::all_of(images_,
                           [&](const ImageLayout& image) { return image.supported_by(device); })) {
    return "it does not support the format or the size of an image";
  }
  if (indirect_ && !(hardware.coherent && device.in_place())) {
    return "pointers into shared virtual memory are valid only on a device that works in host "
           "memory";
  }
  return "";
}

Team Shape::able(const Devices& devices, const KernelState& kernel, Team team) {
  const Team unjudged = team & kernel.program->settled() & ~judged_;
  for (std::size_t d = 0; unjudged != 0 && d < devices.size(); ++d) {
    if (!scheduler::has(unjudged, d)) continue;
    if (objection(*devices[d], kernel).empty()) able_ |= scheduler::only(d);
    judged_ |= scheduler::only(d);
  }
  return able_ & team;
}

}  // namespace yoke::core
