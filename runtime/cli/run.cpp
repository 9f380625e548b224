#include "runtime/cli/run.hpp"

#include <filesystem>
#include <fstream>
#include <iostream>

#include "runtime/cli/run_child.hpp"
#include "runtime/cli/run_summary.hpp"
#include "runtime/devices/vendor_path.hpp"
#include "runtime/support/install_tree.hpp"
#include "runtime/support/settings.hpp"

namespace yoke::cli {
namespace {

namespace fs = std::filesystem;

class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = fs::absolute(fs::temp_directory_path()) / "yoke-run-XXXXXX";
    if (!mkdtemp(name.data()))
      throw std::system_error(errno, std::generic_category(), "cannot make " + name);
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// Shows the loader only Yoke, and Yoke what the loader would have seen. A folder is the one kind
/// of value that both loaders take.
void register_icd(const fs::path& folder) {
  const fs::path library = core::library_folder() / "libyoke-icd.so";
  if (!fs::exists(library)) throw std::runtime_error(library.string() + " is missing");
  if (!(std::ofstream(folder / "yoke.icd") << library.string() << std::endl))
    throw std::runtime_error("cannot write to " + folder.string());
  const std::string vendors = core::variable_or(core::kVendorsVariable, core::loader_vendor_path());
  setenv(core::kVendorsVariable, vendors.c_str(), 1);
  // CUDA's build of Khronos's loader puts a file's name right after this.
  setenv("OCL_ICD_VENDORS", (folder / "").c_str(), 1);
  unsetenv("OCL_ICD_FILENAMES");
}

int run_program(const std::vector<std::string>& command, bool summarise) {
  // A bad setting is named here, before the program can take it for a missing device.
  fs::path report = core::Settings::from({}).report;
  const ScratchFolder scratch;
  register_icd(scratch.path());
  if (!summarise) return run_child(command);

  report = fs::absolute(report.empty() ? scratch.path() / "report.jsonl" : report);
  setenv("YOKE_REPORT", report.c_str(), 1);
  const bool is_file = !fs::exists(report) || fs::is_regular_file(report);
  if (!is_file) throw std::runtime_error("--summary needs YOKE_REPORT to be a regular file");
  const auto earlier = static_cast<std::streamoff>(fs::exists(report) ? fs::file_size(report) : 0);
  const int status = run_child(command);
  std::ifstream lines(report);
  print_summary(lines.seekg(earlier), std::cerr);
  return status;
}

}  // namespace

std::vector<std::string> take_program(int& argc, char** argv) {
  if (argc < 2 || argv[1] != std::string_view("run")) return {};
  char** const end = argv + argc;
  char** const first = std::find_if(
      argv + 2, end, [](std::string_view word) { return word == "--" || !word.starts_with('-'); });
  argc = static_cast<int>(first - argv);
  return {first != end && *first == std::string_view("--") ? first + 1 : first, end};
}

void add_run_command(CLI::App& app, std::vector<std::string> program) {
  CLI::App* run = app.add_subcommand(
      "run", "Run an unmodified OpenCL program on all devices: yoke run -- PROGRAM [ARGUMENT...]");
  const CLI::Option* summary =
      run->add_flag("--summary")
          ->description(
              "At the end, print each kernel's launches, time and shares on standard error");
  run->callback([summary, program = std::move(program)] {
    if (program.empty()) throw CLI::RequiredError("PROGRAM");
    end_as(run_program(program, summary->count() > 0));
  });
}

}  // namespace yoke::cli
