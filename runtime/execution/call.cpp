#include "runtime/execution/call.hpp"

#include <fmt/core.h>

#include "runtime/execution/type_check.hpp"

namespace yoke::core {
namespace {

using detail::Argument;
using kernels::Parameter;
using kernels::ParameterKind;
using Kind = Argument::Kind;

const char* name_of(Kind kind) {
  constexpr std::array kNames{"a value",     "a range",  "a Buffer",  "a Local", "nullptr",
                              "a reduction", "an Image", "a Sampler", "a Pipe"};
  return kNames.at(static_cast<std::size_t>(kind));
}

bool takes(const Parameter& parameter, Kind kind) {
  switch (parameter.kind) {
    case ParameterKind::value:
      return kind == Kind::value;
    case ParameterKind::global:
    case ParameterKind::constant:
      return kind == Kind::range || kind == Kind::buffer || kind == Kind::null ||
             kind == Kind::reduction;
    case ParameterKind::local:
      return kind == Kind::local;
    case ParameterKind::image:
      return kind == Kind::image;
    case ParameterKind::sampler:
      return kind == Kind::sampler;
    case ParameterKind::pipe:
      return kind == Kind::pipe;
    case ParameterKind::other:
      break;
  }
  return false;
}

cl_mem_object_type image_type(const Parameter& parameter) {
  if (parameter.image_buffer) return CL_MEM_OBJECT_IMAGE1D_BUFFER;
  if (parameter.image_dimensions == 3) return CL_MEM_OBJECT_IMAGE3D;
  if (parameter.image_dimensions == 2)
    return parameter.image_array ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE2D;
  return parameter.image_array ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE1D;
}

class Binder {
 public:
  Binder(Core& core, const KernelState& kernel, const scheduler::Grid& grid, Call& call)
      : core_(core), kernel_(kernel), grid_(grid), call_(call) {}

  void add(const Argument& argument) {
    const std::size_t index = call_.arguments.size();
    const Parameter& parameter = kernel_.parameters()[index];
    call_.arguments.emplace_back();
    const std::string problem = takes(parameter, argument.kind)
                                    ? bind(parameter, argument, call_.arguments.back())
                                    : fmt::format("got {}", name_of(argument.kind));
    if (!problem.empty()) throw argument_error(kernel_, index, problem);
  }

  /// Ranges that overlap become one allocation, so that the devices see them overlap too.
  void add_ranges() {
    std::ranges::sort(ranges_, std::less(), &Range::begin);
    for (auto first = ranges_.begin(), last = first; first != ranges_.end(); first = last) {
      std::byte* end = first->end;
      for (++last; last != ranges_.end() && std::less()(last->begin, end); ++last) {
        end = std::max(end, last->end, std::less());
      }
      // The allocation starts a little earlier if that keeps its strictest pointer aligned.
      const auto alignment = [&](const Range& range) -> Bytes {
        return kernel_.parameters()[range.argument].alignment;
      };
      const Range& strictest = *std::ranges::max_element(first, last, {}, alignment);
      std::byte* begin =
          first->begin - ((first->begin - strictest.begin) & (alignment(strictest) - 1));
      for (auto range = first; range != last; ++range) {
        call_.arguments[range->argument] = {static_cast<int>(call_.memories.size()),
                                            range->begin - begin, range->end - range->begin};
      }
      call_.memories.push_back(
          {std::make_shared<Allocation>(core_.memories, begin, end - begin), true});
    }
  }

  int memory_of(const std::shared_ptr<Allocation>& allocation) {
    const auto known = std::ranges::find(call_.memories, allocation, &Call::Memory::allocation);
    const auto place = static_cast<int>(known - call_.memories.begin());
    if (known == call_.memories.end()) call_.memories.push_back({allocation});
    return place;
  }

 private:
  struct Range {
    std::byte* begin;
    std::byte* end;
    std::size_t argument;
  };

  std::string bind(const Parameter& parameter, const Argument& argument, Call::Argument& bound) {
    if (argument.kind == Kind::null) return "";
    if (argument.kind == Kind::value || argument.kind == Kind::sampler) {
      bound.offset = std::ssize(call_.values);
      bound.size = static_cast<Bytes>(
          argument.kind == Kind::value && parameter.bytes > 0 ? parameter.bytes : argument.bytes);
      call_.values.resize(bound.offset + bound.size);
      return convert_value(argument.kind == Kind::value ? parameter : Parameter(), argument,
                           call_.values.data() + bound.offset);
    }
    if (argument.kind != Kind::image) {
      if (std::string problem = check_elements(parameter, argument.element); !problem.empty())
        return problem;
    }
    if (argument.kind == Kind::local) {
      bound.size = static_cast<Bytes>(std::min<std::size_t>(argument.bytes, std::size_t{1} << 40));
      return bound.size > 0 ? "" : "got a Local of no elements";
    }
    if (argument.kind == Kind::range) return bind_range(parameter, argument);
    if (argument.kind == Kind::reduction) return bind_reduction(argument, bound);
    return bind_slice(parameter, argument, bound);
  }

