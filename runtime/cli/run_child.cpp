#include "runtime/cli/run_child.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

namespace yoke::cli {
namespace {

/// All but the signals of job control, which must stop this process along with the child.
sigset_t relayed_signals() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int number : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&signals, number);
  return signals;
}

[[noreturn]] void become(std::vector<std::string>& command) {
  std::vector<char*> arguments(command.size() + 1, nullptr);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  // SIGKILL cannot be passed on in any other way.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  execvp(arguments[0], arguments.data());
  const int cause = errno;
  std::fprintf(stderr, "yoke: cannot run %s: %s\n", arguments[0], std::strerror(cause));
  _exit(cause == ENOENT ? 127 : 126);
}

}  // namespace

int run_child(std::vector<std::string> command) {
  const sigset_t relayed = relayed_signals();
  sigset_t mask;
  sigprocmask(SIG_BLOCK, &relayed, &mask);
  // While SIGCHLD is ignored, children leave no status.
  const auto on_child = std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) {
    std::signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    become(command);
  }
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info{};
    if (sigwaitinfo(&relayed, &info) < 0 || info.si_signo == SIGCHLD) continue;
    // The terminal signals the whole group, child included, but a hang-up goes to its leader.
    const bool from_process = info.si_code <= 0 && info.si_pid != child;
    if (from_process || (info.si_signo == SIGHUP && getsid(0) == getpid()))
      kill(child, info.si_signo);
  }
  return status;
}

void end_as(int status) {
  if (WIFEXITED(status)) std::exit(WEXITSTATUS(status));
  // A core dump of this process would replace the child's.
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
  std::signal(WTERMSIG(status), SIG_DFL);
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, WTERMSIG(status));
  sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
  std::raise(WTERMSIG(status));
  std::exit(128 + WTERMSIG(status));
}

}  // namespace yoke::cli
