// An iterated stencil. The plate stays on the devices, and only halos cross between them.
#include "samples/problems/heat.hpp"

#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/sample.hpp"

using namespace samples;

static bool sample(const Settings& settings) {
  const heat::Plate plate(settings.size, settings.steps);

  yoke::Runtime runtime;
  const yoke::Kernel diffuse = runtime.build(heat::kSource).kernel("diffuse");
  auto now = runtime.buffer<float>(plate.cells()), next = runtime.buffer<float>(plate.cells());
  {
    const yoke::View<float> start = now.write();
    fill(start.span(), [&](std::size_t i) { return plate.start_at(i); });
  }

  yoke::Event last;
  for (int step = 0; step < settings.steps; ++step) {
    last = diffuse.launch(plate.range(), now, next, plate.side, plate.side);
    std::swap(now, next);
  }
  std::cout << last.report() << '\n';

  const yoke::View<const float> end = now.read();
  return plate.verify(end.span());
}

int main(int argc, char** argv) {
  return run(argc, argv, "Spreads heat over a plate of about --size cells.",
             {.size = 1 << 20, .steps = 1000}, sample);
}
