// Mistakes in programs and launches: each is named, and leaves the runtime usable.
#include <fstream>

#include "tests/runtime/core/fixture.hpp"

namespace work {

TEST_CASE("a build error carries the device, the log and the user's own line") {
  Fixture f;
  try {
    f.runtime.build("kernel void k(global int* x) {\n\n  x[0] = no_such_name;\n}");
    FAIL("it was built");
  } catch (const yoke::BuildError& error) {
    CHECK(error.device() == f.runtime.devices()[0].name);
    CHECK_THAT(error.log(), mentions(":3:") && mentions("no_such_name"));
    CHECK_THAT(error.what(), mentions(error.device()) && mentions(error.log()));
  }
  CHECK(f.works());
}

TEST_CASE("a build error in a file names the file, and a missing file is named too") {
  Fixture f;
  const std::filesystem::path folder = rigs::scratch_folder();
  std::ofstream(folder / "main.cl") << "#include \"part.h\"\nkernel void k() {}\n";
  std::ofstream(folder / "part.h") << "\nint broken = ;\n";
  CHECK_ERROR(BuildError, mentions("part.h:2:"), f.runtime.build_file(folder / "main.cl"));
  CHECK_ERROR(ArgumentError, mentions("absent.cl"), f.runtime.build_file(folder / "absent.cl"));
  CHECK_ERROR(ArgumentError, mentions("directory"), f.runtime.build_file(folder));
}

TEST_CASE("bad build options are named") {
  Fixture f;
  CHECK_ERROR(BuildError, mentions("-cl-no-such-option"),
              f.runtime.build(kSource, "-cl-no-such-option"));
  CHECK_ERROR(ArgumentError, mentions("en dash"), f.runtime.build(kSource, "\u2013DX=1"));
  CHECK(f.works());
}

TEST_CASE("byte-order marks and other systems' line ends are accepted") {
  Fixture f;
  std::string windows = "\xEF\xBB\xBF", wide = "\xFF\xFE";
  for (const char c : std::string_view(kSource)) {
    windows += c == '\n' ? "\r\n" : std::string(1, c);
    wide += {c, '\0'};
  }
  const std::vector<std::string> names{"scale", "stir", "blend", "count"};
  CHECK(f.runtime.build(windows).kernel_names() == names);
  CHECK(f.runtime.build(wide).kernel_names() == names);
}

TEST_CASE("a wrong kernel name lists the right ones") {
  Fixture f;
  CHECK_ERROR(ArgumentError, mentions("\"scales\"") && mentions("scale, stir, blend, count"),
              f.runtime.build(kSource).kernel("scales"));
  CHECK_ERROR(ArgumentError, mentions("none"), f.runtime.build("").kernel("k"));
}

TEST_CASE("wrong arguments are named, and nothing is submitted") {
  Fixture f;
  const yoke::Kernel& scale = f.kernels.scale;
  const Words in = words(1);
  const auto out = f.zeros();
  std::vector<float> floats(kCount);
  std::vector<std::uint64_t> longs(kCount);

  CHECK_ERROR(ArgumentError, mentions("takes 3 arguments, but got 2"),
              scale.launch(line(), out, out));
  CHECK_ERROR(ArgumentError, mentions("takes 3 arguments, but got 4"),
              scale.launch(line(), out, out, 1, 2));
  CHECK_ERROR(ArgumentError, mentions("argument 0") && mentions("got a value"),
              scale.launch(line(), 1, out, 1));
  CHECK_ERROR(ArgumentError, mentions("uint factor") && mentions("got a Buffer"),
              scale.launch(line(), out, out, out));
  CHECK_ERROR(ArgumentError, mentions("got a Local"),
              scale.launch(line(), yoke::Local<unsigned>(4), out, 1));
  CHECK_ERROR(ArgumentError, mentions("factor") && mentions("got float"),
              scale.launch(line(), out, out, 1.5F));
  CHECK_ERROR(ArgumentError, mentions("cannot hold -1"), scale.launch(line(), out, out, -1));
  CHECK_ERROR(ArgumentError, mentions("cannot hold 4294967296"),
              scale.launch(line(), out, out, std::int64_t{1} << 32));
  CHECK_ERROR(ArgumentError, mentions("elements of float"),
              scale.launch(line(), floats, out, 1).wait());
  CHECK_ERROR(ArgumentError, mentions("elements of uint64_t"),
              scale.launch(line(), longs, out, 1).wait());
  CHECK_ERROR(ArgumentError, mentions("argument 1") && mentions("const range"),
              scale.launch(line(), in, in, 1).wait());
  CHECK_ERROR(ArgumentError, mentions("never allocated"),
              scale.launch(line(), yoke::Buffer<unsigned>(), out, 1));
  CHECK_ERROR(ArgumentError, mentions("another runtime"),
              scale.launch(line(), Fixture().zeros(), out, 1));

  CHECK_NOTHROW(f.runtime.finish());
  CHECK(same(contents(out), Words(kCount)));
  CHECK(f.works());
}

TEST_CASE("wrong ranges are named") {
  Fixture f;
  const auto x = f.zeros();
  const auto launch = [&](const yoke::NDRange& range) { f.kernels.stir.launch(range, x, 1); };
  using yoke::NDRange;
  CHECK_ERROR(ArgumentError, mentions("negative") && mentions("-5"), launch({-5}));
  CHECK_ERROR(ArgumentError, mentions("1 to 3 dimensions"), launch({1, 1, 1, 1}));
  CHECK_ERROR(ArgumentError, mentions("local size has 2"), launch(NDRange({64}).local({8, 8})));
  CHECK_ERROR(ArgumentError, mentions("offset has 2"), launch(NDRange({64}).offset({8, 8})));
  CHECK_ERROR(ArgumentError, mentions("local size 0"), launch(NDRange({64}).local({0})));
  CHECK_ERROR(ArgumentError, mentions("16384") && mentions("limit"),
              launch(NDRange({kCount}).local({kCount})));
  CHECK_ERROR(ArgumentError, mentions("too large"), launch({1 << 30, 1 << 30}));
  CHECK(same(contents(x), Words(kCount)));
  CHECK(f.works());
}

TEST_CASE("a required local size is the default, and local memory has its limits") {
  Fixture f;
  const yoke::Kernel kernel = f.runtime
                                  .build(R"(
    __attribute__((reqd_work_group_size(32, 1, 1)))
    kernel void k(global uint* out, local uint* spare) { out[get_global_id(0)] = get_local_size(0); }
  )")
                                  .kernel("k");
  const auto out = f.zeros();
  using Local = yoke::Local<unsigned>;
  CHECK_ERROR(ArgumentError, mentions("64") && mentions("requires 32"),
              kernel.launch(line(), out, Local(1)));
  CHECK_ERROR(ArgumentError, mentions("no elements"), kernel.launch({kCount}, out, Local(0)));
  CHECK_ERROR(ArgumentError, mentions("local memory"),
              kernel.launch({kCount}, out, Local(1 << 30)));
  kernel.launch({kCount}, out, Local(1));
  CHECK(same(contents(out), Words(kCount, 32)));
}

TEST_CASE("Buffers of impossible sizes and slices beyond the end are refused") {
  Fixture f;
  CHECK_ERROR(ArgumentError, mentions("negative"), f.runtime.buffer<int>(-1));
  CHECK_ERROR(ArgumentError, mentions("limit"), f.runtime.buffer<int>(SIZE_MAX / 2));
  CHECK_ERROR(ArgumentError, mentions("bounds"), f.zeros(10).slice(6, 5));
  CHECK_ERROR(ArgumentError, mentions("bounds"), f.zeros(10).slice(2, SIZE_MAX));
  CHECK_ERROR(ArgumentError, mentions("never allocated"), yoke::Buffer<int>().read());
  CHECK(f.zeros(0).read().size() == 0);
  CHECK(f.works());
}

TEST_CASE("a launch that would write beyond an argument is refused") {
  Fixture f;
  Words few(10), none;
  CHECK_ERROR(ArgumentError, mentions("x\", has 40 bytes") && mentions("as far as 65536"),
              f.kernels.stir.launch(line(), few, 1).wait());
  CHECK_ERROR(ArgumentError, mentions("has 0 bytes"),
              f.kernels.stir.launch(line(), none, 1).wait());
  CHECK_ERROR(ArgumentError, mentions("has 65532 bytes"),
              f.kernels.stir.launch(line(), f.zeros().slice(1, kCount - 1), 1));
  CHECK(few == Words(10));
  CHECK(f.works());
}

TEST_CASE("a kernel that the driver takes only as it was written sees the whole of an odd range") {
  Fixture f(quiet(rigs::staged(2).options));
  // The analysis drops the #undef, so PoCL's macro breaks the rewritten source.
  const yoke::Program program = f.runtime.build(R"(
      #undef POCL_DEVICE_ADDRESS_BITS
      kernel void k(global uint* x) {
        uint POCL_DEVICE_ADDRESS_BITS = get_global_size(0);
        x[get_global_id(0)] = POCL_DEVICE_ADDRESS_BITS + get_global_offset(0);
      })");
  Words x(1009);
  program.kernel("k").launch({1009}, x).wait();
  CHECK(same(x, Words(1009, 1009)));
}

TEST_CASE("pointers that a kernel only compares keep their distance") {
  Fixture f;
  const yoke::Program program = f.runtime.build(R"(
      kernel void k(global uint* x, global uint* a, global uint* b, global uint* c) {
        x[get_global_id(0)] = a == c ? 0 : b - a;
      })");
  Words x(kCount), both(64), other(64);
  program.kernel("k").launch(line(), x, both, std::span(both).subspan(16), other).wait();
  CHECK(same(x, Words(kCount, 16)));
}

}  // namespace work
