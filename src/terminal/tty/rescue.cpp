#include "terminal/tty/rescue.h"

#include <unistd.h>

#include <atomic>

namespace spent::terminal {
namespace {

std::atomic<const Rescue*> active_rescue = nullptr;

}  // namespace

Rescue::Rescue(std::string codes, const termios& modes) : codes_(std::move(codes)), modes_(modes) {
  active_rescue = this;
  struct sigaction action {};
  action.sa_handler = handle;
  for (std::size_t index = 0; index < kSignals.size(); ++index) {
    sigaction(kSignals[index], nullptr, &earlier_[index]);
    if (earlier_[index].sa_handler != SIG_IGN) sigaction(kSignals[index], &action, nullptr);
  }
}

Rescue::~Rescue() {
  restore_handlers();
  active_rescue = nullptr;
}

void Rescue::restore_handlers() const {
  for (std::size_t index = 0; index < kSignals.size(); ++index)
    sigaction(kSignals[index], &earlier_[index], nullptr);
}

void Rescue::handle(int signal) {
  const Rescue& rescue = *active_rescue;
  // In the background, as after Ctrl-Z, the terminal is the shell's and is as it should be.
  if (const pid_t owner = tcgetpgrp(STDOUT_FILENO); owner < 0 || owner == getpgrp()) {
    [[maybe_unused]] const ssize_t written = write(STDOUT_FILENO, rescue.codes_.data(), rescue.codes_.size());
    tcsetattr(STDOUT_FILENO, TCSANOW, &rescue.modes_);
  }
  rescue.restore_handlers();
  raise(signal);
}

}  // namespace spent::terminal
