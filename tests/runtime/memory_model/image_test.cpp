#include <cstring>

#include "tests/runtime/memory_model/support.hpp"

namespace memory_model {
namespace {

using yoke::Channels;
using yoke::ChannelType;
using yoke::Image;
using Floats = std::vector<float>;

constexpr int kWidth = 48, kHeight = 64, kPixels = kWidth * kHeight;
constexpr yoke::ImageFormat kGrey{Channels::r, ChannelType::float32};
const NDRange kPlane = NDRange({kWidth, kHeight}).local({8, 8});

constexpr const char* kImageKernels = R"(
  constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  #define AT (int2)(get_global_id(0), get_global_id(1))

  kernel void cross_sum(read_only image2d_t in, write_only image2d_t out) {
    write_imagef(out, AT, read_imagef(in, edge, AT + (int2)(0, -1)) + read_imagef(in, edge, AT + (int2)(0, 1)) +
                          read_imagef(in, edge, AT + (int2)(-1, 0)) + read_imagef(in, edge, AT + (int2)(1, 0)));
  }
  kernel void look_up(read_only image2d_t in, sampler_t how, float2 shift, float2 scale, write_only image2d_t out) {
    write_imagef(out, AT, read_imagef(in, how, (convert_float2(AT) + shift) * scale));
  }
  kernel void decode(read_only image2d_t in, int kind, global float4* out) {
    int i = AT.y * get_global_size(0) + AT.x;
    if (kind == 0) out[i] = read_imagef(in, edge, AT);
    else if (kind == 1) out[i] = convert_float4(read_imageui(in, edge, AT));
    else out[i] = convert_float4(read_imagei(in, edge, AT));
  })";

constexpr const char* kDimensionKernels = R"(
  #pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
  #define X get_global_id(0)
  #define Y get_global_id(1)
  #define Z get_global_id(2)
  #define TWICE(name, type, at) kernel void name(read_only type in, write_only type out) { \
    write_imagef(out, at, 2 * read_imagef(in, at)); }
  TWICE(row, image1d_t, (int)X)
  TWICE(rows, image1d_array_t, (int2)(X, Y))
  TWICE(planes, image2d_array_t, (int4)(X, Y, Z, 0))
  TWICE(volume, image3d_t, (int4)(X, Y, Z, 0)))";

Image<float> grey_image(yoke::Runtime& runtime, const Floats& values) {
  Image<float> image = runtime.image<float>({kWidth, kHeight}, kGrey);
  yoke::copy(values, image.pixels()).wait();
  return image;
}

/// Random channels must reach a kernel as themselves divided by `unit`, which is 0 for integers.
template <class Channel, std::size_t N>
void check_format(const yoke::Kernel& decode, yoke::Runtime& runtime, yoke::ImageFormat format,
                  float unit) {
  INFO("channels " << int(format.channels) << ", type " << int(format.type));
  using Pixel = std::array<Channel, N>;
  constexpr std::size_t kCount = 16 * 32;
  const auto channels =
      random_values<Channel>(kCount * N, 1, std::is_signed_v<Channel> ? -127 : 0, 127);
  const Image<Pixel> image = runtime.image<Pixel>({16, 32}, format);
  std::memcpy(&image.pixels().write()[0], channels.data(), kCount * sizeof(Pixel));
  Floats seen(4 * kCount);
  const int kind = unit > 0 ? 0 : std::is_signed_v<Channel> ? 2 : 1;
  const auto done = decode.launch(NDRange({16, 32}).local({8, 8}), image, kind, seen);
  // Drivers need not have the snorm types.
  const bool optional = format.type == ChannelType::snorm8 || format.type == ChannelType::snorm16;
  if (!done.report().split()) CHECK((optional && mentions("format").match(done.report().reason)));
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const std::size_t c = i % N, place = format.channels == Channels::bgra && c < 3 ? 2 - c : c;
    wrong += !(std::abs(seen[i / N * 4 + place] * std::max(unit, 1.0F) - channels[i]) < 0.01);
  }
  CHECK(wrong == 0);
}

}  // namespace

