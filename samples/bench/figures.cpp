#include "samples/bench/figures.hpp"

#include <cmath>
#include <map>

namespace samples::bench {

void add_figures(const Job& job, Result& result) {
  const auto add_excess = [&](const std::string& of, const std::string& over) {
    if (!result.best(of) || !result.best(over)) return;
    const double seconds = (*result.best(of) - *result.best(over)) / job.steps;
    result.figures.push_back({of + " - " + over + ", per launch", 1e6 * seconds, "us"});
  };
  const char* adaptive = job.resident ? "yoke/buffer" : "yoke/pinned";
  result.add_ratio(adaptive, "fixed");
  add_excess(adaptive, "fixed");
  if (job.resident) {
    for (const char* plain : {"plain/gpu", "plain"}) {
      for (const char* own : {adaptive, "icd"}) {
        result.add_ratio(own, plain);
        add_excess(own, plain);
      }
    }
    return;
  }
  result.add_ratio("yoke/first", "fixed");
  for (const char* alone : {"fixed/cpu", "fixed/gpu"}) result.add_ratio(alone, adaptive);
  for (const char* rival : {"plain/gpu/ordinary", "plain", "starpu/shipped", "starpu/locked"}) {
    for (const char* own : {"yoke/vector", "yoke/pinned", "yoke/buffer", "icd"})
      result.add_ratio(rival, own);
  }
}

std::vector<Mean> means(const std::vector<Result>& results) {
  std::map<std::pair<std::string, std::string>, std::vector<double>> ratios;
  for (const Result& result : results) {
    for (const Figure& figure : result.figures) {
      if (figure.unit == "x") ratios[{result.size_name, figure.name}].push_back(figure.value);
    }
  }
  std::vector<Mean> all;
  for (const auto& [key, values] : ratios) {
    const int count = static_cast<int>(values.size());
    double logarithm = 0;
    for (const double value : values) logarithm += std::log(value) / count;
    const auto [least, most] = std::ranges::minmax(values);
    all.push_back({key.first, key.second, count, std::exp(logarithm), least, most});
  }
  return all;
}

}  // namespace samples::bench
