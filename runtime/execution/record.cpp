#include "runtime/execution/record.hpp"

#include <fmt/core.h>

#include "runtime/execution/declarations.hpp"

namespace yoke::core {
namespace {

using Why = scheduler::Plan::Why;

std::string reason(const Request& request, const Record& record, bool split) {
  Shape& shape = *request.shape;
  const std::string& policy = request.choice->policy.text;
  // The user's declarations may refer to things that are gone by now.
  if (!split && (shape.has_layout() || !shape.declared()) &&
      !shape.layout().whole_because.empty()) {
    return "runs whole: " + shape.layout().whole_because;
  }
  if (!split && shape.grid().whole().volume() == 1) return "runs whole: it is one work-group";
  switch (record.why) {
    case Why::asked:
      return fmt::format("{} the policy {}", split ? "split by" : "one device gets all under",
                         policy);
    case Why::only_device:
      return "only one device can run it";
    case Why::unmeasured:
      return split ? "split while the devices were being measured"
                   : "a first launch, on the device that is likely to be fastest";
    case Why::trial:
      return "a trial, to measure another way to run it";
    case Why::fastest_alone:
    case Why::fastest_together:
      break;
  }
  return split ? "split by finish time" : "one device alone finishes first";
}

/// Judges by the device that finished last.
void diagnose(const Request& request, const Record& record, Report& report) {
  const auto last = std::ranges::max_element(record.tallies, {}, [](const Record::Tally& tally) {
    return tally.pieces.empty() ? -1 : tally.finish;
  });
  const std::size_t device = last - record.tallies.begin();
  const LinkRates& rates = request.core.stations[device]->rates;
  const Seconds transfers = static_cast<double>(last->bytes_in) * rates.up +
                            static_cast<double>(last->bytes_out) * rates.down;
  const Seconds overhead = rates.latency + rates.command * static_cast<double>(last->pieces.size());
  const Seconds kernel = last->kernel > 0 ? last->kernel : record.expected_kernel;
  if (last->compile > std::max({overhead, transfers, kernel, 1e-3})) {
    report.bound = "compilation";
    report.advice = "the driver compiles for each new local size, once";
  } else if (overhead >= std::max(transfers, kernel)) {
    report.bound = "launch overhead";
    report.advice = "do more work in each launch, and do not wait between launches";
  } else if (transfers > kernel) {
    report.bound = "transfers";
    report.advice = record.unlocked
                        ? "pin ordinary memory, or keep data that several launches use in a Buffer"
                        : "keep data that several launches use in a Buffer, and read it less often";
  } else {
    report.bound = "compute";
    report.advice = report.reason.starts_with("runs whole")
                        ? "remove what keeps it whole; see the reason"
                    : report.balance < 0.8 ? "use the adaptive policy, or smaller work-groups"
                                           : "only a faster kernel or more devices would help";
  }
}

}  // namespace

Report make_report(const Request& request, const Record& record) {
  const KernelState& kernel = request.kernel();
  Report report;
  report.kernel = kernel.name();
  report.seconds = record.duration;
  Seconds first = record.duration;
  Seconds last = 0;
  for (const auto& device : request.core.devices) {
    const Record::Tally& tally = record.tallies[device->slot];
    DeviceReport& own = report.devices.emplace_back();
    own.name = device->name();
    own.bytes_in = tally.bytes_in;
    own.bytes_out = tally.bytes_out;
    own.kernel_seconds = tally.kernel;
    own.compile_seconds = tally.compile;
    own.idle_seconds = std::max(record.duration - tally.busy, 0.0);
    for (const scheduler::Box& piece : tally.pieces) {
      own.groups += piece.volume();
      own.pieces.push_back(to_piece(request.shape->grid().items(piece)));
    }
    if (own.groups > 0) {
      first = std::min(first, tally.finish);
      last = std::max(last, tally.finish);
    } else if (!scheduler::has(kernel.program->settled(), device->slot)) {
      own.note = "it is still building the program";
    } else if (device->broken()) {
      own.note = "it is out of use since one of its commands failed";
    } else if (request.shape) {
      own.note = request.shape->objection(*device, kernel);
    }
  }
  for (const auto& [device, note] : record.notes) report.devices[device].note = note;
  if (last > 0) report.balance = first / last;
  if (!request.shape) {
    report.reason = "the range is empty";
    return report;
  }
  report.reason = reason(request, record, report.split());
  for (const DeviceReport& device : report.devices) {
    if (!device.note.empty())
      report.reason += fmt::format("; {} {}: {}", device.name,
                                   device.groups > 0 ? "stopped" : "sat out", device.note);
  }
  diagnose(request, record, report);
  return report;
}

}  // namespace yoke::core
