#include "tests/kernels/support.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace yoke::testing {
namespace {

std::vector<kernels::Binding> numbered(std::vector<kernels::Binding> bindings) {
  int next = 0;
  for (kernels::Binding& binding : bindings) {
    if (binding.size > 0 && binding.allocation < 0) binding.allocation = next;
    next = std::max(next, binding.allocation + 1);
  }
  return bindings;
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "yoke test XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() { std::filesystem::remove_all(path_); }

std::string TemporaryFolder::write(const std::string& name, const std::string& contents) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << contents;
  return path_ / name;
}

Outcome run_command(const std::string& command) {
  const TemporaryFolder folder;
  const std::string file = folder.write("output", "");
  const int status = std::system((command + " >'" + file + "' 2>&1").c_str());
  std::ostringstream output;
  output << std::ifstream(file, std::ios::binary).rdbuf();
  return {status == 0, output.str()};
}

kernels::ProgramSummary summarise(const kernels::Request& request) {
  const TemporaryFolder folder;
  const Outcome answer =
      run_command("'" YOKE_HELPER "' <'" + folder.write("request", encode(request)) + "'");
  if (!answer.succeeded) throw std::runtime_error("the helper failed: " + answer.output);
  return kernels::decode_summary(answer.output);
}

kernels::ProgramSummary compile(const std::string& source, const std::string& options) {
  kernels::ProgramSummary program = summarise({source, options, "test.cl", {}});
  if (!program.failure.empty()) throw std::runtime_error(program.failure);
  return program;
}

kernels::Binding buffer(Bytes bytes, int allocation, Bytes offset) {
  kernels::Binding binding;
  binding.allocation = allocation;
  binding.offset = offset;
  binding.size = bytes;
  return binding;
}

kernels::Binding image(std::int64_t width, std::int64_t height, std::int64_t depth) {
  kernels::Binding binding = words(width * height * depth);
  binding.image = {width, height, depth, 4, 4 * width, 4 * width * height};
  return binding;
}

scheduler::Grid grid(const std::vector<std::uint64_t>& global,
                     const std::vector<std::uint64_t>& local) {
  scheduler::Grid result{.dimensions = static_cast<unsigned>(global.size())};
  std::ranges::copy(global, result.global.begin());
  std::ranges::copy(local, result.local.begin());
  return result;
}

Launch::Launch(const std::string& source, const scheduler::Grid& grid,
               std::vector<kernels::Binding> bindings, const std::string& options)
    : program_(compile(source, options)),
      model_({&kernel()}, grid, numbered(std::move(bindings))) {}

}  // namespace yoke::testing
