#include "samples/bench/output.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

namespace samples::bench {

NLOHMANN_JSON_SERIALIZE_ENUM(Row::State, {{Row::State::verified, "verified"},
                                          {Row::State::hopeless, "hopeless"},
                                          {Row::State::failed, "failed"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Row, contender, state, seconds, runs, note)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, name, value, unit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, workload, size_name, size, bytes, rows, figures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mean, size_name, figure, workloads, geometric_mean, least, most)

void print(const Result& result) {
  fmt::print("\n{}, {} (size {}, {:.1f} MiB)\n", result.workload, result.size_name, result.size,
             0x1p-20 * static_cast<double>(result.bytes));
  fmt::print("  {:<28} {:>12} {:>5}\n", "contender", "median ms", "runs");
  for (const Row& row : result.rows) {
    const std::string time = row.state == Row::State::failed ? "FAILED"
                             : row.state == Row::State::hopeless
                                 ? fmt::format("~{:.0f}", 1e3 * row.seconds)
                                 : fmt::format("{:.3f}", 1e3 * row.seconds);
    fmt::print("  {:<28} {:>12} {:>5}  {}\n", row.contender, time, row.runs, row.note);
  }
  for (const Figure& figure : result.figures) {
    fmt::print("  {:>12.2f} {:<3} {}\n", figure.value, figure.unit, figure.name);
  }
  std::fflush(stdout);
}

void print(const std::vector<Mean>& means) {
  if (means.empty()) return;
  constexpr const char* kLine = "{:<8} {:<38} {:>9} {:>14.2f} {:>8.2f} {:>8.2f}\n";
  fmt::print("\n{:<8} {:<38} {:>9} {:>14} {:>8} {:>8}\n", "size", "ratio of times", "workloads",
             "geometric mean", "least", "most");
  for (const Mean& mean : means) {
    fmt::print(kLine, mean.size_name, mean.figure, mean.workloads, mean.geometric_mean, mean.least,
               mean.most);
  }
}

void write_json(const std::string& path, const std::vector<std::string>& devices,
                const std::vector<Result>& results) {
  const nlohmann::json all{{"devices", devices}, {"results", results}, {"means", means(results)}};
  std::ofstream file(path);
  file << all.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) << std::endl;
  if (!file) throw std::runtime_error("cannot write " + path);
}

}  // namespace samples::bench
