#include "runtime/support/settings.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>
#include <yoke/error.hpp>

#include "runtime/support/log.hpp"

namespace yoke::core {
namespace {

/// One setting. Options and variables both pass through its text form, so they are checked alike.
struct Row {
  const char* variable;
  const char* values;
  std::string (*option)(const Options&);
  /// Returns false for a bad value.
  bool (*apply)(const std::string&, Settings&);
};

template <auto Field>
std::string text(const Options& options) {
  return options.*Field;
}

template <auto Field>
std::string number(const Options& options) {
  return options.*Field ? std::to_string(*(options.*Field)) : "";
}

template <auto Field>
bool assign(const std::string& value, Settings& settings) {
  settings.*Field = value;
  return true;
}

/// Reads a number above 0, and returns what follows it, or "?" if there is no such number.
template <class Number>
std::string_view read_count(const std::string& value, Number& count) {
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), count);
  return error == std::errc() && count > 0 ? std::string_view(value).substr(end - value.data())
                                           : "?";
}

bool apply_memory(const std::string& value, Settings& settings) {
  std::uint64_t count = 0;
  const std::string_view unit = read_count(value, count);
  const std::size_t power = unit.size() == 1 ? std::string_view("KMG").find(unit[0]) + 1 : 0;
  if (!unit.empty() && power == 0) return false;
  const std::size_t shift = 10 * power;
  settings.device_memory = std::min(count, settings.device_memory >> shift) << shift;
  return true;
}

constexpr Row kRows[] = {
    {"YOKE_DEVICES", "all, or a comma list of cpu, gpu, indices and name parts",
     text<&Options::devices>, assign<&Settings::devices>},
    {"YOKE_POLICY", "adaptive, even, shares:1,3, chunks:N or guided", text<&Options::policy>,
     [](const std::string& value, Settings& settings) {
       settings.policy = scheduler::PolicyChoice::parse(value);
       return true;
     }},
    {"YOKE_STAGING", "auto or always", text<&Options::staging>,
     [](const std::string& value, Settings& settings) {
       settings.always_stage = value == "always";
       return settings.always_stage || value == "auto";
     }},
    {"YOKE_CPU_CORES", "a number of cores, from 1", number<&Options::cpu_cores>,
     [](const std::string& value, Settings& settings) {
       return read_count(value, settings.cpu_cores).empty();
     }},
    {"YOKE_DEVICE_MEMORY", "a number of bytes, from 1, which K, M or G may follow",
     number<&Options::device_memory>, apply_memory},
    {"YOKE_CHECK", "0 or 1", number<&Options::check>,
     [](const std::string& value, Settings& settings) {
       settings.check = value == "1";
       return settings.check || value == "0";
     }},
    {"YOKE_REPORT", "a file that gets one JSON line per launch", text<&Options::report>,
     assign<&Settings::report>},
    {"YOKE_TRACE", "a file that gets a timeline for Perfetto", text<&Options::trace>,
     assign<&Settings::trace>},
    {"YOKE_CACHE_DIR", "a folder", text<&Options::cache_dir>, assign<&Settings::cache_dir>},
    {"YOKE_LOG", "trace, debug, info, warn, error, critical or off", text<&Options::log>,
     [](const std::string& value, Settings& settings) {
       settings.log = value;
       return Log::is_level(value);
     }},
    {"YOKE_REMOTE_TIMEOUT", "the seconds that a remote device's server may be silent, from 1",
     number<&Options::remote_timeout>,
     [](const std::string& value, Settings& settings) {
       return read_count(value, settings.remote_timeout).empty();
     }},
};

std::string environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value ? value : "";
}

std::filesystem::path default_cache_dir() {
  const std::filesystem::path xdg = environment("XDG_CACHE_HOME");
  if (xdg.is_absolute()) return xdg / "yoke";
  const std::filesystem::path home = environment("HOME");
  return home.empty() ? home : home / ".cache" / "yoke";
}

}  // namespace

Settings Settings::from(const Options& options) {
  Settings settings;
  settings.cache_dir = default_cache_dir();
  for (const Row& row : kRows) {
    std::string value = row.option(options);
    if (value.empty()) value = environment(row.variable);
    try {
      if (!value.empty() && !row.apply(value, settings)) {
        throw std::invalid_argument(fmt::format("it takes {}", row.values));
      }
    } catch (const std::invalid_argument& error) {
      throw SettingError(fmt::format("{} cannot be \"{}\": {}", row.variable, value, error.what()));
    }
  }
  return settings;
}

std::string Settings::help() {
  std::string result = "Environment:\n";
  for (const Row& row : kRows) result += fmt::format("  {:<21}{}\n", row.variable, row.values);
  return result;
}

}  // namespace yoke::core
