#include "runtime/programs/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "runtime/programs/analyser.hpp"
#include "runtime/programs/driver_signature.hpp"
#include "runtime/support/errors.hpp"

namespace yoke::core {
namespace {

using kernels::KernelSummary;
using kernels::ProgramSummary;

const KernelSummary* find_kernel(const ProgramSummary& program, const std::string& name) {
  const auto found = std::ranges::find(program.kernels, name, &KernelSummary::name);
  return found == program.kernels.end() ? nullptr : &*found;
}

bool same_parameters(const KernelSummary& a, const KernelSummary& b) {
  return std::ranges::equal(a.parameters, b.parameters, [](const auto& p, const auto& q) {
    if (p.is_buffer() && q.is_buffer()) return p.number_bytes == q.number_bytes;
    return p.kind == q.kind && p.bytes == q.bytes;
  });
}

void add_variant(Signature& signature, const KernelSummary& variant) {
  if (std::ranges::find(signature.variants, &variant) != signature.variants.end()) return;
  signature.variants.push_back(&variant);
  signature.summary.sees_groups |= variant.sees_groups;
  for (std::size_t i = 0; i < variant.parameters.size(); ++i) {
    kernels::Parameter& parameter = signature.summary.parameters[i];
    parameter.written |= variant.parameters[i].written;
    parameter.shapes_footprints |= variant.parameters[i].shapes_footprints;
    parameter.alignment = std::max(parameter.alignment, variant.parameters[i].alignment);
  }
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

Program::Program(Services services, std::vector<kernels::Request> requests)
    : services_(std::move(services)), builds_(requests.size()) {
  for (std::size_t d = 0; d < builds_.size(); ++d) builds_[d].request = std::move(requests[d]);
  analyse();
  if (std::ranges::none_of(builds_, [](const Build& b) { return b.summary->failure.empty(); })) {
    ask_drivers_for_signatures();
  }
  collect_signatures();
  for (std::size_t d = 0; d < builds_.size(); ++d) builders_.emplace_back([this, d] { build(d); });

  for (scheduler::Team seen = 0; std::cmp_less(std::popcount(seen), builds_.size());) {
    wait_beyond(seen);
    seen = settled();
    for (std::size_t d = 0; d < builds_.size(); ++d) {
      if (scheduler::has(seen, d) && !builds_[d].error) return;
    }
  }
  std::rethrow_exception(builds_.front().error);
}

Program::~Program() = default;

std::vector<kernels::IncludedFile> Program::includes() const {
  std::vector<kernels::IncludedFile> all;
  for (const Build& build : builds_)
    all.insert(all.end(), build.summary->includes.begin(), build.summary->includes.end());
  return all;
}

void Program::analyse() {
  Analyser analyser(services_.cache);
  for (std::size_t d = 0; d < builds_.size(); ++d) {
    Build& build = builds_[d];
    build.summary = analyser.analyse_for(*services_.devices[d], build.request);
    digest_ = DiskCache::key(
        {digest_, build.request.source, build.request.options, build.summary->rewritten});
  }
}

/// With no analysis at all, either the source is wrong, or it can still run whole as it is.
void Program::ask_drivers_for_signatures() {
  const std::string failure = builds_.front().summary->failure;
  for (std::size_t d = 0; d < builds_.size(); ++d) {
    Build& build = builds_[d];
    build.error = attempt([&] {
      build.program = build_original(d);
      auto summary = std::make_shared<ProgramSummary>();
      summary->kernels = driver_signatures(build.program, services_.devices[d]->hardware().id,
                                           "the analysis failed: " + first_line(failure));
      build.summary = std::move(summary);
    });
  }
  if (std::ranges::all_of(builds_, [](const Build& build) { return bool(build.error); })) {
    std::rethrow_exception(builds_.front().error);
  }
  services_.log.warn("kernels will run whole on one device, because the analysis failed: " +
                     failure);
}

void Program::collect_signatures() {
  std::map<std::string_view, std::size_t> places;
  for (const Build& build : builds_) {
    for (const KernelSummary& kernel : build.summary->kernels) {
      const auto [place, is_new] = places.emplace(kernel.name, signatures_.size());
      if (is_new) signatures_.push_back({kernel, {}});
      Signature& signature = signatures_[place->second];
      if (same_parameters(signature.summary, kernel)) add_variant(signature, kernel);
    }
  }
}

cl::Program Program::build_original(std::size_t device) const {
  const kernels::Request& request = builds_[device].request;
  const std::filesystem::path file = request.file_name;
  std::string options = request.options + " -cl-kernel-arg-info";
  if (file.has_parent_path()) {
    const std::string folder = file.parent_path();
    options += folder.find(' ') == std::string::npos ? " -I " + folder : " -I \"" + folder + '"';
  }
  // Drivers name a file of their own in the log, unless the source says otherwise.
  std::string name = request.file_name;
  std::ranges::replace_if(
      name, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
  return Compiler(*services_.devices[device], services_.cache)
      .build("#line 1 \"" + name + "\"\n" + request.source, options);
}

void Program::build(std::size_t device) {
  Build& build = builds_[device];
  const ProgramSummary& summary = *build.summary;
  const std::string& name = services_.devices[device]->name();
  bool rewritten = false;
  if (!build.error && !build.program) {
    build.error = attempt([&] {
      // What was not analysed cannot run beside what was: its footprints are unknown.
      if (!summary.failure.empty()) throw BuildError(name, summary.failure);
      try {
        build.program = Compiler(*services_.devices[device], services_.cache)
                            .build_cached(summary.rewritten,
                                          fmt::to_string(fmt::join(summary.rewritten_options, " ")),
                                          summary.kernels.size(), occasion_);
        rewritten = true;
      } catch (const BuildError& error) {
        build.program = build_original(device);
        services_.log.warn(fmt::format("{} can only run whole launches: {}", name, error.what()));
      }
    });
  }
  for (const Signature& signature : signatures_) {
    DeviceKernel& kernel = build.kernels.emplace_back();
    const std::exception_ptr error =
        build.error ? build.error
                    : attempt([&] { kernel = make_kernel(device, signature, rewritten); });
    if (error) kernel.unusable = message_of(error);
  }
  if (build.error) services_.log.debug(message_of(build.error));
  {
    const std::lock_guard lock(mutex_);
    settled_ |= scheduler::only(device);
  }
  changed_.notify_all();
  services_.built();
}

DeviceKernel Program::make_kernel(std::size_t device, const Signature& signature,
                                  bool rewritten) const {
  const Build& build = builds_[device];
  const KernelSummary* own = find_kernel(*build.summary, signature.summary.name);
  if (!own) throw DeviceError("its source has no such kernel");
  if (!same_parameters(signature.summary, *own))
    throw DeviceError("its kernel has other parameters");
  cl_device_id id = services_.devices[device]->hardware().id;
  DeviceKernel result;
  result.kernel =
      cl::Kernel(YOKE_CL_CREATE(clCreateKernel, build.program.get(), own->name.c_str()));
  result.rewritten = rewritten;
  result.required_local = own->required_local;
  result.max_group = YOKE_CL_INFO(std::size_t, clGetKernelWorkGroupInfo, result.kernel.get(), id,
                                  CL_KERNEL_WORK_GROUP_SIZE);
  result.local_bytes = YOKE_CL_INFO(cl_ulong, clGetKernelWorkGroupInfo, result.kernel.get(), id,
                                    CL_KERNEL_LOCAL_MEM_SIZE);
  return result;
}

void Program::wait_beyond(scheduler::Team known) const {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] {
    return settled() != known || std::cmp_equal(std::popcount(known), builds_.size());
  });
}

void Program::wait() const {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return std::cmp_equal(std::popcount(settled()), builds_.size()); });
}

}  // namespace yoke::core
