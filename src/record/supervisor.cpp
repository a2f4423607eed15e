#include "record/supervisor.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>

namespace spent::record {
namespace {

/// Consumes the signal if it is pending, or arrives in time.
bool take_signal(int signal, long patience_nanoseconds) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  const timespec patience{.tv_nsec = patience_nanoseconds};
  return ::sigtimedwait(&only, nullptr, &patience) == signal;
}

}  // namespace

Supervisor::Supervisor() {
  sigemptyset(&awaited_);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU})
    sigaddset(&awaited_, signal);
  ::sigprocmask(SIG_BLOCK, &awaited_, &original_mask_);
  original_child_handler_ = std::signal(SIGCHLD, SIG_DFL);  // If it is ignored, exit statuses are lost.
  witness_ = fork_to([this] { return witness(); });
  questions_.close_reader();
  answers_.close_writer();
}

Supervisor::~Supervisor() {
  ::kill(witness_, SIGKILL);
  ::waitpid(witness_, nullptr, 0);
  std::signal(SIGCHLD, original_child_handler_);
  // A signal that came too late for the command must not replace its exit status.
  for (const timespec now{}; ::sigtimedwait(&awaited_, nullptr, &now) > 0;) continue;
  ::sigprocmask(SIG_SETMASK, &original_mask_, nullptr);
}

Ending Supervisor::run(const Launch& launch, const std::function<void(pid_t)>& before_start,
                       const std::function<double()>& look) {
  Pipe start;
  const pid_t child = fork_to([&] {
    start.close_writer();
    if (!start.receive()) return 1;
    std::signal(SIGCHLD, original_child_handler_);
    ::sigprocmask(SIG_SETMASK, &original_mask_, nullptr);
    for (const auto& [name, value] : launch.variables) ::setenv(name.c_str(), value.c_str(), 1);
    return execute(launch.command);
  });
  before_start(child);
  start.send(1);
  return wait_for(child, look);
}

/// Ctrl-C, `timeout` and batch schedulers signal every process, and `kill` only spent, but a signal does
/// not say which. Passing on one that the command already has would do harm: a second SIGINT kills a
/// Haskell program before it writes its profile. So an idle process in the same group says if it got one too.
int Supervisor::witness() {
  constexpr long kPatience = 100'000'000;
  ::prctl(PR_SET_NAME, "signal-witness");  // Or `pkill spent` would look like a signal to all.
  questions_.close_writer();
  while (const std::optional<char> signal = questions_.receive())
    answers_.send(take_signal(*signal, kPatience) ? 1 : 0);
  return 0;
}

bool Supervisor::was_sent_to_all(int signal) {
  if (!questions_.send(static_cast<char>(signal)) || answers_.receive() != 1) return false;
  take_signal(signal, 0);  // `timeout` signals its child first, and then the group.
  return true;
}

Ending Supervisor::wait_for(pid_t command, const std::function<double()>& look) {
  using Clock = std::chrono::steady_clock;
  for (Clock::time_point next = Clock::now() + std::chrono::milliseconds(10);;) {
    // Until it is reaped, its last figures can still be read.
    siginfo_t ended{};
    ::waitid(P_PID, command, &ended, WEXITED | WNOHANG | WNOWAIT);
    if (ended.si_pid != 0 || Clock::now() >= next) {
      const std::chrono::microseconds pause(std::llround(look()));
      next = Clock::now() + pause;
    }
    if (ended.si_pid != 0) return *reap(command);
    const std::int64_t left =
        std::max<std::int64_t>(0, std::chrono::nanoseconds(next - Clock::now()).count());
    const timespec patience{.tv_sec = left / 1'000'000'000, .tv_nsec = left % 1'000'000'000};
    const int signal = ::sigtimedwait(&awaited_, nullptr, &patience);
    if (signal < 0 || signal == SIGCHLD) continue;
    if (!was_sent_to_all(signal) || ::getpgid(command) != ::getpgrp()) ::kill(command, signal);
  }
}

}  // namespace spent::record
