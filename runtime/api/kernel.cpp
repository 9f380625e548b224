#include <fmt/core.h>

#include <yoke/program.hpp>

#include "runtime/api/slices.hpp"
#include "runtime/api/svm.hpp"
#include "runtime/execution/launch.hpp"
#include "runtime/execution/type_check.hpp"

namespace yoke {
namespace {

template <class Change>
Kernel changed(const detail::Handle<const core::KernelChoice>& handle, Change change) {
  auto choice = std::make_shared<core::KernelChoice>(*handle.object);
  change(*choice);
  return Kernel({handle.core, std::move(choice)});
}

void tie(core::KernelChoice& choice, scheduler::Team team) {
  // Shares were given for the devices before; those that remain keep theirs.
  std::vector<double>& shares = choice.policy.shares;
  if (std::cmp_equal(shares.size(), std::popcount(choice.devices))) {
    std::vector<double> kept;
    for (std::size_t d = 0, place = 0; d < scheduler::kMostDevices; ++d) {
      const double share = scheduler::has(choice.devices, d) ? shares[place++] : 1;
      if (scheduler::has(team, d)) kept.push_back(share);
    }
    shares = std::move(kept);
  }
  choice.devices = team;
}

/// Narrows a launch to the devices on which fine-grained shared virtual memory is usable.
void admit_fine(const core::Core& core, core::KernelChoice& choice) {
  tie(choice, core::fine_grained(core, choice.devices));
}

bool is_fine(const detail::Argument& argument) {
  return argument.slice && argument.slice->svm == detail::Svm::fine;
}

}  // namespace

Kernel Program::kernel(const std::string& name) const {
  return Kernel({program_.core, std::make_shared<core::KernelChoice>(core::KernelChoice::plain(
                                    *program_.core, program_.object, name))});
}

std::vector<std::string> Program::kernel_names() const {
  std::vector<std::string> names;
  for (const core::Signature& signature : program_.object->signatures())
    names.push_back(signature.summary.name);
  return names;
}

void Program::wait() const { program_.object->wait(); }

const std::string& Kernel::name() const { return choice_.object->kernel->name(); }

Kernel Kernel::on(const std::string& devices) const {
  return changed(choice_,
                 [&](core::KernelChoice& choice) { tie(choice, choice_.core->select(devices)); });
}

Kernel Kernel::with_policy(const std::string& policy) const {
  return changed(choice_, [&](core::KernelChoice& choice) {
    try {
      choice.policy = scheduler::PolicyChoice::parse(policy);
    } catch (const std::invalid_argument& error) {
      throw SettingError(fmt::format("the policy cannot be \"{}\": {}", policy, error.what()));
    }
  });
}

Kernel Kernel::with_body(detail::NativeBody body) const {
  const std::string problem = core::check_native(choice_.object->kernel->signature().summary, body);
  if (!problem.empty())
    throw ArgumentError(fmt::format("the native body does not fit {}: {}", name(), problem));
  return changed(choice_, [&](core::KernelChoice& choice) {
    choice.native = std::make_shared<detail::NativeBody>(std::move(body));
  });
}

Kernel Kernel::reaching_slices(const std::vector<detail::Slice>& slices) const {
  return changed(choice_, [&](core::KernelChoice& choice) {
    for (const detail::Slice& slice : slices) {
      core::check_allocated(slice, choice_.core.get());
      if (slice.svm == detail::Svm::no)
        throw ArgumentError("a kernel can follow pointers only into an Svm or a FineSvm");
      if (slice.svm == detail::Svm::fine) admit_fine(*choice_.core, choice);
      choice.indirect.push_back(slice.allocation.object);
    }
  });
}

Event Kernel::submit(const NDRange& range, std::span<const detail::Argument> arguments) const {
  core::Core& core = *choice_.core;
  std::shared_ptr<const core::KernelChoice> choice = choice_.object;
  if (std::ranges::any_of(arguments, is_fine)) {
    auto narrowed = std::make_shared<core::KernelChoice>(*choice);
    admit_fine(core, *narrowed);
    choice = std::move(narrowed);
  }
  return Event({choice_.core, core::submit_launch(core, std::move(choice), range, arguments)});
}

}  // namespace yoke
