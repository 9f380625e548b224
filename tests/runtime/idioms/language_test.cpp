// Features of OpenCL C that the analysis has to see through.
#include "tests/runtime/idioms/trial.hpp"

#include <filesystem>
#include <fstream>

namespace idioms {

constexpr Traffic kOnceEachWay{.in = kBytes, .out = kBytes};

TEST_CASE("the direction of a buffer comes from the code, not from const") {
  splits(
      "kernel void k(global int* in, global int* out, global int* unused) { out[get_global_id(0)] "
      "= in[get_global_id(0)]; }",
      kLine, kOnceEachWay, random_ints(kN), random_ints(kN), random_ints(kN));
}

TEST_CASE("helpers carry pointers in, and out again") {
  splits(R"(
    global int* row(global int* base, int y, int side) { return base + y * side; }
    void put(global int* to, int x, int value) { to[x] = value; }
    void find(int* x, int* y) { *x = get_global_id(0); *y = get_global_id(1); }
    kernel void k(global int* in, global int* out, int side) {
      int x, y;
      find(&x, &y);
      put(row(out, y, side), x, ~row(in, y, side)[side - 1 - x]);
    })",
         kSquare, kOnceEachWay, random_ints(kN), random_ints(kN), kSide);
}

TEST_CASE("a kernel that calls another kernel splits") {
  splits(R"(
    kernel void inner(global int* in, global int* out) { out[get_global_id(0)] = in[get_global_id(0)] ^ get_group_id(0); }
    kernel void k(global int* in, global int* out) { inner(in, out); })",
         kLine, kOnceEachWay, random_ints(kN), random_ints(kN));
}

TEST_CASE("a store to one field of a struct keeps the others") {
  struct Particle {
    int position, velocity;
    std::array<char, 8> tag;
  };
  splits(R"(
    typedef struct { uint position, velocity; char tag[8]; } Particle;
    kernel void k(global Particle* particles) {
      global Particle* own = &particles[get_global_id(0)];
      own->position += own->velocity;
      own->tag[3] = 1;
    })",
         NDRange({kN / 4}).local({64}), kOnceEachWay, random_bits<Particle>(kN / 4));
}

TEST_CASE("a struct passed by value shapes the footprint") {
  struct Window {
    short shift;
    int pitch;
  };
  splits(R"(
    typedef struct { short shift; int pitch; } Window;
    kernel void k(global int* in, global int* out, Window window) {
      int i = get_global_id(1) * window.pitch + get_global_id(0);
      out[i] = in[i + window.shift];
    })",
         kSquare, kOnceEachWay, random_ints(2 * kN), random_ints(kN), Window{999, kSide});
}

TEST_CASE("vector loads, stores and casts have their own widths") {
  const std::string copy =
      GENERATE("vstore4(~vload4(i, in), i, out);",
               "((global float4*)out)[i] = convert_float4(((global int4*)in)[i].wzyx >> 8);",
               "vstore3(vload3(0, in + 4 * i + 1), 0, out + 4 * i); out[4 * i + 3] = in[4 * i];",
               "vstore16(vload16(i, (global uchar*)in).sfedcba9876543210, i, (global uchar*)out);");
  splits("kernel void k(global int* in, global int* out) { int i = get_global_id(0);" + copy + "}",
         NDRange({kN / 4}).local({64}), kOnceEachWay, random_ints(kN), random_ints(kN));
}

TEST_CASE("half-precision loads and stores are two bytes wide") {
  splits(R"(
    kernel void k(global uint* in, global half* out) {
      int i = get_global_id(0);
      vstore_half((float)(in[i] % 1024), i, out);
    })",
         kLine, {.in = kBytes, .out = kBytes / 2}, random_ints(kN), random_bits<std::uint16_t>(kN));
}

TEST_CASE("indices made with mad24, division, remainders and shifts stay narrow") {
  const std::string index = GENERATE(
      "mad24((int)get_group_id(0), 64, (int)get_local_id(0))", "mul24(i / side, side) + i % side",
      "(i >> 4 << 4) + (15 - (i & 15))", "side * side - 1 - i", "i / 2");
  splits(
      "kernel void k(global int* in, global int* out, int side) { int i = get_global_id(0); out[i] "
      "= in[" +
          index + "]; }",
      kLine, {.in = kBytes, .out = kBytes, .in_each = 2 * kRow}, random_ints(kN), random_ints(kN),
      kSide);
}

TEST_CASE("pointers advanced in a loop stay within their rows") {
  splits(R"(
    kernel void k(global uint* in, global uint* out, int side) {
      in += get_global_id(0) * side;
      out += get_global_id(0) * side;
      uint sum = 0;
      for (int left = side; left > 0; --left) *out++ = sum += *in++;
    })",
         NDRange({kSide}).local({8}), kOnceEachWay, random_ints(kN), random_ints(kN), kSide);
}

TEST_CASE("asynchronous copies of a work-group count as its accesses") {
  splits(R"(
    kernel void k(global int* in, global int* out) {
      local int tile[64];
      event_t loaded = async_work_group_copy(tile, in + 64 * get_group_id(0), 64, 0);
      wait_group_events(1, &loaded);
      tile[get_local_id(0)] ^= get_global_id(0);
      barrier(CLK_LOCAL_MEM_FENCE);
      event_t stored = async_work_group_strided_copy(out + 128 * get_group_id(0), tile, 64, 2, 0);
      wait_group_events(1, &stored);
    })",
         kLine, {.in = 3 * kBytes, .out = 2 * kBytes}, random_ints(kN), random_ints(2 * kN));
}

