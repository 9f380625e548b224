// Whether launches split, along what, and how their buffers travel.
#include "tests/kernels/support.hpp"
#include "tests/support/catch.hpp"

namespace yoke::testing {
namespace {

using Kind = kernels::Travel::Kind;
using scheduler::Combine;

/// The body is on line 2.
Launch line(const std::string& body, const std::string& options = "",
            const std::string& before = "") {
  return {before + "kernel void k(global int* a, global int* b) { int i = get_global_id(0);\n" +
              body + "}",
          grid({1 << 16}, {64}),
          {words(1 << 16), words(1 << 16)},
          options};
}

TEST_CASE("a gather replicates its table, and a scatter merges") {
  const Launch gather = line("b[i] = a[b[i]];");
  CHECK(gather.travel(0) == Kind::replicated);
  CHECK(gather.travel(1) == Kind::partitioned);
  CHECK(gather.verdict().travel[0].replicated_bytes == 4 << 16);
  CHECK_THAT(gather.verdict().travel[0].cause, mentions("test.cl:2: reads 'a'"));
  const Launch scatter = line("b[a[i]] = i;");
  CHECK(scatter.travel(1) == Kind::merged);
  CHECK_THAT(scatter.verdict().travel[1].cause, mentions("depends on data"));
  CHECK(line("b[i] = 1;").travel(0) == Kind::untouched);
}

TEST_CASE("merges work at the width of the narrowest store to the same bytes") {
  const auto [body, width] = GENERATE(table<std::string, Bytes>({
      {"if (a[i]) *b = 1;", 4},
      {"((global char*)b)[a[i]] = 1;", 1},
      {"((global long*)b)[a[i]] = 1;", 8},
      {"((global int4*)b)[a[i]] = 1;", 8},
      {"((global short4*)b)[a[i]].y = 1;", 2},
      {"vstore2((int2)1, 0, b + a[i]);", 4},
      {"b[a[i]] = 1; ((global short*)b)[a[i]] = 2;", 2},
  }));
  CAPTURE(body);
  const Launch launch = line(body);
  REQUIRE(launch.verdict().travel[1].rules.size() == 1);
  const scheduler::MergeRule& rule = launch.verdict().travel[1].rules.front();
  CHECK(rule.combine == Combine::store);
  CHECK(rule.width == width);
  CHECK(rule.region == launch.whole(1).write);
}

TEST_CASE("atomics combine where their results are unused and each byte sees one operator") {
  const auto [body, combine] = GENERATE(table<std::string, Combine>({
      {"atomic_inc(b + a[i]); atomic_sub(b, 2);", Combine::add},
      {"atomic_min(b, a[i]);", Combine::min_signed},
      {"atomic_max((global uint*)b, a[i]);", Combine::max_unsigned},
      {"atomic_and(b, a[i]);", Combine::bit_and},
      {"atomic_or(b, a[i]);", Combine::bit_or},
      {"atom_xor(b, a[i]);", Combine::bit_xor},
      {"a[i] += 1; atomic_add(b, a[i]);", Combine::add},
  }));
  CAPTURE(body);
  const Launch launch = line(body);
  CHECK(launch.verdict().splits());
  CHECK(launch.travel(1) == Kind::combined);
  CHECK(launch.verdict().travel[1].rules.at(0).combine == combine);
  CHECK(launch.whole(1).read == launch.whole(1).write);
}

TEST_CASE("the fields of a struct each get their own rule") {
  const Launch launch =
      line("atomic_add(b + 4 * (i % 9), b[4 * (i % 9) + 2]); atomic_max(b + 4 * (i % 9) + 1, i);");
  REQUIRE(launch.verdict().splits());
  Region covered;
  for (const scheduler::MergeRule& rule : launch.verdict().travel[1].rules) {
    CHECK_FALSE(rule.region.intersects(covered));
    covered |= rule.region;
    if (rule.combine == Combine::add) CHECK(rule.region == elements(0, 1, 9, 4));
    if (rule.combine == Combine::max_signed) CHECK(rule.region == elements(1, 2, 9, 4));
  }
  CHECK(covered == launch.whole(1).write);
}

TEST_CASE("groups that may talk run whole, with the line to blame") {
  const auto [body, cause] = GENERATE(table<std::string, std::string>({
      {"b[atomic_inc(a)] = i;", "exchanges values"},
      {"atomic_cmpxchg(a, 0, i);", "exchanges values"},
      {"atomic_add(a, 1); atomic_max(a, 7);", "another kind of access"},
      {"atomic_add(a, 1); b[i] = *a;", "another kind of access"},
      {"if (i == 0) *a = 1; while (*a == 0) {}", "a loop may wait"},
      {"a[i] = 1; int on = 1; while (on) { if (a[0]) on = 0; }", "a loop may wait"},
      {"local int seen; a[i] = 1; do { seen = a[0]; } while (!seen);", "a loop may wait"},
      {"a[i] = 1; do { if (a[0]) b[i] = 1; } while (!b[i]);", "a loop may wait"},
      {"a[i] = 1; b[i] = ((volatile global int*)a)[i / 2];", "a volatile access (test.cl:2)"},
      {"a[i] = 1; mem_fence(CLK_GLOBAL_MEM_FENCE); b[i] = a[i + 1];", "a global fence"},
      {"printf(\"%d\", i);", "calls printf, whose output"},
      {"__asm__ volatile(\"\");", "inline assembly"},
      {"*(global int*)((size_t)a + i) = 1;", "from an integer"},
      {"((global int* global*)a)[i] = b;", "stores a pointer"},
      {"int elsewhere(void); b[i] = elsewhere();", "'elsewhere'"},
  }));
  CAPTURE(body);
  const std::string reason = line(body).verdict().whole_because;
  CHECK_THAT(reason, mentions("test.cl:2: "));
  CHECK_THAT(reason, mentions(cause));
}

TEST_CASE("what cannot be followed may touch anything") {
  const Launch launch(
      "kernel void k(const global int* a, const global int* b) { *(global int*)(size_t)a = 1; }",
      grid({64}, {8}), {words(100), words(100)});
  CHECK(launch.whole(0).write == elements(0, 100));
  CHECK(launch.whole(1).read == elements(0, 100));
  CHECK(launch.whole(1).write.empty());
  CHECK(launch.kernel().follows_pointers);
  CHECK_FALSE(line("b[i] = a[b[i]];").kernel().follows_pointers);
  CHECK_THAT(line("b[i] = ++calls;", "-cl-std=CL2.0", "global int calls;").verdict().whole_because,
             mentions("program-scope"));
}

TEST_CASE("synchronisation that stays within a piece does not stop a split") {
  const std::string body = GENERATE(
      as<std::string>(), "a[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); b[i] = a[i ^ 1];",
      "b[i] = atomic_inc(a + get_group_id(0));",
      "local int n; atomic_inc(&n); barrier(CLK_LOCAL_MEM_FENCE); a[i] = a[i / 2];",
      "while (a[i] > 1) a[i] /= 2;", "for (int k = 0; k < 4; ++k) if (a[k] > 0) a[i] += a[k];");
  CAPTURE(body);
  CHECK(line(body).verdict().splits());
}

TEST_CASE("a loop's bound is no signal, unless the loop can write it through another argument") {
  const std::string source =
      R"(kernel void k(global int* ends, global int* marks, global int* seen) {
      int i = get_global_id(0);
      for (int e = 0; e < ends[i]; ++e) if (marks[e] < 0) marks[e] = seen[i] = 1;
    })";
  const auto reason = [&](int seen) {
    return Launch(source, grid({1024}, {64}),
                  {buffer(4096, 0), buffer(4096, 1), buffer(4096, seen)})
        .verdict()
        .whole_because;
  };
  CHECK(reason(2).empty());
  CHECK_THAT(reason(0), mentions("a loop that may wait (test.cl:3)"));
}

