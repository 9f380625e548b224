// Results as tables on stdout and as JSON.
#pragma once

#include "samples/bench/figures.hpp"

namespace samples::bench {

void print(const Result& result);
void print(const std::vector<Mean>& means);

void write_json(const std::string& path, const std::vector<std::string>& devices,
                const std::vector<Result>& results);

}  // namespace samples::bench