  std::string bind_range(const Parameter& parameter, const Argument& argument) {
    if (argument.is_const && parameter.written)
      return "is written by the kernel, but got a const range";
    auto* data = static_cast<std::byte*>(const_cast<void*>(argument.data));
    if (argument.bytes > 0)
      ranges_.push_back({data, data + argument.bytes, call_.arguments.size() - 1});
    return "";
  }

  std::string bind_reduction(const Argument& argument, Call::Argument& bound) {
    const std::size_t count = grid_.whole().volume();
    const auto size = static_cast<Bytes>(count * argument.bytes);
    const auto partials = std::make_shared<Allocation>(core_.memories, size);
    const std::string_view identity(static_cast<const char*>(argument.data), argument.bytes);
    if (identity.find_first_not_of('\0') != std::string_view::npos) {
      fill_bytes(core_.threads, partials->data(), size, identity);
      partials->wrote(kHost, {0, size});
    }
    bound = {memory_of(partials), 0, size};
    call_.memories.back().borrowed = true;
    call_.reductions.push_back({call_.arguments.size() - 1, count, argument.fold});
    return "";
  }

  std::string bind_slice(const Parameter& parameter, const Argument& argument,
                         Call::Argument& bound) {
    const detail::Slice& slice = *argument.slice;
    if (!slice.allocation.object) return "got one that was never allocated";
    const Allocation& allocation = *slice.allocation.object;
    if (&allocation.memories() != &core_.memories) return "got one that belongs to another runtime";
    if (parameter.written && slice.kernels == Permit::read_only)
      return "is written by the kernel, but got one that kernels may only read";
    if (slice.kernels == Permit::none) return "got one that kernels may not use";
    if (argument.kind == Kind::pipe && argument.element.kind != detail::ElementType::Kind::raw &&
        argument.element.bytes != parameter.bytes) {
      return fmt::format("has packets of {} bytes, but got {}", parameter.bytes,
                         argument.element.bytes);
    }
    if (argument.kind == Kind::image && parameter.image_dimensions > 0 &&
        allocation.image()->type != image_type(parameter)) {
      return "got an image with other dimensions";
    }
    bound = {memory_of(slice.allocation.object), static_cast<Bytes>(slice.offset),
             static_cast<Bytes>(slice.bytes)};
    if (slice.svm == detail::Svm::no) return "";
    if (!argument.declaration) bound.behind = bound.offset;
    // Pointers into the arguments themselves are valid without being announced.
    call_.memories[bound.memory].indirect = std::ranges::any_of(
        kernel_.signature().variants, &kernels::KernelSummary::follows_pointers);
    return "";
  }

  Core& core_;
  const KernelState& kernel_;
  const scheduler::Grid& grid_;
  Call& call_;
  boost::container::small_vector<Range, 6> ranges_;
};

}  // namespace

ArgumentError argument_error(const KernelState& kernel, std::size_t index,
                             const std::string& problem) {
  const Parameter& parameter = kernel.parameters()[index];
  return ArgumentError(fmt::format("argument {} of {}, \"{} {}\", {}", index, kernel.name(),
                                   parameter.type, parameter.name, problem));
}

Call bind_arguments(Core& core, const KernelChoice& choice, const scheduler::Grid& grid,
                    std::span<const Argument> arguments) {
  const KernelState& kernel = *choice.kernel;
  if (arguments.size() != kernel.parameters().size()) {
    throw ArgumentError(fmt::format("{} takes {} arguments, but got {}", kernel.name(),
                                    kernel.parameters().size(), arguments.size()));
  }
  Call call;
  Binder binder(core, kernel, grid, call);
  for (const Argument& argument : arguments) binder.add(argument);
  binder.add_ranges();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    call.arguments[i].read_only =
        argument.is_const || (argument.slice && argument.slice->kernels == Permit::read_only);
    if (const auto* function = std::get_if<ByPiece>(argument.declaration))
      call.arguments[i].by_piece = std::make_shared<ByPiece>(*function);
  }
  for (const auto& allocation : choice.indirect) {
    const int memory = binder.memory_of(allocation);
    call.memories[memory].indirect = true;
  }
  return call;
}

}  // namespace yoke::core