TEST_CASE("a stencil on images is cut with a halo, and its output by rectangle") {
  const Floats values = random_values<float>(kPixels, 1);
  const auto step = [](const Floats& in) {
    const auto at = [&](int x, int y) {
      return in[std::clamp(y, 0, kHeight - 1) * kWidth + std::clamp(x, 0, kWidth - 1)];
    };
    Floats out(kPixels);
    for (int i = 0; i < kPixels; ++i) {
      const int x = i % kWidth, y = i / kWidth;
      out[i] = at(x, y - 1) + at(x, y + 1) + at(x - 1, y) + at(x + 1, y);
    }
    return out;
  };
  on_every_rig([&](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = runtime.build(kImageKernels).kernel("cross_sum");
    const Image<float> a = grey_image(runtime, values), b = grey_image(runtime, values);
    const yoke::Report first = kernel.launch(kPlane, a, b).report();
    const yoke::Report second = kernel.launch(kPlane, b, a).report();
    CHECK((first.split() && second.split()));
    CHECK(bytes_in(first) <= 4 * (kPixels + 2 * kHeight));
    CHECK(bytes_in(second) <= 4 * 2 * kHeight);
    const Floats expected = step(step(values));
    CHECK(a.rectangle({5, 40, 3, 20}).read()(2, 19) == expected[59 * kWidth + 7]);
    CHECK(same(a.pixels().read(), expected));
  });
}

TEST_CASE("sampler arguments clamp, repeat, mirror and interpolate") {
  using yoke::Addressing, yoke::Coordinates, yoke::Filter, yoke::Sampler;
  const Floats values = random_values<float>(kPixels, 2);
  on_every_rig([&](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = runtime.build(kImageKernels).kernel("look_up");
    const Image<float> in = grey_image(runtime, values), out = grey_image(runtime, values);
    // Every look-up is `down` rows below the pixel's centre.
    const auto check = [&](const Sampler& sampler, bool normalised, float down, auto value_at) {
      using Two = std::array<float, 2>;
      const Two scale = normalised ? Two{1.0F / kWidth, 1.0F / kHeight} : Two{1, 1};
      CHECK(kernel.launch(kPlane, in, sampler, Two{0.5F, 0.5F + down}, Two(scale), out)
                .report()
                .split());
      Floats expected(kPixels);
      for (int i = 0; i < kPixels; ++i) expected[i] = value_at(i % kWidth, i / kWidth + int(down));
      CHECK(same(out.pixels().read(), expected));
    };
    const auto at = [&](int x, int y) { return values[y * kWidth + x]; };
    const auto edge = [&](int x, int y) { return at(x, std::min(y, kHeight - 1)); };
    check(Sampler(), false, 20, edge);
    check(Sampler(Filter::nearest, Addressing::clamp), false, 20,
          [&](int x, int y) { return y < kHeight ? at(x, y) : 0; });
    check(Sampler(Filter::nearest, Addressing::repeat, Coordinates::normalised), true, 20,
          [&](int x, int y) { return at(x, y % kHeight); });
    check(Sampler(Filter::nearest, Addressing::mirrored_repeat, Coordinates::normalised), true, 20,
          [&](int x, int y) { return at(x, std::min(y, 2 * kHeight - 1 - y)); });
    check(Sampler(Filter::linear), false, 0.5F,
          [&](int x, int y) { return (edge(x, y) + edge(x, y + 1)) / 2; });
  });
}

TEST_CASE("kernels see the channels of the common formats") {
  on_every_rig([](yoke::Runtime& runtime) {
    const yoke::Kernel k = runtime.build(kImageKernels).kernel("decode");
    check_format<std::uint8_t, 4>(k, runtime, {Channels::rgba, ChannelType::unorm8}, 255);
    check_format<std::uint8_t, 4>(k, runtime, {Channels::bgra, ChannelType::unorm8}, 255);
    check_format<std::uint8_t, 1>(k, runtime, {Channels::r, ChannelType::unorm8}, 255);
    check_format<std::uint16_t, 4>(k, runtime, {Channels::rgba, ChannelType::unorm16}, 65535);
    check_format<std::int8_t, 4>(k, runtime, {Channels::rgba, ChannelType::snorm8}, 127);
    check_format<std::int16_t, 1>(k, runtime, {Channels::r, ChannelType::snorm16}, 32767);
    check_format<std::uint8_t, 4>(k, runtime, {Channels::rgba, ChannelType::uint8}, 0);
    check_format<std::uint16_t, 1>(k, runtime, {Channels::r, ChannelType::uint16}, 0);
    check_format<std::uint32_t, 1>(k, runtime, {Channels::r, ChannelType::uint32}, 0);
    check_format<std::int8_t, 4>(k, runtime, {Channels::rgba, ChannelType::int8}, 0);
    check_format<std::int16_t, 1>(k, runtime, {Channels::r, ChannelType::int16}, 0);
    check_format<std::int32_t, 4>(k, runtime, {Channels::rgba, ChannelType::int32}, 0);
    check_format<float, 4>(k, runtime, {Channels::rgba, ChannelType::float32}, 1);
  });
}

