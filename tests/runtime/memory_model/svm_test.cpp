#include "tests/runtime/memory_model/support.hpp"

namespace memory_model {
namespace {

constexpr const char* kGather = R"(
  typedef struct { global const int* target; long weight; } Link;
  kernel void gather(global const Link* links, global int* out) {
    Link link = links[get_global_id(0)];
    out[get_global_id(0)] = *link.target * link.weight;
  })";

struct Link {
  const int* target;
  std::int64_t weight;
};

bool has_device_in_place(const yoke::Runtime& runtime) {
  return std::ranges::any_of(runtime.devices(), &yoke::DeviceInfo::in_place);
}

}  // namespace

TEST_CASE("flat coarse-grained SVM splits like a Buffer, and keeps its address") {
  on_every_rig([](yoke::Runtime& runtime) {
    const Ints values = random_values<int>(4096, 1);
    const yoke::Svm<int> in = runtime.svm<int>(4096), out = runtime.svm<int>(4096);
    const int* address = out.address();
    std::ranges::copy(values, in.write().begin());
    CHECK(invert(runtime).launch(line(4096), in, out).report().split());
    const auto mapped = out.read();
    CHECK(same(std::span(address, 4096), inverted(values)));
  });
}

TEST_CASE("pointers in SVM are followed where they are valid, or the launch is refused") {
  on_every_rig([](yoke::Runtime& runtime) {
    const Ints values = random_values<int>(1024, 2), places = random_values<int>(256, 3, 0, 1023);
    // The targets start out on the devices.
    const yoke::Svm<int> targets = runtime.svm<int>(1024);
    CHECK(invert(runtime).launch(line(1024), values, targets).report().split());
    const yoke::Svm<Link> links = runtime.svm<Link>(256);
    Ints out(256), expected(256);
    for (int i = 0; i < 256; ++i) {
      links.modify()[i] = {targets.address() + places[i], i};
      expected[i] = ~values[places[i]] * i;
    }
    const yoke::Kernel gather = runtime.build(kGather).kernel("gather").reaching(targets);
    if (!has_device_in_place(runtime)) {
      CHECK_THAT(refusal([&] { gather.launch(line(256), links, out).wait(); }),
                 mentions(runtime.devices()[0].name) && mentions("valid only on a device"));
      return;
    }
    const yoke::Report report = gather.launch(line(256), links, out).report();
    CHECK_THAT(report.reason, mentions("follows pointers"));
    CHECK(same(out, expected));
  });
}

TEST_CASE("SVM that points into itself needs no announcement") {
  on_every_rig([](yoke::Runtime& runtime) {
    const yoke::Svm<Link> links = runtime.svm<Link>(256);
    Ints out(256), expected(256);
    for (int i = 0; i < 256; ++i) {
      links.modify()[i] = {reinterpret_cast<const int*>(&links.address()[255 - i].weight), i};
      expected[i] = (255 - i) * i;
    }
    const yoke::Kernel gather = runtime.build(kGather).kernel("gather");
    if (!runtime.devices()[1].in_place) {
      CHECK_THAT(
          refusal([&] { gather.on(device(runtime, 1)).launch(line(256), links, out).wait(); }),
          mentions("valid only on a device"));
    }
    if (!has_device_in_place(runtime)) return;
    gather.launch(line(256), links, out).wait();
    CHECK(same(out, expected));
  });
}

TEST_CASE("fine-grained SVM needs no views, and stays on the devices that have it") {
  on_every_rig([](yoke::Runtime& runtime) {
    if (!has_device_in_place(runtime)) {
      CHECK_THROWS_WITH(runtime.fine_svm<int>(1),
                        mentions("fine-grained") && mentions(runtime.devices()[1].name));
      return;
    }
    const yoke::FineSvm<int> in = runtime.fine_svm<int>(1000), out = runtime.fine_svm<int>(1000);
    const yoke::Kernel kernel = invert(runtime);
    for (unsigned round = 0; round < 2; ++round) {
      const Ints values = random_values<int>(1000, round);
      std::ranges::copy(values, in.begin());
      const auto done = kernel.launch(line(960), in, out);
      for (std::size_t i = 960; i < 1000; ++i) out[i] = ~in[i];
      CHECK(bytes_in(done.report()) + bytes_out(done.report()) == 0);
      CHECK(same(out, inverted(values)));
    }
    if (runtime.devices()[1].in_place) return;
    CHECK_THROWS_WITH(kernel.on(device(runtime, 1)).launch(line(960), in, out),
                      mentions("fine-grained") && mentions(runtime.devices()[1].name));
  });
}

TEST_CASE("fine-grained SVM splits between devices that share it") {
  yoke::Runtime& runtime = runtime_of(rigs::in_place(2));
  const Ints values = random_values<int>(1024, 4);
  const yoke::FineSvm<int> out = runtime.fine_svm<int>(1024);
  CHECK(invert(runtime).launch(line(1024), values, out).report().split());
  CHECK(same(out, inverted(values)));
  CHECK_THAT(refusal([&] { (void)invert(runtime).reaching(runtime.buffer<int>(1)); }),
             mentions("only into an Svm"));
  CHECK_THAT(refusal([&] { (void)invert(staged()).reaching(out); }), mentions("another runtime"));
}

}  // namespace memory_model
