// What the pieces of each idiom touch, to the byte.
#include "tests/kernels/support.hpp"
#include "tests/support/catch.hpp"

namespace yoke::testing {
namespace {

/// A kernel over 1024 work-items in groups of 64, of which the piece is the items [256, 512).
struct Line {
  static constexpr Bytes kSize = 1 << 16;

  explicit Line(const std::string& body, int n = 1000)
      : launch(
            "kernel void k(global int* in, global int* out, int n) {"
            "  int i = get_global_id(0); " +
                body + "}",
            grid({1024}, {64}), {words(kSize), words(kSize), value(n)}),
        in(launch.piece(4, 8)[0]),
        out(launch.piece(4, 8)[1]) {}

  Launch launch;
  scheduler::Footprint in;
  scheduler::Footprint out;
};

/// A kernel over 512 x 256 work-items in groups of 16 x 16.
Launch plane(const std::string& body, int w = 512, int h = 256) {
  return {
      "kernel void k(global float* in, global float* out, int w, int h) {"
      "  int x = get_global_id(0), y = get_global_id(1); " +
          body + "}",
      grid({512, 256}, {16, 16}),
      {words(w * h), words(w * h), value(w), value(h)}};
}

TEST_CASE("a store is exact and certain, however its index is written") {
  const auto [body, expected] = GENERATE(table<std::string, Region>({
      {"out[i] = 1;", elements(256, 512)},
      {"if (i < n / 2) out[i] = 1;", elements(256, 500)},
      {"if (i >= 300) return; out[i] = 1;", elements(256, 300)},
      {"bool ok = i > 299 && i < 400; if (ok) out[i] = 1;", elements(300, 400)},
      {"if (in[i] > 0) out[i] = 1; else out[i] = 2;", elements(256, 512)},
      {"switch (in[i]) { case 1: out[i] = 1; break; default: out[i] = 2; }", elements(256, 512)},
      {"out[n - 1 - i] = 1;", elements(488, 744)},
      {"out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = 1;", elements(256, 512)},
      {"int j = get_group_id(0) * 64 + get_local_id(0); if (j < 300) out[j] = 1;",
       elements(256, 300)},
      {"if (get_local_id(0) == 0) out[get_group_id(0)] = 1;", elements(4, 8)},
      {"out[(get_num_groups(0) - 1 - get_group_id(0)) * 64 + get_local_id(0)] = 1;",
       elements(512, 768)},
      {"for (int k = 0; k < 3; ++k) out[i + k * n] = 1;", elements(256, 512, 3, 1000)},
      {"for (int k = 0; k < 4; ++k) out[4 * i + k] = 1;", elements(1024, 2048)},
      {"for (uint k = 4; k-- > 0;) out[4 * i + k] = 1;", elements(1024, 2048)},
      {"int k = 0; do out[4 * i + k] = 1; while (++k != 4);", elements(1024, 2048)},
      {"for (int j = i; j < 2400; j += get_global_size(0)) out[j] = 1;",
       elements(256, 512, 2, 1024) | elements(2304, 2400)},
      {"for (int j = 8 * i; j < min(8 * i + 8, 3001); ++j) out[j] = 1;", elements(2048, 3001)},
      {"global int* p = out + i; for (int k = 0; k < 3; ++k, p += n) *p = 1;",
       elements(256, 512, 3, 1000)},
      {"for (global int *p = out + 2 * i, *end = p + 2; p < end; ++p) *p = 1;",
       elements(512, 1024)},
      {"global int* p = out + 6 * i;"
       "for (int a = 0; a < 2; ++a) for (int b = 0; b < 3; ++b) *p++ = 1;",
       elements(1536, 3072)},
      {"int k = 0; for (; k + 2 <= 5; k += 2) vstore2((int2)1, 0, out + 5 * i + k);"
       "for (; k < 5; ++k) out[5 * i + k] = 1;",
       elements(1280, 2560)},
      {"out[i / 100 * 100 + i % 100] = 1;", elements(256, 512)},
      {"int row = i / 100; out[row * 200 + (i - row * 100)] = 1;",
       elements(456, 500) | elements(600, 700, 2, 200) | elements(1000, 1012)},
      {"out[(i & 127) * 1000 + (i >> 7)] = 1;", elements(2, 4, 66, 1000)},
      {"out[i ^ 256] = 1;", elements(0, 256)},
      {"out[i << 1] = 1; out[i << 1 | 1] = 1;", elements(512, 1024)},
      {"out[(i + 700) % n] = 1;", elements(956, 1000) | elements(0, 212)},
      {"out[mad24(i, 1, n)] = 1;", elements(1256, 1512)},
      {"out[(uchar)(i + 1)] = 1;", elements(0, 256)},
      {"out[(uint)i + 0xffffff00u] = 1;", elements(0, 256)},
      {"out[min(i, 300)] = 1;", elements(256, 301)},
      {"vstore4((int4)1, i, out);", elements(1024, 2048)},
      {"vstore3((int3)1, i, out);", elements(768, 1536)},
      {"vstore_half2((float2)1, i, (global half*)out);", elements(256, 512)},
      {"((global int4*)out)[i] = 1;", elements(1024, 2048)},
      {"typedef struct { int a[3]; } S; ((global S*)out)[i] = ((global S*)in)[i];",
       elements(768, 1536)},
      {"sincos(1.0f, (global float*)out + i);", elements(256, 512)},
      {"local int t[64]; async_work_group_copy(out + 64 * get_group_id(0), t, 64, 0);",
       elements(256, 512)},
      {"int k = 0; while (k < n && in[k] != 0) ++k; out[i] = k;", elements(256, 512)},
      {"(n > 0 ? out : in + 7)[i] = 1;", elements(256, 512)},
      {"global int* p = i < 300 ? out : in; for (int k = 0; k < 2; ++k, p += n) p[i] = 1;",
       elements(256, 300, 2, 1000)},
      {"if (any((int2)(i, -i) >= (int2)(400, -299))) return; out[i] = 1;", elements(300, 400)},
      {"if (all((int2)(i, -i) < (int2)(400, -299))) out[i] = 1;", elements(300, 400)},
      {"if (__builtin_expect(i < 300, 1)) out[i] = 1;", elements(256, 300)},
      {"bool done = 0; for (int k = 0; k < 3; ++k) { done = i < 300 + k; if (k == n) break; }"
       "if (done) out[i] = 1;",
       elements(256, 302)},
  }));
  CAPTURE(body);
  const Line line(body);
  CHECK(line.out.write == expected);
  CHECK(line.out.overwritten == expected);
  CHECK(line.out.read.empty());
  CHECK(line.launch.verdict().splits());
}

TEST_CASE("a store that may not happen, or whose bytes may be read, is not certain") {
  const auto [body, expected] = GENERATE(table<std::string, Region>({
      {"if (in[i] > 0) out[i] = 1;", elements(256, 512)},
      {"out[i] += 1;", elements(256, 512)},
      {"out[i] = out[1023 - i];", elements(256, 512)},
      {"for (int k = 0; k < 4; ++k) { if (in[k]) break; out[4 * i + k] = 1; }",
       elements(1024, 2048)},
      {"for (int k = 0; k < 4; ++k) if (in[k]) return; out[i] = 1;", elements(256, 512)},
      {"int c = 0; for (int k = 0; k < 4; ++k) if (in[k]) out[4 * i + c++] = 1;",
       elements(1024, 2048)},
      {"bool on = i < 300; for (int k = 0; k < n; ++k) if (in[k]) on = false; if (on) out[i] = 1;",
       elements(256, 300)},
      {"(in[0] ? in : out)[i] = 1;", elements(256, 512)},
      {"out[in[i] & 255] = 1;", elements(0, 256)},
      {"int j = in[i]; if (j >= 0 && j < n) out[j] = 1;", elements(0, 1000)},
      {"out[in[i]] = 1;", elements(0, Line::kSize)},
      {"out[i / (n - 1000)] = 1;", elements(0, Line::kSize)},
      {"out[mul24(i, n << 14)] = 1;", elements(0, Line::kSize)},
      {"((global int3*)out)[i] = (int3)(i);", elements(1024, 2048)},
  }));
  CAPTURE(body);
  const Line line(body);
  CHECK(line.out.write == expected);
  CHECK(line.out.overwritten.empty());
}

TEST_CASE("a variable that a loop sets from a test of itself does not just grow") {
  const Line line("int t = 1; for (int k = 0; k < n; ++k) { out[t] = 1; t = !t; }");
  CHECK(line.out.write.contains(elements(0, 2)));
}

TEST_CASE("a loop ends with the first of its conditions to fail") {
  const Line line("int k = 0; while (k < i && k < 10) ++k; out[k] = 1;");
  CHECK(line.out.write == elements(10, 11));
}

TEST_CASE("reads take their halo and no more") {
  const auto [expression, expected] = GENERATE(table<std::string, Region>({
      {"s = in[i - 1] + in[i + 1];", elements(255, 513)},
      {"for (int d = -3; d <= 3; ++d) s += in[clamp(i + d, 0, 512)];", elements(253, 513)},
      {"s = in[i > 256 ? i - 1 : i];", elements(256, 511)},
      {"s = in[i == 256 ? n : i - 1];", elements(256, 511) | elements(1000, 1001)},
      {"const int d[3] = {-2, 0, 5}; for (int k = 0; k < 3; ++k) s += in[i + d[k]];",
       elements(254, 517)},
      {"for (int k = 0; k < 8; ++k) s += in[k * n + i];", elements(256, 512, 8, 1000)},
      {"for (int j = i; j < n; ++j) s += in[j];", elements(256, 1000)},
      {"for (size_t j = i; j > 0; --j) s += in[n + j];", elements(1001, 1512)},
      {"for (int k = 0; k < min(out[i], 4); ++k) s += in[4 * i + k];", elements(1024, 2048)},
      {"for (int d = 32; d > 0; d /= 2) s += in[i + d];", elements(257, 544)},
      {"for (int d = 1; d < 8; d *= 2) s += in[d * n + i];",
       elements(1256, 1512, 2, 1000) | elements(4256, 4512)},
      {"s = in[sub_sat((uint)i, 300u)] + in[add_sat((uchar)i, (uchar)250)];",
       elements(0, 212) | elements(250, 256)},
      {"int near[3] = {i - 9, i, i + n}; for (int k = 0; k < 3; ++k) s += in[near[k]];",
       elements(247, 512) | elements(1256, 1512)},
      {"int near[2] = {i, i + 1}; for (int k = 0; k < 2; ++k) { s += in[near[k]]; near[1] = 0; }",
       elements(0, Line::kSize)},
      {"s = vload4(0, in + i).w;", elements(256, 515)},
      {"s = in[4 * i];", elements(1024, 2045)},
      {"s = in[abs(i - 300)];", elements(0, 212)},
      {"local int t[8]; async_work_group_strided_copy(t, in + get_group_id(0), 8, n, 0);",
       elements(4, 8, 8, 1000)},
  }));
  CAPTURE(expression);
  const Line line("int s = 0; " + expression + " out[i] = s;");
  CHECK(line.in.read == expected);
  CHECK(line.in.write.empty());
}

TEST_CASE("a padded image is cut into rows, with a halo") {
  const Launch launch = plane(R"(
    if (x >= w || y >= h) return;
    float sum = 0;
    for (int dy = -2; dy <= 2; ++dy)
      for (int dx = -2; dx <= 2; ++dx)
        sum += in[clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)];
    out[y * w + x] = sum;)",
                              500, 250);
  CHECK(launch.verdict().dimension == 1);
  CHECK(launch.piece(2, 4)[0].read == elements(30 * 500, 66 * 500));
  CHECK(launch.piece(2, 4)[1].overwritten == elements(32 * 500, 64 * 500));
  CHECK(launch.whole(1).overwritten == elements(0, 500 * 250));
}