TEST_CASE("a device that lacks a format sits the launch out") {
  // PoCL has no luminance images; GPUs and Oclgrind do.
  const std::optional<rigs::Rig> rig = rigs::with_gpu() ? rigs::with_gpu() : rigs::with_oclgrind();
  if (!rig) return;
  yoke::Runtime& runtime = runtime_of(*rig);
  const auto image =
      runtime.image<std::uint16_t>({kWidth, kHeight}, {Channels::luminance, ChannelType::float16});
  yoke::fill(image.pixels(), 0x3e00);  // 1.5
  Floats seen(4 * kPixels);
  const auto done = runtime.build(kImageKernels).kernel("decode").launch(kPlane, image, 0, seen);
  CHECK_THAT(done.report().devices[0].note, mentions("format"));
  CHECK(std::ranges::count(seen, 1.5F) == 3 * kPixels);
}

TEST_CASE("1-D and 3-D images and image arrays split") {
  on_every_rig([](yoke::Runtime& runtime) {
    const yoke::Program program = runtime.build(kDimensionKernels);
    const auto check = [&](const std::string& name, const NDRange& range, bool layered) {
      INFO(name);
      const auto make = [&] {
        return layered ? runtime.image_array<float>(range.global_size(), kGrey)
                       : runtime.image<float>(range.global_size(), kGrey);
      };
      const Image<float> in = make(), out = make();
      Floats values = random_values<float>(in.width() * in.height() * in.depth(), 3);
      yoke::copy(values, in.pixels()).wait();
      const yoke::Report report = program.kernel(name).launch(range, in, out).report();
      CHECK(report.split());
      CHECK(bytes_in(report) <= 4 * values.size());
      for (float& value : values) value *= 2;
      CHECK(same(out.pixels().read(), values));
    };
    check("row", line(1024), false);
    check("rows", NDRange({24, 12}).local({8, 1}), true);
    check("planes", NDRange({8, 6, 12}).local({8, 2, 1}), true);
    check("volume", NDRange({8, 6, 12}).local({8, 2, 1}), false);
  });
}

TEST_CASE("bad images and samplers are refused") {
  yoke::Runtime& runtime = staged();
  CHECK_THAT(refusal([&] {
               runtime.image<int>({4, 4}, {Channels::bgra, ChannelType::float32});
             }),
             mentions("16 bytes, not 4"));
  // OpenCL has no such format.
  CHECK_THAT(refusal([&] {
               runtime.image<int>({4, 4}, {Channels::luminance, ChannelType::int32});
             }),
             mentions("no device supports") && mentions("4 x 4 luminance int32"));
  CHECK_THAT(refusal([&] {
               runtime.image<float>({SIZE_MAX, 2}, kGrey);
             }),
             mentions("no device supports"));
  CHECK_THAT(refusal([&] { runtime.image<float>({4, 0}, kGrey); }), mentions("empty"));
  CHECK_THAT(refusal([&] { runtime.image_array<float>({4}, kGrey); }), mentions("layers"));
  CHECK_THAT(refusal([] { yoke::Sampler(yoke::Filter::linear, yoke::Addressing::repeat); }),
             mentions("normalised"));

  const Floats values = random_values<float>(kPixels, 4);
  const Image<float> image = grey_image(runtime, values);
  const yoke::Program program = runtime.build(kImageKernels);
  const auto sum = [&](const auto& in, const auto& out) {
    return refusal([&] { program.kernel("cross_sum").launch(kPlane, in, out); });
  };
  CHECK_THAT(sum(runtime.image<float>({64}, kGrey), image), mentions("other dimensions"));
  CHECK_THAT(sum(image.pixels(), image), mentions("got a Buffer"));
  CHECK_THAT(sum(image, runtime.image<float>({kWidth, kHeight}, kGrey, {Permit::read_only})),
             mentions("may only read"));
  CHECK_THAT(refusal([&] { program.kernel("decode").launch(kPlane, image, 0, image.pixels()); }),
             mentions("may not use"));
  CHECK_THAT(refusal([&] { image.rectangle({0, 0, 1, 1}, 1); }), mentions("out of the bounds"));
  CHECK(same(image.pixels().read(), values));
}

}  // namespace memory_model
