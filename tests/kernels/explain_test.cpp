// `yoke explain`, run as a user runs it.
#include <fmt/core.h>

#include "tests/kernels/support.hpp"
#include "tests/support/catch.hpp"

namespace yoke::testing {
namespace {

/// Explains a file of a few kernels.
Outcome explain(const std::string& arguments) {
  const TemporaryFolder folder;
  const std::string file = folder.write("my kernels.cl", R"(
kernel void smooth(global float* in, global float* out, int n) {
  int i = get_global_id(0);
  if (i > 0 && i < n - 1) out[i] = in[i - 1] + in[i + 1];
}
kernel void permute(global int* from, global int* table, global int* to) {
  int i = get_global_id(0);
  to[from[i]] = table[from[i] * SCALE];
}
kernel void append(global int* count, global int* list) { list[atomic_inc(count)] = 1; }
kernel void fill(write_only image2d_t picture) {
  write_imagef(picture, (int2)(get_global_id(0), get_global_id(1)), 0.5f);
})");
  return run_command(fmt::format("YOKE_CACHE_DIR='{}' '{}' explain '{}' --options=-DSCALE=2 {}",
                                 folder.path().string(), YOKE_COMMAND, file, arguments));
}

TEST_CASE("explain shows what each piece reads and writes") {
  const Outcome outcome = explain("smooth -g 1024 -l 64 -a n=1000 -a in=1000 -a out=1000");
  CHECK(outcome.succeeded);
  CHECK(outcome.output == R"(smooth: 1024 work-items in groups of 64
  splits along dimension 0, which has 16 groups
  in is partitioned: each device gets the part that it uses
  out is partitioned: each device gets the part that it uses
  groups [0, 8), in bytes
    reads      in [0, 2052)
    overwrites out [4, 2048)
  groups [8, 16), in bytes
    reads      in [2044, 4000)
    overwrites out [2048, 3996)
)");
}

TEST_CASE("explain names the line behind each fallback, and what it was not told") {
  const Outcome outcome = explain("");
  CHECK(outcome.succeeded);
  CHECK_THAT(outcome.output, mentions("table is replicated"));
  CHECK_THAT(outcome.output, mentions("my kernels.cl:8: reads 'table' at an index that depends"));
  CHECK_THAT(outcome.output, mentions("to is merged"));
  CHECK_THAT(outcome.output, mentions("my kernels.cl:10: an atomic on 'count'"));
  CHECK_THAT(outcome.output, mentions("in, out, n (use --arg)"));
}

TEST_CASE("explain takes aliases, offsets and images") {
  CHECK_THAT(explain("smooth -g 64 -l 8 --offset 100 -a n=999 -a in=999 -a out=in").output,
             mentions("may write  in = out [400, 528)"));
  CHECK_THAT(explain("fill -g 64,64 -p 4 -a picture=64,64").output,
             mentions("overwrites picture [4096, 8192)"));
}

TEST_CASE("explain says what is wrong with a question") {
  const auto [arguments, complaint] = GENERATE(table<std::string, std::string>({
      {"sharpen", "no kernel 'sharpen', only smooth, permute"},
      {"smooth -a m=1", "no parameter is called 'm'"},
      {"smooth -a n", "NAME=VALUE"},
      {"smooth -a n=many", "'many' is not an integer"},
      {"smooth -a n=5000000000", "does not fit"},
      {"smooth -a n=1,2", "takes 1 number"},
      {"smooth -a in=0", "is not a size"},
      {"smooth -a in=n", "not a buffer"},
      {"smooth -g 1000 -l 128", "128 does not divide the global size 1000"},
      {"smooth -g 64,64 -l 8", "as many dimensions"},
      {"smooth -g 0", "--global"},
  }));
  const Outcome outcome = explain(arguments);
  CHECK_FALSE(outcome.succeeded);
  CHECK_THAT(outcome.output, mentions(complaint));
}

}  // namespace
}  // namespace yoke::testing
