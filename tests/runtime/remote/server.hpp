#pragma once

#include <sys/types.h>

#include <string>

/// A pocld of the test's own on loopback, with one CPU device of one core.
class Server {
 public:
  /// Returns once it listens.
  Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// For POCL_REMOTE<n>_PARAMETERS.
  std::string parameters() const { return "127.0.0.1:" + std::to_string(port_) + "/0"; }
  /// Returns once SIGKILL or SIGSTOP has taken effect.
  void signal(int number) const;

 private:
  int port_;
  pid_t process_;
};