TEST_CASE("built-ins that write through a pointer count as stores") {
  splits(R"(
    kernel void k(global uint* in, global float* whole, global int* exponents, global float* rest) {
      int i = get_global_id(0);
      float x = (in[i] % 65536 + 1) * 0.125f;
      rest[i] = fract(x, whole + i) + frexp(x, &exponents[i]);
    })",
         kLine, {.in = kBytes, .out = 3 * kBytes}, random_ints(kN), random_bits<float>(kN),
         random_ints(kN), random_bits<float>(kN));
}

TEST_CASE("a constant table goes to every device, and nothing else does") {
  splits(R"(
    kernel void k(global uint* in, constant int* table, global int* out) {
      out[get_global_id(0)] = table[in[get_global_id(0)] % 256];
    })",
         kLine, {.in = kBytes, .out = kBytes, .in_each = 1024}, random_ints(kN), random_ints(256),
         random_ints(kN));
}

TEST_CASE("an include found through a relative -I is analysed and rewritten too") {
  const std::filesystem::path folder = "idioms_include";
  std::filesystem::create_directory(folder);
  std::ofstream(folder / "index.h")
      << "int own() { return get_group_id(0) * WIDTH + get_local_id(0); }\n";
  const Source source{
      "#include \"index.h\"\nkernel void k(global int* in, global int* out) { out[own()] = "
      "~in[own()]; }",
      "-I idioms_include -D WIDTH=64"};
  splits(source, kLine, kOnceEachWay, random_ints(kN), random_ints(kN));
  std::filesystem::remove_all(folder);
}

TEST_CASE("a pointer that went through an integer is still followed, or the launch runs whole") {
  const std::string hidden =
      GENERATE("(global int*)((size_t)out + 4 * (n - 1 - i))",
               "(global int*)(((size_t)(out + n - 1 - i) ^ (size_t)key) ^ (size_t)(key * 3 / 3))");
  runs_whole(
      "kernel void k(global int* in, global int* out, int n, int key) { int i = get_global_id(0); "
      "*" +
          hidden + " = in[i]; }",
      kLine, "pointer", random_ints(kN), random_ints(kN), kN, 12345);
}

TEST_CASE("pointers kept in a private array may each be the one that is written") {
  const auto split_or_explained = [](const yoke::Report& report) {
    if (!report.split()) return check_whole(report, "pointer");
    check_split(report, {.in_each = 3 * kBytes, .out_each = 3 * kBytes});
  };
  compare(R"(
    kernel void k(global uint* in, global int* odd, global int* even) {
      int i = get_global_id(0);
      global int* targets[2] = {even, odd};
      targets[in[i] % 2][i] = i;
    })",
          kLine, split_or_explained, random_ints(kN), random_ints(kN), random_ints(kN));
}

TEST_CASE("control flow by switch and goto hides no store") {
  // Oclgrind gets a switch on two bits wrong, hence the remainder.
  splits(R"(
    kernel void k(global uint* in, global int* out) {
      int i = get_global_id(0), j = 0;
    again:
      switch ((in[i] >> 2 * j) % 5) {
        case 0: out[4 * i + j] = 1; break;
        case 1: ++j;
        case 2: if (j < 4) out[4 * i + j] = 2; break;
        default: return;
      }
      if (++j < 4) goto again;
    })",
         kLine, {.in = 5 * kBytes, .out = 4 * kBytes, .in_each = 16, .out_each = 16},
         random_ints(kN), random_ints(4 * kN));
}

TEST_CASE("inline assembly, which may do anything, runs whole") {
  // PoCL 5 and 6, whose devices are named "cpu", abort the process when they compile this.
  if (!staged(2).devices()[0].name.starts_with("pthread")) return;
  Ints in = random_ints(kN), out(kN);
  const yoke::Kernel kernel = kernel_of(staged(2), R"(
    kernel void k(global int* in, global int* out) {
      __asm__ volatile("" ::: "memory");
      out[get_global_id(0)] = ~in[get_global_id(0)];
    })");
  check_whole(kernel.launch(kLine, in, out).report(), "assembly");
  CHECK(same(out, inverted(in)));
}

TEST_CASE("calls that fan out beyond any budget get a bounded analysis and the right result") {
  // 2^14 calls in all, none of which runs.
  std::string source = "void f0(global int* x, int i) { x[i] = 0; }\n";
  for (int depth = 1; depth <= 14; ++depth) {
    const std::string callee = "f" + std::to_string(depth - 1);
    source +=
        "__attribute__((noinline)) void f" + std::to_string(depth) + "(global int* x, int i) {";
    source.append(callee).append("(x, 2 * i);").append(callee).append("(x, 2 * i + 1); }\n");
  }
  source += R"(
    kernel void k(global int* in, global const int* const_out) {
      global int* out = (global int*)const_out;
      if (in[get_global_id(0)] < 0) f14(out, 0);
      out[get_global_id(0)] = ~in[get_global_id(0)];
    })";
  Ints in = counting(kN), out(kN);
  check_whole(kernel_of(staged(2), source).launch(kLine, in, out).report(), "too");
  CHECK(same(out, inverted(in)));
}

}  // namespace idioms
