#include "record/helper.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

#include "base/scan.h"
#include "base/text.h"
#include "record/files.h"

namespace spent::record {
namespace {

int run_as_helper(const Words& command, const Helper::Streams& streams) {
  const auto redirect = [](int stream, const std::filesystem::path& path, int flags) {
    const int descriptor = ::open(path.empty() ? "/dev/null" : path.c_str(), flags | O_CLOEXEC, 0666);
    return ::dup2(descriptor, stream) == stream;
  };
  constexpr int kWrite = O_WRONLY | O_CREAT | O_APPEND;
  if (!redirect(STDIN_FILENO, {}, O_RDONLY) || !redirect(STDOUT_FILENO, streams.output, kWrite) ||
      !redirect(STDERR_FILENO, streams.errors, kWrite))
    return 1;
  for (const int descriptor : streams.inherited) ::fcntl(descriptor, F_SETFD, 0);
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, SIGINT);
  for (const int signal : {SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU}) std::signal(signal, SIG_IGN);
  std::signal(SIGINT, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  return execute(command);
}

/// Also reaps what the helper started, which spent has adopted.
void end_group(pid_t helper) {
  ::kill(-helper, SIGKILL);
  while (::waitpid(-helper, nullptr, 0) > 0) continue;
}

}  // namespace

Helper::Helper(const Words& command, const Streams& streams)
    : id_(fork_to([&] { return run_as_helper(command, streams); })) {}

Helper::~Helper() {
  if (ending_) return;
  ::kill(id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
  end_group(id_);
}

bool Helper::has_ended() {
  if (ending_) return true;
  ending_ = reap(id_, false);
  if (ending_) end_group(id_);
  return ending_.has_value();
}

void Helper::interrupt() {
  if (!has_ended() && !std::exchange(interrupted_, true)) ::kill(id_, SIGINT);
}

void Helper::wait(double seconds) {
  using Clock = std::chrono::steady_clock;
  const auto limit = Clock::now() + std::chrono::duration<double>(seconds);
  while (!has_ended()) {
    if (Clock::now() > limit) ::kill(id_, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

std::string complaint_in(const std::filesystem::path& log) {
  const std::string text = bytes_of(log);
  std::string words;
  for (std::string_view rest = text; !trim(rest).empty() && words.size() < 160;)
    words.append(words.empty() ? "" : " ").append(take_word(rest));
  return elide_end(to_utf8(words), 150);
}

}  // namespace spent::record
