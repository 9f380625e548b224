// The helper's answers, which also come from the cache. What is read has to be safe to evaluate.
#include "kernels/launch_model.hpp"
#include "runtime/programs/analyser.hpp"
#include "tests/fuzz/campaign.hpp"

namespace fuzz {
namespace {

using yoke::scheduler::Region;
namespace kernels = yoke::kernels;

constexpr const char* kKernels[] = {
    R"(kernel void k(global const float* in, global float* out, int w, int h) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x >= w || y >= h) return;
      out[x * h + y] = in[clamp(y - 1, 0, h - 1) * w + (x + 1) % w] + in[mad24(y >> 1, w, x / 3)];
    })",
    R"(kernel void k(global const int4* in, global int* out, uint n, local int* sums) {
      int sum = 0;
      for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        for (int step = 1; step < 9; step *= 2) sum += in[i + step].x;
      sums[get_local_id(0)] = sum;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (get_local_id(0) == 0) out[get_group_id(0) + get_num_groups(0) * get_group_id(1)] = sums[1];
    })",
    R"(kernel void k(global const uchar* in, global int* bins, global short* marks, long first) {
      uchar value = in[first + get_global_id(0) - get_global_offset(0)];
      atomic_add(&bins[value & 63], 1);
      atomic_max(&bins[64], value);
      while (marks[value] == 0 && value > 3) marks[--value] = 1;
    })",
    R"(__attribute__((reqd_work_group_size(8, 4, 1)))
    kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {
      int2 at = (int2)(get_global_id(0), get_global_id(1));
      if (at.x < get_image_width(out)) write_imagef(out, at, read_imagef(in, sampler, at + 1));
    })"};

constexpr yoke::scheduler::Bytes kBytes = 1 << 14;

/// Arguments as the runtime would bind them to these parameters.
std::vector<kernels::Binding> bind(const kernels::KernelSummary& kernel, Mutator& mutator) {
  std::vector<kernels::Binding> bindings;
  int allocations = 0;
  for (const kernels::Parameter& parameter : kernel.parameters) {
    kernels::Binding& binding = bindings.emplace_back();
    if (parameter.is_memory()) {
      binding.allocation = allocations++;
      binding.size = kBytes;
      if (parameter.kind == kernels::ParameterKind::image)
        binding.image = {64, 64, 1, 4, 256, kBytes};
    } else if (parameter.kind != kernels::ParameterKind::local) {
      binding.value.resize(parameter.bytes > 0 && parameter.bytes <= 256 ? parameter.bytes : 4);
      binding.value[0] = static_cast<char>(mutator.below(128));
    }
  }
  return bindings;
}

void evaluate(const kernels::KernelSummary& kernel, Mutator& mutator) {
  const yoke::scheduler::Grid grid{2, {64, 16, 1}, {8, 4, 1}, {mutator.below(3), 0, 0}};
  const kernels::LaunchModel model({&kernel}, grid, bind(kernel, mutator));
  const kernels::Verdict& verdict = model.verdict();
  ensure(verdict.dimension < grid.dimensions && verdict.granule > 0, "the verdict fits the grid");
  const kernels::Footprints piece = model.footprints(grid.slab(verdict.dimension, {1, 3}));
  for (std::size_t m = 0; m < piece.size(); ++m) {
    const yoke::scheduler::Footprint& whole = model.whole().at(m);
    ensure(Region(0, kBytes).contains(whole.read | whole.write), "a launch stays in its memory");
    ensure(whole.read.contains(piece[m].read) && whole.write.contains(piece[m].write),
           "a piece stays within its launch");
  }
}

}  // namespace

TEST_CASE("summaries") {
  const yoke::core::DiskCache no_cache({});
  std::vector<std::string> examples;
  for (const char* source : kKernels) {
    kernels::Request request;
    request.source = source;
    kernels::ProgramSummary summary = yoke::core::Analyser(no_cache).analyse(request);
    INFO(summary.failure);
    REQUIRE(summary.failure.empty());
    REQUIRE(summary.kernels.at(0).accesses);
    // Only drivers read this, and it would draw most of the damage.
    summary.rewritten.clear();
    examples.push_back(kernels::encode(summary));
  }
  campaign(20'000, [&](Mutator& mutator) {
    const std::string input = mutator.archive(mutator.pick(examples));
    kernels::ProgramSummary summary;
    try {
      summary = kernels::decode_summary(input);
    } catch (const std::runtime_error&) {
      return false;
    }
    for (const kernels::KernelSummary& kernel : summary.kernels) evaluate(kernel, mutator);
    return true;
  });
}

TEST_CASE("requests") {
  kernels::Request example;
  example.source = kKernels[0];
  example.options = "-DN=4";
  example.macros = {{"cl_khr_fp64", "1"}, {"__NVPTX__", std::nullopt}};
  const std::string encoded = kernels::encode(example);
  campaign(10'000, [&](Mutator& mutator) {
    const std::string input = mutator.archive(encoded);
    std::string again;
    try {
      again = kernels::encode(kernels::decode_request(input));
    } catch (const std::runtime_error&) {
      return false;
    }
    ensure(kernels::encode(kernels::decode_request(again)) == again, "it survives a round trip");
    return true;
  });
}

}  // namespace fuzz
