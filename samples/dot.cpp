// A reduction: Yoke provides the array of partial sums and folds it into one variable.
#include "samples/problems/dot.hpp"

#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/sample.hpp"

using namespace samples;

static bool sample(const Settings& settings) {
  const std::size_t n = settings.size;
  const std::vector<float> x = tabulate(n, dot::x_at), y = tabulate(n, dot::y_at);
  const Tiles tiles(n);
  float product = 0;

  yoke::Runtime runtime;
  const yoke::Kernel kernel = runtime.build(dot::kSource).kernel("dot_product");
  const auto done = kernel.launch(Tiles::range(tiles.count), x, y, yoke::sum(product),
                                  static_cast<unsigned>(n), tiles.length);
  std::cout << done.report() << '\n';
  std::cout << "x . y = " << product << '\n';
  return dot::verify(product, 0, n);
}

int main(int argc, char** argv) {
  return run(argc, argv, "Computes the dot product of two vectors of --size floats.",
             {.size = 16 << 20}, sample);
}
