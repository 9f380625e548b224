#include "runtime/programs/analyser.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>

#include "kernels/digest.hpp"
#include "runtime/programs/compiler.hpp"
#include "runtime/support/file.hpp"
#include "runtime/support/install_tree.hpp"

namespace yoke::core {
namespace {

/// Runs the helper on files in memory, which unlike pipes cannot fill up or raise SIGPIPE.
std::string run_helper(std::string_view request) {
  std::string helper = library_folder() / "yoke" / "yoke-helper";
  const std::array<File, 3> streams{File(memfd_create("request", MFD_CLOEXEC)),
                                    File(memfd_create("summary", MFD_CLOEXEC)),
                                    File(memfd_create("errors", MFD_CLOEXEC))};
  if (!streams[2] || !streams[0].write_all(request)) {
    throw std::system_error(errno, std::generic_category(), "cannot write to " + helper);
  }
  lseek(streams[0].get(), 0, SEEK_SET);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i].get(), i);
  const std::array<char*, 2> arguments{helper.data(), nullptr};
  pid_t child = 0;
  const int error =
      posix_spawn(&child, helper.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + helper);

  // A program that ignores SIGCHLD gets no status; the answer then has to speak for itself.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  const File& output = streams[status == 0 ? 1 : 2];
  lseek(output.get(), 0, SEEK_SET);
  std::string text = output.read_all().value_or("");
  if (status != 0) throw std::runtime_error(helper + " failed: " + text.substr(0, 1000));
  return text;
}

bool is_current(const kernels::ProgramSummary& summary) {
  const auto unchanged = [](const auto& include) { return read_included(include).has_value(); };
  const auto exists = [](const std::string& path) { return access(path.c_str(), F_OK) == 0; };
  return std::ranges::all_of(summary.includes, unchanged) &&
         std::ranges::none_of(summary.absent, exists);
}

}  // namespace

std::optional<std::string> read_included(const kernels::IncludedFile& include) {
  const File file(open(include.path.c_str(), O_RDONLY | O_CLOEXEC));
  std::optional<std::string> bytes = file ? file.read_all() : std::nullopt;
  if (bytes && kernels::digest(*bytes) != include.digest) bytes.reset();
  return bytes;
}

kernels::ProgramSummary Analyser::analyse(const kernels::Request& request) const {
  const std::string question = kernels::encode(request);
  // Which file an #include names can depend on the working folder.
  std::error_code ignored;
  const std::string folder =
      question.find("include") == std::string::npos ? "" : std::filesystem::current_path(ignored);
  const std::string key = DiskCache::key({kernels::analysis_version(), question, folder});
  if (const std::optional<std::string> saved = cache_.get(key)) {
    try {
      kernels::ProgramSummary summary = kernels::decode_summary(*saved);
      if (is_current(summary)) return summary;
    } catch (const std::runtime_error&) {
      // The entry is made anew below.
    }
  }
  kernels::ProgramSummary summary;
  try {
    const std::string answer = run_helper(question);
    summary = kernels::decode_summary(answer);
    // A failure may be for a missing file, whose coming would go unnoticed.
    if (summary.failure.empty()) cache_.put(key, answer);
  } catch (const std::runtime_error& error) {
    summary.failure = error.what();
  }
  return summary;
}

/// Asks the helper, and the device for the macros that the source consults, until they agree.
Analyser::Summary Analyser::analyse_for(const Device& device, kernels::Request request) {
  try {
    for (;;) {
      Summary& answer = answers_[kernels::encode(request)];
      if (!answer) answer = std::make_shared<kernels::ProgramSummary>(analyse(request));
      if (answer->unsettled_macros.empty()) return answer;
      const std::size_t known = request.macros.size();
      request.macros.merge(
          Compiler(device, cache_).predefined(answer->unsettled_macros, request.options));
      if (request.macros.size() == known) throw DeviceError("its macros do not settle");
    }
  } catch (const std::exception& error) {
    auto failed = std::make_shared<kernels::ProgramSummary>();
    failed->failure = error.what();
    return failed;
  }
}

}  // namespace yoke::core