TEST_CASE("a periodic halo reaches the far edge only") {
  const Launch launch = plane("out[y * w + x] = in[(y + h - 1) % h * w + (x + 1) % w];");
  CHECK(launch.piece(0, 1)[0].read == (elements(0, 15 * 512) | elements(255 * 512, 256 * 512)));
}

TEST_CASE("borders keep their old bytes unless a branch stores them too") {
  const std::string inside = "if (x > 0 && y > 0 && x < w - 1 && y < h - 1) out[y * w + x] = 1;";
  CHECK(plane(inside).piece(0, 1)[1].overwritten == elements(513, 1023, 15, 512));
  CHECK(plane(inside + "else out[y * w + x] = 0;").piece(0, 1)[1].overwritten ==
        elements(0, 16 * 512));
}

TEST_CASE("a transpose writes columns that no other piece does") {
  const Launch launch = plane("out[x * h + y] = in[y * w + x];");
  const kernels::Footprints piece =
      launch.model().footprints(launch.model().grid().slab(1, {2, 4}));
  CHECK(piece[1].write == elements(32, 64, 512, 256));
  CHECK(piece[1].overwritten == piece[1].write);
  CHECK(launch.travel(1) == kernels::Travel::Kind::partitioned);
}

TEST_CASE("the columns of a tiled transpose travel in one copy") {
  const Launch launch = plane(R"(
      int left = get_group_id(0) * 16, top = get_group_id(1) * 16;
      out[y * w + x] = in[(left + get_local_id(1)) * h + top + get_local_id(0)];)");
  const Region read = launch.model().footprints(launch.model().grid().slab(1, {2, 4}))[0].read;
  CHECK(read == elements(32, 64, 512, 256));
  CHECK(read.rects().size() == 1);
}

