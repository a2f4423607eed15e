#include "normalise/signals.h"

#include <sys/eventfd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "base/diagnostics.h"

namespace spent::normalise {
namespace {

std::atomic<int> stopped_by = 0;
std::atomic<bool> hung_up = false;
std::atomic<int> wake_event = -1;

void note_signal(int signal) {
  const int interrupted_errno = errno;
  if (signal == SIGHUP) {
    hung_up = true;
  } else {
    stopped_by = signal;
  }
  wake();
  errno = interrupted_errno;
}

void catch_signal(int signal, int flags) {
  struct sigaction action {};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART | flags;
  ::sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_signals(bool reopens) {
  wake_event = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (wake_event < 0) fail_with_errno("cannot wait for signals");
  catch_signal(SIGTERM, 0);
  if (reopens) catch_signal(SIGHUP, 0);
  // rsyslog and shells start their children with SIGINT ignored. A second Ctrl-C does not wait.
  struct sigaction inherited {};
  ::sigaction(SIGINT, nullptr, &inherited);
  if (inherited.sa_handler != SIG_IGN) catch_signal(SIGINT, SA_RESETHAND);
}

int stop_signal() { return stopped_by; }
bool hangup_pending() { return hung_up; }
bool take_hangup() { return hung_up.exchange(false); }

int wake_descriptor() { return wake_event; }
void wake() { ::eventfd_write(wake_event, 1); }

void clear_wake() {
  eventfd_t count = 0;
  ::eventfd_read(wake_event, &count);
}

void die_of_signal() {
  std::signal(stopped_by, SIG_DFL);
  std::raise(stopped_by);
}

}  // namespace spent::normalise
