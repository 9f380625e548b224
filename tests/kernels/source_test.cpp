// What the helper makes of source text: signatures, macros, includes and odd files.
#include <fmt/core.h>

#include "kernels/digest.hpp"
#include "tests/kernels/support.hpp"
#include "tests/support/catch.hpp"

namespace yoke::testing {
namespace {

using kernels::ParameterKind;
using kernels::ProgramSummary;

/// What 64 work-items of the program's one kernel write to its one buffer.
Region written_by(const ProgramSummary& program) {
  CAPTURE(program.failure);
  REQUIRE(program.failure.empty());
  return kernels::LaunchModel({&program.kernels.at(0)}, grid({64}, {8}), {buffer(4000, 0)})
      .whole()[0]
      .write;
}

const std::string kShifted = "kernel void k(global int* a) { a[get_global_id(0) + SHIFT] = 1; }\n";

TEST_CASE("a signature tells what each parameter is, and the code which are written") {
  const kernels::KernelSummary kernel = compile(R"(
    __attribute__((reqd_work_group_size(8, 2, 1)))
    kernel void k(global float3* in, global uchar* const restrict out, constant short* table,
                  local int* scratch, long2 shift, float scale, write_only image2d_t picture) {
      out[shift.x] = in[0].x * scale + *table;
    })")
                                            .kernels.at(0);
  CHECK(kernel.required_local == scheduler::Index3{8, 2, 1});
  std::vector<ParameterKind> kinds;
  std::vector<std::string> written;
  std::vector<std::string> shaping;
  for (const kernels::Parameter& parameter : kernel.parameters) {
    kinds.push_back(parameter.kind);
    if (parameter.written) written.push_back(parameter.name);
    if (parameter.shapes_footprints) shaping.push_back(parameter.name);
  }
  using enum ParameterKind;
  CHECK(kinds == std::vector{global, global, constant, local, value, value, image});
  CHECK(written == std::vector<std::string>{"out"});
  CHECK(shaping == std::vector<std::string>{"shift"});
  CHECK(kernel.parameters[0].type == "global float3*");
  CHECK(kernel.parameters[0].bytes == 16);
  CHECK(kernel.parameters[0].number_bytes == 4);
}

TEST_CASE("only a kernel that cannot see its groups may be given any local size") {
  const ProgramSummary program = compile(R"(
    int lane(void) { return get_local_id(0); }
    kernel void blind(global int* a) { a[get_global_id(0)] = get_global_size(0); }
    kernel void by_helper(global int* a) { *a = lane(); }
    kernel void by_memory(global int* a) { local int t; atomic_inc(&t); }
    kernel void by_barrier(global int* a) { barrier(CLK_GLOBAL_MEM_FENCE); })");
  for (const kernels::KernelSummary& kernel : program.kernels) {
    CHECK(kernel.sees_groups == (kernel.name != "blind"));
  }
}

TEST_CASE("a macro that depends on the device is asked for, and then obeyed") {
  const std::string test = GENERATE(as<std::string>(), "#ifdef cl_nv_thing", "#if cl_nv_thing > 1",
                                    "#if defined(cl_nv_thing) && !defined(MINE)");
  kernels::Request request{
      test + "\n#define SHIFT 10\n#else\n#define SHIFT 0\n#endif\n" + kShifted, "", "test.cl", {}};
  CHECK(summarise(request).unsettled_macros == std::vector<std::string>{"cl_nv_thing"});
  request.macros["cl_nv_thing"] = "2";
  CHECK(summarise(request).unsettled_macros.empty());
  CHECK(written_by(summarise(request)) == elements(10, 74));
  request.macros["cl_nv_thing"] = std::nullopt;
  CHECK(written_by(summarise(request)) == elements(0, 64));
}

TEST_CASE("a byte-order mark, CRLF and non-ASCII comments change nothing") {
  const auto source = [](const std::string& comment, const std::string& end) {
    return fmt::format("// {0}{1}#define SHIFT \\{1}  5 /* {0} */{1}{2}", comment, end, kShifted);
  };
  const std::string plain = encode(compile(source("plain", "\n")));
  CHECK(encode(compile(source("plain", "\r\n"))) == plain);
  CHECK(encode(compile("\xEF\xBB\xBF" + source("plain", "\n"))) == plain);
  CHECK(encode(compile(source("Gr\u00F6\u00DFe \u884C\u5217", "\n"))) == plain);
  CHECK(encode(compile(source("Latin-1: \xE9\xFF", "\n"))) == plain);
}

TEST_CASE("includes are found and recorded, whatever their paths hold") {
  const TemporaryFolder folder;
  const std::string header =
      "\xEF\xBB\xBF#define SHIFT 5\r\nvoid poke(global int* a) { *a = 1; }\r\n";
  const std::filesystem::path path = folder.write("d\u00E9j\u00E0 vu/my shift.h", header);
  const std::string source = "#include \"my shift.h\"\n" + kShifted;
  const std::string parent = path.parent_path();
  const ProgramSummary program = GENERATE(true, false)
                                     ? summarise({source, "-I \"" + parent + '"', "test.cl", {}})
                                     : summarise({source, "", parent + "/my kernel.cl", {}});
  CHECK(written_by(program) == elements(5, 69));
  CHECK(program.rewritten_options.empty());
  REQUIRE(program.includes.size() == 1);
  CHECK(program.includes[0].path == path.string());
  CHECK(program.includes[0].digest == kernels::digest(header));
}

TEST_CASE("a file that comes with the request needs no disk") {
  const ProgramSummary program = summarise({"#include \"shift.h\"\n" + kShifted,
                                            "-I nowhere",
                                            "test.cl",
                                            {},
                                            {{"nowhere/shift.h", "#define SHIFT 7\n"}}});
  CHECK(written_by(program) == elements(7, 71));
  CHECK(program.includes.empty());
}

TEST_CASE("a failure names the user's own line") {
  const std::string source = "#define TWICE(x) \\\n  2 * x\n\nkernel void k() { TWICE(oops); }";
  CHECK_THAT(summarise({source, "", "mine.cl", {}}).failure, mentions("mine.cl:4:"));
  CHECK_THAT(summarise({"\n#include \"absent.h\"", "", "mine.cl", {}}).failure,
             mentions("mine.cl:2:"));
}

TEST_CASE("pipes become buffers in an OpenCL C that every driver has, and run whole") {
  const ProgramSummary program = compile(R"(
    typedef struct { int a; float b; } Packet;
    kernel void k(write_only pipe Packet out) {
      Packet packet = {1, 2};
      reserve_id_t id = work_group_reserve_write_pipe(out, get_local_size(0));
      if (is_valid_reserve_id(id)) write_pipe(out, id, get_local_id(0), &packet);
      work_group_commit_write_pipe(out, id);
    })",
                                         "-cl-std=CL2.0");
  CHECK(program.rewritten_options == std::vector<std::string>{"-cl-std=CL1.2"});
  CHECK(program.kernels.at(0).parameters.at(0).bytes == 8);
  const kernels::LaunchModel model({&program.kernels[0]}, grid({64}, {8}), {buffer(4000, 0)});
  CHECK(model.whole()[0].write == Region(0, 4000));
  CHECK_THAT(model.verdict().whole_because, mentions("test.cl:5: uses a pipe"));
}

TEST_CASE("a packet may come from a buffer or go to one") {
  const Launch launch(R"(
    kernel void k(global int* from, global int* to, write_only pipe int out, read_only pipe int in) {
      write_pipe(out, from + get_global_id(0));
      read_pipe(in, reserve_read_pipe(in, 1), 0, to + get_global_id(0));
    })",
                      grid({64}, {8}), {words(100), words(100), words(100), words(100)},
                      "-cl-std=CL2.0");
  CHECK(launch.whole(0).read == elements(0, 64));
  CHECK(launch.whole(1).write == elements(0, 64));
  CHECK(launch.whole(1).overwritten.empty());
}

}  // namespace
}  // namespace yoke::testing