TEST_CASE("symmetric pairs make an L for each piece") {
  const Launch launch(R"(kernel void k(global int* m, int n) {
      int i = get_global_id(0);
      for (int j = i; j < n; ++j) m[i * n + j] = m[j * n + i] = 1;
    })",
                      grid({512}, {64}), {words(512 * 512), value(512)});
  CHECK(launch.piece(2, 4)[0].write == (elements(128 * 513, 129 * 512, 128, 512) |
                                        elements(128 * 513, 128 * 513 + 128, 384, 512)));
}

TEST_CASE("helpers, structs and vectors carry pointers and sizes") {
  struct Size {
    std::int32_t unused;
    std::int16_t pitch;
  };
  const Launch launch(R"(
    typedef struct { int unused; short pitch; } Size;
    typedef struct { global float* data; Size size; } View;
    inline global float* at(View v, int2 p) { return v.data + p.y * v.size.pitch + p.x; }
    kernel void k(global float* out, Size size, int2 shift) {
      View v = {out, size};
      *at(v, (int2)(get_global_id(0), get_global_id(1)) + shift) = 1;
    })",
                      grid({64, 64}, {64, 1}),
                      {words(1 << 16), value(Size{0, 200}), value(std::array{3, 1})});
  CHECK(launch.piece(0, 10)[0].overwritten == elements(203, 267, 10, 200));
}

