#include "tests/runtime/remote/server.hpp"

#include <fmt/core.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <random>
#include <stdexcept>
#include <thread>

namespace {

/// pocld listens on its port and the next for clients, and on a third for other servers.
constexpr int kPorts = 3;

bool is_free(int port) {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  const bool bound = bind(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  close(probe);
  return bound;
}

/// Below the ports that the system hands out by itself.
int free_ports() {
  std::random_device dice;
  for (;;) {
    const int port = 20000 + static_cast<int>(dice() % 3000) * 4;
    int free = 0;
    while (free < kPorts && is_free(port + free)) ++free;
    if (free == kPorts) return port;
  }
}

/// From the system's table, since pocld would take a trial connection for a client.
bool is_listening(int port) {
  std::ifstream table("/proc/net/tcp");
  for (std::string line; std::getline(table, line);) {
    if (line.find(fmt::format(":{:04X} 00000000:0000 0A", port)) != std::string::npos) return true;
  }
  return false;
}

/// pocld opens its third port on every interface, so where the system allows it, this process and
/// its servers get a network that has only loopback.
void leave_the_network() {
  if (unshare(CLONE_NEWNET) != 0) return;
  ifreq loopback{};
  std::strcpy(loopback.ifr_name, "lo");
  loopback.ifr_flags = IFF_UP;
  const int control = socket(AF_INET, SOCK_DGRAM, 0);
  ioctl(control, SIOCSIFFLAGS, &loopback);
  close(control);
}

/// PoCL 6.0's sender writes a time into a request after sending it, and crashes if the answer has
/// come by then. On loopback that is common, unless threads that wake up do not displace others.
void stop_preempting() {
  const sched_param none{};
  sched_setscheduler(0, SCHED_BATCH, &none);
}

[[maybe_unused]] const bool kPrepared = (leave_the_network(), stop_preempting(), true);

}  // namespace

Server::Server() : port_(free_ports()), process_(fork()) {
  if (process_ < 0) throw std::runtime_error("cannot fork");
  if (process_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setenv("POCL_DEVICES", "cpu", 1);
    setenv("POCL_CPU_MAX_CU_COUNT", "1", 1);
    execl(YOKE_POCLD, "pocld", "-a", "127.0.0.1", "-p", std::to_string(port_).c_str(), nullptr);
    _exit(1);
  }
  while (!is_listening(port_) || !is_listening(port_ + 1)) {
    if (waitpid(process_, nullptr, WNOHANG) != 0) throw std::runtime_error("pocld did not start");
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

Server::~Server() {
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Server::signal(int number) const {
  kill(process_, number);
  siginfo_t change{};
  if (number != SIGCONT) waitid(P_PID, process_, &change, WEXITED | WSTOPPED | WNOWAIT);
}