TEST_CASE("cuts are coarse enough for the proof that pieces keep to themselves") {
  const Launch launch = line("b[i] = atomic_inc(a + i / 256);");
  REQUIRE(launch.verdict().splits());
  CHECK(launch.verdict().granule % 4 == 0);
}

TEST_CASE("the cheapest dimension is split") {
  const auto dimension = [](const std::string& index) {
    return Launch(
               "kernel void k(global int* a) { int x = get_global_id(0), y = get_global_id(1); a[" +
                   index + "] += 1; }",
               grid({256, 256}, {8, 8}), {words(1 << 16)})
        .verdict()
        .dimension;
  };
  CHECK(dimension("y * 256 + x") == 1);
  CHECK(dimension("x * 256 + y") == 0);
  CHECK(dimension("x") == 0);
}

TEST_CASE("declared access narrows what the code cannot show") {
  kernels::Binding rows = words(1024);
  rows.declared = [](const scheduler::Box& items) {
    return elements(static_cast<Bytes>(items.begin[0]), static_cast<Bytes>(items.end[0]));
  };
  const Launch launch("kernel void k(global int* a, global int* b) { a[b[get_global_id(0)]] = 1; }",
                      grid({1024}, {64}), {rows, words(1024)});
  CHECK(launch.piece(1, 2)[0].write == elements(64, 128));
  CHECK(launch.travel(0) == Kind::partitioned);
}

}  // namespace
}  // namespace yoke::testing