TEST_CASE("ids are exact beyond 32 bits, and wrap where the kernel narrows them") {
  scheduler::Grid far = grid({256}, {64});
  far.offset[0] = (1ULL << 32) - 128;
  const Launch launch(R"(kernel void k(global int* a, global int* b) {
      a[get_global_id(0) - get_global_offset(0)] = b[(uint)get_global_id(0)];
    })",
                      far, {words(1000), words(1000)});
  CHECK(launch.piece(1, 3)[0].overwritten == elements(64, 192));
  CHECK(launch.piece(1, 3)[1].read == elements(0, 64));
}

TEST_CASE("a short last group ends with the range") {
  const Launch launch("kernel void k(global int* a) { a[get_global_id(0)] = 1; }",
                      grid({1009}, {64}), {words(2000)});
  CHECK(launch.piece(15, 16)[0].write == elements(960, 1009));
}

TEST_CASE("a store to every other element preloads one run, not a comb") {
  const Line line("out[2 * i] = 1;");
  CHECK(line.out.write == elements(512, 1023));
  CHECK((line.out.write - line.out.overwritten).solid());
  CHECK_FALSE(line.out.overwritten.intersects(elements(513, 514, 255, 2)));
}

TEST_CASE("a pointer into the middle of its memory can reach back") {
  kernels::Binding end = words(256);
  end.pointer = 1024;
  const Launch launch("kernel void k(global int* end) { end[-1 - (int)get_global_id(0)] = 1; }",
                      grid({256}, {64}), {end});
  CHECK(launch.piece(0, 1)[0].overwritten == elements(192, 256));
}

