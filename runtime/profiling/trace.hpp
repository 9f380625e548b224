// The timeline of YOKE_TRACE, in the JSON format that Perfetto opens.
#pragma once

#include <cstdio>
#include <map>
#include <thread>

#include "runtime/memory/link.hpp"
#include "runtime/support/log.hpp"

namespace yoke::core {

/// Every call returns at once if there is no trace.
class Trace {
 public:
  enum class Queue { upload, compute, download };

  /// Throws SettingError if the file cannot be written.
  Trace(const std::filesystem::path& file, const Devices& devices, const Log& log);
  ~Trace();

  bool on() const { return file_ != nullptr; }

  /// For finished commands.
  void command(std::size_t device, Queue queue, const std::string& name, const Command& command);
  void transfers(std::size_t device, Queue queue, const std::string& name,
                 const Transfers& transfers);
  /// Work that this thread did from `start` until now.
  void host(const std::string& name, Seconds start);
  /// Makes what has been recorded so far a complete file.
  void flush();

 private:
  void write(const std::string& event);
  void name_lane(const char* what, std::size_t group, std::size_t lane, const std::string& name);

  const Log& log_;
  Seconds origin_ = now();
  /// Guards the file and `threads_`.
  std::recursive_mutex mutex_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, nullptr};
  bool empty_ = true;
  bool failed_ = false;
  std::map<std::thread::id, std::size_t> threads_;
};

}  // namespace yoke::core
