// What takes a process of its own: missing drivers, a missing helper, and exits.
#include <cstdio>
#include <fstream>

#include "runtime/support/install_tree.hpp"
#include "tests/runtime/core/fixture.hpp"

namespace work {
namespace {

/// All that scenario.cpp prints, and then how it ended.
std::string scenario(const std::string& name, const std::string& environment = "") {
  const auto program =
      std::filesystem::canonical("/proc/self/exe").replace_filename("core_scenario");
  const std::string command = "env YOKE_POLICY=even YOKE_DEVICES=" + rigs::mixed().options.devices +
                              " " + environment + " timeout 120 '" + program.string() + "' " +
                              name + " 2>&1; echo status $?";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(popen(command.c_str(), "r"), pclose);
  std::string text;
  for (int c = 0; (c = std::fgetc(output.get())) != EOF;) text += static_cast<char>(c);
  return text;
}

std::string assign(const std::string& variable, const std::filesystem::path& path) {
  return variable + "='" + path.string() + "' ";
}

constexpr const char* kSplitRightly = "right, split\nstatus 0\n";

}  // namespace

TEST_CASE("with no driver, or none with a device, the error says what to install") {
  const std::filesystem::path vendors = rigs::scratch_folder();
  const std::string only_these = assign("OCL_ICD_VENDORS", vendors);
  const char* advice = "install a driver, such as the package pocl-opencl-icd";
  CHECK_THAT(scenario("run", only_these), mentions(advice) && mentions("status 1"));

  std::ofstream(vendors / "missing.icd") << "libno-such-driver.so\n";
  std::filesystem::copy(std::filesystem::path(std::getenv("OCL_ICD_VENDORS")) / "pocl.icd",
                        vendors);
  CHECK_THAT(scenario("run", only_these + "POCL_DEVICES=none"),
             mentions(advice) && mentions("status 1"));
  CHECK(scenario("run", only_these + "YOKE_DEVICES=0,1") == kSplitRightly);
}

TEST_CASE("without the helper a new program runs whole, and a cached one still splits") {
  // The library looks for its helper beside itself.
  const std::filesystem::path elsewhere = rigs::scratch_folder();
  std::filesystem::copy_file(yoke::core::library_folder() / YOKE_LIBRARY, elsewhere / YOKE_LIBRARY);
  const std::string cache = assign("YOKE_CACHE_DIR", rigs::scratch_folder());
  const std::string no_helper =
      cache + "LD_LIBRARY_PATH='" + elsewhere.string() + "':\"$LD_LIBRARY_PATH\"";

  CHECK_THAT(scenario("run", no_helper),
             mentions("warning") && mentions("yoke-helper") && mentions("right, whole\nstatus 0"));
  CHECK(scenario("run", cache) == kSplitRightly);
  CHECK(scenario("run", no_helper) == kSplitRightly);
}

TEST_CASE("processes that start at once share a new cache folder") {
  const std::string cache = assign("YOKE_CACHE_DIR", rigs::scratch_folder() / "cache");
  std::vector<std::future<std::string>> processes(3);
  for (auto& process : processes)
    process = std::async(std::launch::async, [&] { return scenario("run", cache); });
  for (auto& process : processes) CHECK(process.get() == kSplitRightly);
}

TEST_CASE("four PoCL devices can run one kernel at different widths at once") {
  CHECK(scenario("widen", "POCL_MAX_PTHREAD_COUNT=64 YOKE_POLICY=shares:1,2,3,4 YOKE_DEVICES=" +
                              rigs::in_place(4).options.devices) == "split\nstatus 0\n");
}

TEST_CASE("work in flight ends before the process or the runtime does") {
  const char* ending =
      GENERATE("destroy", "return", "exit", "exit-in-view", "exit-in-thread", "exit-in-task");
  const char* staging = GENERATE("YOKE_STAGING=auto", "YOKE_STAGING=always");
  CAPTURE(ending, staging);
  CHECK(scenario(ending, staging) == "right\nstatus 0\n");
}

TEST_CASE("a forked child exits cleanly, and leaves the work to its parent") {
  // To a leak checker, what the parent's threads hold is lost in the child.
  CHECK(scenario("fork", "LSAN_OPTIONS=detect_leaks=0") == "right\nstatus 0\n");
}

TEST_CASE("the library finds the drivers that `yoke run` hides from the loader") {
  CHECK(scenario("run", assign("YOKE_VENDORS", std::getenv("OCL_ICD_VENDORS")) +
                            assign("OCL_ICD_VENDORS", rigs::scratch_folder())) == kSplitRightly);
}

}  // namespace work