TEST_CASE("arguments that overlap share a footprint") {
  const Launch launch(
      "kernel void k(global int* a, global int* b) { a[get_global_id(0)] = b[get_global_id(0)]; }",
      grid({256}, {64}), {buffer(1024, 0, 0), buffer(1024, 0, 512)});
  CHECK(launch.whole(0).read == Region(512, 1536));
  CHECK(launch.whole(0).overwritten == Region(0, 512));
}

TEST_CASE("footprints cover every variant, and are certain only where all agree") {
  const std::string source = "kernel void k(global int* a) { a[get_global_id(0) + SHIFT] = 1; }";
  const kernels::ProgramSummary one = compile(source, "-DSHIFT=0");
  const kernels::ProgramSummary other = compile(source, "-D SHIFT=10");
  const kernels::LaunchModel model({&one.kernels[0], &other.kernels[0]}, grid({64}, {8}),
                                   {buffer(4000, 0)});
  CHECK(model.whole()[0].write == elements(0, 74));
  CHECK(model.whole()[0].overwritten == elements(10, 64));
}

TEST_CASE("images are cut into pixels, with the halo that sampling needs") {
  const auto [read, expected] = GENERATE(table<std::string, Region>({
      {"read_imagef(in, p)", elements(16 * 100, 32 * 100)},
      {"read_imagef(in, given, p + (int2)(1, -2))", elements(14 * 100 + 1, 30 * 100)},
      {"read_imagef(in, linear, convert_float2(p) + 0.5f)", elements(15 * 100, 33 * 100)},
      {"read_imagef(in, linear, (float2)(p.x, p.y - 1.5f))", elements(13 * 100, 31 * 100)},
      {"read_imagef(in, scaled, convert_float2(p))", elements(0, 100 * 60)},
  }));
  CAPTURE(read);
  const Launch launch(R"(
    constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    constant sampler_t scaled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
    kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t given) {
      int2 p = (int2)(get_global_id(0), get_global_id(1));
      if (p.x < get_image_width(out)) write_imagef(out, p, )" +
                          read + "); }",
                      grid({112, 64}, {16, 16}), {image(100, 60), image(100, 60), value(0x12U)});
  CHECK(launch.piece(1, 2)[0].read == expected);
  CHECK(launch.piece(3, 4)[1].overwritten == elements(48 * 100, 60 * 100));
  CHECK(launch.verdict().travel[1].rules.at(0).width == 4);
}

TEST_CASE("the layers of an array image are its slices") {
  const Launch launch(R"(kernel void k(write_only image1d_array_t out) {
      write_imagei(out, (int2)(get_global_id(0), get_global_id(1)), 1);
    })",
                      grid({64, 8}, {64, 1}), {image(64, 1, 8)});
  CHECK(launch.piece(2, 4)[0].overwritten == elements(128, 256));
}

}  // namespace
}  // namespace yoke::testing
