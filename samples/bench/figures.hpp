// The comparisons that are drawn from the times.
#pragma once

#include "samples/bench/job.hpp"
#include "samples/bench/result.hpp"

namespace samples::bench {

/// Adds each figure whose contenders have run.
void add_figures(const Job& job, Result& result);

/// One ratio over all the workloads that have it at one size.
struct Mean {
  std::string size_name;
  std::string figure;
  int workloads = 0;
  double geometric_mean = 0;
  double least = 0;
  double most = 0;
};

std::vector<Mean> means(const std::vector<Result>& results);

}  // namespace samples::bench
