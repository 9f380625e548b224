#include "runtime/profiling/trace.hpp"

#include <fmt/core.h>

#include "runtime/support/errors.hpp"
#include "runtime/support/json_text.hpp"

namespace yoke::core {
namespace {

/// Perfetto shows each "process" as a group of lanes. The devices follow the host.
constexpr std::size_t kHostGroup = 1;
std::size_t group_of(std::size_t device) { return kHostGroup + 1 + device; }
std::size_t lane_of(std::size_t device, Trace::Queue queue) {
  return 1000 * group_of(device) + static_cast<std::size_t>(queue);
}

}  // namespace

Trace::Trace(const std::filesystem::path& file, const Devices& devices, const Log& log)
    : log_(log) {
  if (file.empty()) return;
  file_ = {std::fopen(file.c_str(), "we"), std::fclose};
  if (!file_) {
    throw SettingError(fmt::format("YOKE_TRACE: cannot write {}: {}", file.string(),
                                   std::generic_category().message(errno)));
  }
  std::fputs("{\"traceEvents\": [", file_.get());
  name_lane("process_name", kHostGroup, 0, "host");
  for (std::size_t d = 0; d < devices.size(); ++d) {
    name_lane("process_name", group_of(d), 0, devices[d]->name());
    name_lane("thread_name", group_of(d), lane_of(d, Queue::upload), "upload");
    name_lane("thread_name", group_of(d), lane_of(d, Queue::compute), "compute");
    name_lane("thread_name", group_of(d), lane_of(d, Queue::download), "download");
  }
}

Trace::~Trace() {
  if (on()) std::fputs("\n]}\n", file_.get());
}

void Trace::flush() {
  if (!on()) return;
  const std::lock_guard lock(mutex_);
  // The next event overwrites the ending. A pipe has to do without one until it is closed.
  const long end = std::ftell(file_.get());
  if (end >= 0) std::fputs("\n]}\n", file_.get());
  if (std::fflush(file_.get()) != 0 && !std::exchange(failed_, true))
    log_.warn("YOKE_TRACE is incomplete: " + std::generic_category().message(errno));
  if (end >= 0) std::fseek(file_.get(), end, SEEK_SET);
}

void Trace::write(const std::string& event) {
  const std::lock_guard lock(mutex_);
  std::fputs(std::exchange(empty_, false) ? "\n" : ",\n", file_.get());
  std::fputs(event.c_str(), file_.get());
}

void Trace::name_lane(const char* what, std::size_t group, std::size_t lane,
                      const std::string& name) {
  write(fmt::format(R"({{"ph": "M", "name": "{}", "pid": {}, "tid": {}, "args": {{"name": {}}}}})",
                    what, group, lane, json_text(name)));
}

void Trace::command(std::size_t device, Queue queue, const std::string& name,
                    const Command& command) {
  if (!on()) return;
  // A command whose times the driver will not tell is left out.
  attempt([&] {
    const Command::Times times = command.times();
    const auto at = [&](Seconds time) { return 1e6 * (time - origin_); };
    write(fmt::format(
        R"({{"ph": "X", "name": {}, "pid": {}, "tid": {}, "ts": {:.3f}, "dur": {:.3f}, )"
        R"("args": {{"queued": {:.3f}, "submitted": {:.3f}, "bytes": {}}}}})",
        json_text(name), group_of(device), lane_of(device, queue), at(times.start),
        1e6 * (times.end - times.start), at(times.queued), at(times.submitted), command.bytes));
  });
}

void Trace::transfers(std::size_t device, Queue queue, const std::string& name,
                      const Transfers& transfers) {
  for (const Command& each : transfers.commands) command(device, queue, name, each);
}

void Trace::host(const std::string& name, Seconds start) {
  if (!on()) return;
  const Seconds end = now();
  const std::lock_guard lock(mutex_);
  const auto [lane, is_new] = threads_.emplace(std::this_thread::get_id(), threads_.size() + 1);
  if (is_new)
    name_lane("thread_name", kHostGroup, lane->second, fmt::format("worker {}", lane->second));
  write(fmt::format(
      R"({{"ph": "X", "name": {}, "pid": {}, "tid": {}, "ts": {:.3f}, "dur": {:.3f}}})",
      json_text(name), kHostGroup, lane->second, 1e6 * (start - origin_), 1e6 * (end - start)));
}

}  // namespace yoke::core
