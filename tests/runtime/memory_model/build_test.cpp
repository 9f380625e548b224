// Files, options, the cache, and devices that sit a kernel out.
#include <fstream>

#include "tests/runtime/memory_model/support.hpp"
#include "tests/runtime/support/test_driver.hpp"

namespace memory_model {
namespace {

/// A kernel in one folder, with one header beside it and one in another.
struct Project {
  Project() {
    std::ofstream(main / "add.cl") << R"(
      #include "near.h"
      #include <far.h>
      kernel void add(global int* data) { data[get_global_id(0)] += NEAR + FAR + GIVEN; })";
    std::ofstream(main / "near.h") << "#define NEAR 1\n";
    std::ofstream(other / "far.h") << "#define FAR 20\n";
  }

  /// What the kernel adds, when split.
  int added(yoke::Runtime& runtime, const std::string& options) const {
    const Ints before = random_values<int>(256, 1);
    Ints data = before;
    const yoke::Program program =
        runtime.build_file(main / "add.cl", "-I " + other.string() + " " + options);
    CHECK(program.kernel("add").launch(line(256), data).report().split());
    CHECK(data.front() - before.front() == data.back() - before.back());
    return data.back() - before.back();
  }

  std::filesystem::path main = rigs::scratch_folder(), other = rigs::scratch_folder();
};

std::string log_of(const std::string& source, const std::string& options) {
  try {
    staged().build(source, options);
  } catch (const yoke::BuildError& error) {
    return error.log();
  }
  return "(it built)";
}

}  // namespace

TEST_CASE("programs load from files, with includes, macros, a standard and fast math") {
  const Project project;
  on_every_rig([&](yoke::Runtime& runtime) {
    CHECK(project.added(runtime,
                        "-DGIVEN=300 -cl-std=CL1.2 -cl-fast-relaxed-math -cl-mad-enable") == 321);
  });
}

TEST_CASE("the cache serves a later runtime, until an option or an included file changes") {
  const Project project;
  yoke::Options options = rigs::staged(2).with("even");
  options.cache_dir = rigs::scratch_folder();
  const auto compiles = [&](const std::string& flags, int expected) {
    yoke::Runtime runtime(options);
    const test_driver::Fault counter({.call = "clCreateProgramWithSource"});
    CHECK(project.added(runtime, flags) == expected);
    return test_driver::Fault::calls() > 0;
  };
  CHECK(compiles("-DGIVEN=300", 321));
  CHECK_FALSE(compiles("-DGIVEN=300", 321));
  CHECK(compiles("-DGIVEN=400", 421));
  std::ofstream(project.other / "far.h") << "#define FAR 30\n";
  CHECK(compiles("-DGIVEN=300", 331));
}

TEST_CASE("a failed build names its cause") {
  constexpr const char* kFine = "kernel void k() {}";
  CHECK_THAT(log_of("\nkernel void k() { missing = 1; }", ""),
             mentions(":2:") && mentions("missing"));
  CHECK_THAT(log_of("#include \"absent.h\"\n", ""), mentions("absent.h"));
  CHECK_THAT(log_of(kFine, "-cl-no-such-option"), mentions("-cl-no-such-option"));
  CHECK_THAT(refusal([&] { staged().build(kFine, "\u2013cl-mad-enable"); }), mentions("en dash"));
  CHECK_THAT(refusal([&] { staged().build(kFine, "-cl\u2013mad-enable"); }), mentions("en dash"));
  CHECK_THAT(refusal([] { staged().build_file(rigs::scratch_folder() / "absent.cl"); }),
             mentions("absent.cl"));
}

TEST_CASE("a device that cannot build a kernel sits it out, and the report says why") {
  on_every_rig([](yoke::Runtime& runtime) {
    const yoke::Program program = runtime.build(
        "#ifdef NO_DOUBLES\n#error doubles are needed\n#endif\n"
        "kernel void k(global double* data) { data[get_global_id(0)] += 0.5; }",
        "", {{.devices = device(runtime, 1), .options = "-DNO_DOUBLES"}});
    std::vector<double> data(256, 1);
    const yoke::Report report = program.kernel("k").launch(line(256), data).report();
    CHECK(std::ranges::count(data, 1.5) == 256);
    CHECK_THAT(report.devices[1].note, mentions("doubles are needed"));
    CHECK_THAT(report.reason, mentions("sat out"));
  });
}

TEST_CASE("a device with too little local or constant memory, or too small groups, sits out") {
  // GPUs and Oclgrind have lower limits than PoCL.
  const std::optional<rigs::Rig> rig = rigs::with_gpu() ? rigs::with_gpu() : rigs::with_oclgrind();
  if (!rig) return;
  const yoke::Kernel kernel = runtime_of(*rig)
                                  .build(R"(
    kernel void k(constant int* table, local int* scratch, global int* out) {
      scratch[get_local_id(0)] = table[get_local_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = scratch[1];
    })")
                                  .kernel("k");
  const auto note = [&](int group, int constants, int locals) {
    const Ints table = random_values<int>(constants, 2);
    Ints out(8192);
    const auto done =
        kernel.launch(NDRange({8192}).local({group}), table, yoke::Local<int>(locals), out);
    const yoke::Report report = done.report();
    CHECK(std::ranges::count(out, table[1]) == 8192);
    CHECK(report.split() == report.devices[1].note.empty());
    return report.devices[1].note;
  };
  CHECK(note(64, 2048, 2048).empty());
  CHECK_THAT(note(2048, 2048, 2048), mentions("local size 2048"));
  CHECK_THAT(note(64, 17'000, 2048), mentions("constant argument has 68000 bytes"));
  CHECK_THAT(note(64, 2048, 17'000), mentions("local memory"));
}

}  // namespace memory_model
