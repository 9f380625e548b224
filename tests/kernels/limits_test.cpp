// Source that is too much for the analysis, and summaries that are damaged.
#include <fmt/core.h>

#include <random>

#include "kernels/archive.hpp"
#include "tests/kernels/support.hpp"
#include "tests/support/catch.hpp"

namespace yoke::testing {
namespace {

/// `text` with {0} as each of 1 to `count`, and {1} as the number before that.
std::string repeat(const char* text, int count) {
  std::string result;
  for (int i = 1; i <= count; ++i) result += fmt::format(fmt::runtime(text), i, i - 1);
  return result;
}

Launch large(const std::string& body, const std::string& helpers = "") {
  return {helpers + "kernel void k(global int* a, global int* b) { int i = get_global_id(0);" +
              body + "}",
          grid({1024}, {64}),
          {words(1024), words(1024)}};
}

TEST_CASE("a huge or deeply nested kernel gets a bounded analysis and runs whole") {
  const auto [helpers, body, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"int f0(int x) { return x * 3 + 1; }" +
           repeat("int f{0}(int x) {{ return f{1}(f{1}(x)); }}", 30),
       "b[i] = f30(i);", "too large"},
      {"", repeat("if (a[i] == {0}) b[i] = {0};", 6000), "too many branches"},
      {"", repeat("for (int k{0} = 0; k{0} < 2; ++k{0})", 100) + "b[i] = 1;",
       "test.cl:1: the kernel"},
      {"int f(int x) { return x > 0 ? f(x - 1) : 0; }", "b[i] = f(i);", "recursive"},
      {"", "if (i) goto inside; while (a[i]) { ++i; inside: b[i] = 1; }", "middle of a loop"},
  }));
  const Launch launch = large(body, helpers);
  CHECK_THAT(launch.verdict().whole_because, mentions(cause));
  CHECK(launch.kernel().parameters.size() == 2);
  CHECK(launch.whole(1).write == elements(0, 1024));
}

TEST_CASE("brackets that nest without end are a failure, not a crash") {
  const std::string source = "kernel void k(global int* a) { *a = " + repeat("(", 100000) + "1" +
                             repeat(")", 100000) + "; }";
  CHECK_THAT(summarise({source, "", "test.cl", {}}).failure, mentions("nesting"));
}

TEST_CASE("a long chain of arithmetic is only an unknown index") {
  const Launch launch =
      large("uint h = i;" + repeat("h = h * 31 + (h >> 3);", 500) + "b[i] = a[h % 100];");
  CHECK(launch.piece(0, 1)[0].read == elements(0, 100));
  CHECK(launch.travel(1) == kernels::Travel::Kind::partitioned);
}

TEST_CASE("an evaluation ends however many cases and loop lengths depend on each other") {
  const std::string body = GENERATE(
      "int j = i;" + repeat("if (j % {0} == 1) j += 3;", 20),
      "int j = i;" + repeat("for (int k = 1; k < 3; k *= 2) for (; j < k + {0}; j *= 2) {{}}", 5),
      repeat("if (i % (100 + {0}) != 7)", 200) + "a[i] = 1; int j = i;");
  const Launch launch = large(body + "b[j] = 1;");
  CHECK(launch.piece(8, 9)[1].write.intersects(elements(512, 640)));
}

const std::string& intact_summary() {
  static const std::string bytes = encode(compile(R"(
    kernel void k(global int* a, global int* b, int n) {
      int i = get_global_id(0), k = 0;
      for (; k < n && k < i; k += 2) a[min(i, n) * 4 + k % 3] = b[(i >> 1) - (k << 2 & 15)];
      atomic_add(b + (i > 9 ? k / 2 : a[i]), 1);
      local int t[8];
      async_work_group_copy(t, b + get_group_id(0), n, 0);
    })"));
  return bytes;
}

TEST_CASE("a summary that is cut short or has a changed byte is refused") {
  const std::string& bytes = intact_summary();
  CHECK(encode(kernels::decode_summary(bytes)) == bytes);
  for (std::size_t at = 0; at < bytes.size(); at += 29) {
    std::string changed = bytes;
    changed[at] ^= 4;
    CHECK_THROWS_AS(kernels::decode_summary(changed), std::runtime_error);
    CHECK_THROWS_AS(kernels::decode_summary(bytes.substr(0, at)), std::runtime_error);
  }
  CHECK_THROWS_AS(kernels::decode_request(bytes), std::runtime_error);
}

TEST_CASE("nonsense behind a right checksum is refused, or stays within the arguments") {
  const std::vector<kernels::Token> intact = kernels::unpack(intact_summary());
  std::mt19937_64 random(1);
  int refused = 0;
  int evaluated = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::vector<kernels::Token> tokens = intact;
    const auto number = static_cast<std::int64_t>(random() % 4 == 0 ? random() : random() % 32);
    tokens[random() % tokens.size()] = number;
    kernels::ProgramSummary program;
    try {
      program = kernels::decode_summary(kernels::pack(tokens));
    } catch (const std::runtime_error&) {
      ++refused;
      continue;
    }
    const kernels::LaunchModel model({&program.kernels.at(0)}, grid({256}, {64}),
                                     {buffer(4096, 0), buffer(4096, 1), value(7)});
    CHECK(model.verdict().travel.size() == 2);
    for (const scheduler::Footprint& footprint : model.whole()) {
      CHECK(Region(0, 4096).contains(footprint.read | footprint.write));
    }
    ++evaluated;
  }
  CHECK(refused > 0);
  CHECK(evaluated > 0);
}

}  // namespace
}  // namespace yoke::testing
