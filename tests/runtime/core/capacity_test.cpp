// Data that is larger than a device: windows, eviction and the cap on memory.
#include "tests/runtime/core/fixture.hpp"

namespace work {
namespace {

constexpr std::size_t kLarge = 16 * kCount, kLargeBytes = 4 * kLarge;

yoke::Options capped(yoke::Options options, std::size_t bytes) {
  options.device_memory = bytes;
  return options;
}

/// Whether no device has had more than `bytes` since the last call. The runtime also keeps a few
/// bytes for arguments that are never touched.
bool stayed_within(std::size_t bytes) {
  std::size_t most = 0;
  for (unsigned d = 0; d <= test_driver::kDiscrete; ++d)
    most = std::max(most, test_driver::peak_bytes(d));
  UNSCOPED_INFO("the peak was " << most << " bytes");
  return most <= bytes + 1024;
}

}  // namespace

TEST_CASE("Buffers four times the cap stream through windows") {
  const rigs::Rig rig = GENERATE(rigs::staged(1), rigs::staged(2), rigs::mixed());
  const char* policy = GENERATE("adaptive", "even", "chunks:5");
  CAPTURE(rig.name, policy);
  Fixture f(capped(rig.with(policy), kLargeBytes / 4));
  stayed_within(0);
  const Words start = words(1, kLarge);
  const auto a = f.buffer(start), b = f.zeros(kLarge), bins = f.zeros(kBins);
  Words out(kLarge);
  f.kernels.blend.launch(line(kLarge), a, b);
  f.kernels.stir.launch(line(kLarge), b, 5);
  f.kernels.count.launch(line(kLarge), b, bins);
  f.kernels.blend.launch(line(kLarge), b, out).wait();

  const Words expected = stirred(blended(start), 5);
  CHECK(same(contents(b), expected));
  CHECK(same(contents(bins), counted(expected)));
  CHECK(same(out, blended(expected)));
  CHECK(stayed_within(kLargeBytes / 4));
}

TEST_CASE("the Buffers used longest ago are evicted, and their results survive") {
  const Variable cap("YOKE_DEVICE_MEMORY", "200K");
  Fixture f(rigs::staged(1).options);
  stayed_within(0);
  std::vector<yoke::Buffer<unsigned>> buffers;
  for (unsigned i = 0; i < 8; ++i) buffers.push_back(f.buffer(words(i)));
  for (const unsigned value : {5, 6}) {
    for (const auto& buffer : buffers) f.kernels.stir.launch(line(), buffer, value);
  }
  f.runtime.finish();
  const auto uploaded = [&](unsigned i) {
    return bytes_in(f.kernels.count.launch(line(), buffers[i], f.zeros(kBins)).report());
  };
  // Three fit, so 0 is the oldest when it is used again, and 1 when 3 needs room.
  for (const unsigned i : {0, 1, 2, 0, 3}) uploaded(i);
  CHECK(uploaded(0) < 4 * kCount);
  CHECK(uploaded(1) >= 4 * kCount);
  for (unsigned i = 0; i < 8; ++i)
    CHECK(same(contents(buffers[i]), stirred(stirred(words(i), 5), 6)));
  CHECK(stayed_within(200 << 10));
}

TEST_CASE("independent launches that each need most of every device take turns") {
  Fixture f(capped(rigs::staged(3).with("chunks:6"), 3 * 4 * kCount));
  stayed_within(0);
  const auto in = f.buffer(words(1));
  std::vector<yoke::Buffer<unsigned>> outs;
  {
    const auto hold = in.modify();
    for (unsigned i = 0; i < 20; ++i)
      f.kernels.scale.launch(line(), in, outs.emplace_back(f.zeros()), i);
  }
  for (unsigned i = 0; i < 20; ++i) CHECK(same(contents(outs[i]), scaled(words(1), i)));
  CHECK(stayed_within(3 * 4 * kCount));
}

TEST_CASE("a launch that fits a device in no way runs elsewhere, or says what it needs") {
  const Words in = words(1);
  Words out(kCount);
  Fixture alone(capped(rigs::staged(1).options, 100));
  CHECK_ERROR(DeviceError, mentions("more memory") && mentions("100 bytes"),
              alone.kernels.scale.launch(line(), in, out, 2).wait());

  Fixture pair(capped(rigs::mixed().with("even"), 100));
  const yoke::Report report = pair.kernels.scale.launch(line(), in, out, 2).report();
  CHECK(same(out, scaled(in, 2)));
  CHECK_THAT(report.devices[1].note, mentions("more memory"));
}

}  // namespace work
