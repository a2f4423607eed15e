#include "record/process.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "base/diagnostics.h"
#include "base/environment.h"
#include "base/text.h"
#include "record/programs.h"

namespace spent::record {
namespace {

double seconds_of(const timeval& time) { return static_cast<double>(time.tv_sec) + time.tv_usec / 1e6; }

}  // namespace

pid_t fork_to(const std::function<int()>& body) {
  const pid_t child = ::fork();
  if (child < 0) fail_with_errno("cannot start a process");
  if (child > 0) return child;
  // The copy must not unwind into the destructors of the original.
  [&]() noexcept { ::_exit(body()); }();
  return 0;
}

int execute(const Words& command) {
  // Not execvp, which hands a file that is no program to the shell.
  ::execv(find_program(command.front()).value_or(command.front()).c_str(), pointers_to(command).data());
  const int cause = errno;
  // This is the child, so nobody is left to catch an error.
  std::fputs(
      fmt::format("spent: {}: cannot run it: {}\n", visible(command.front()), std::strerror(cause)).c_str(),
      stderr);
  return cause == ENOENT ? kNotFoundStatus : kCannotRunStatus;
}

std::optional<Ending> reap(pid_t child, bool block) {
  int status = 0;
  rusage usage{};
  const auto reaped = TEMP_FAILURE_RETRY(::wait4(child, &status, block ? 0 : WNOHANG, &usage));
  if (reaped < 0) fail_with_errno("cannot wait for a process");
  if (reaped == 0) return std::nullopt;
  Ending ending{.cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
                .peak_memory_bytes = static_cast<double>(usage.ru_maxrss) * 1024};
  if (WIFSIGNALED(status)) {
    ending.signal = WTERMSIG(status);
  } else {
    ending.exit_status = WEXITSTATUS(status);
  }
  return ending;
}

int end_like(const Ending& ending) {
  if (!ending.signal) return *ending.exit_status;
  const rlimit no_core{};  // Ours would replace the command's.
  ::setrlimit(RLIMIT_CORE, &no_core);
  std::signal(*ending.signal, SIG_DFL);
  std::raise(*ending.signal);
  return 128 + *ending.signal;
}

}  // namespace spent::record
