#pragma once

#include <termios.h>

#include <array>
#include <csignal>
#include <string>

namespace spent::terminal {

/// While it lives, a signal that ends the process first puts the terminal back. ncurses's own way of doing
/// so is not safe in a handler.
class Rescue {
 public:
  /// `codes` leave the full screen, and `modes` are the terminal's from before.
  Rescue(std::string codes, const termios& modes);
  Rescue(const Rescue&) = delete;
  Rescue& operator=(const Rescue&) = delete;
  ~Rescue();

 private:
  static constexpr std::array kSignals{SIGINT,  SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGUSR1,
                                       SIGUSR2, SIGSEGV, SIGBUS, SIGABRT, SIGFPE,  SIGILL};

  static void handle(int signal);
  void restore_handlers() const;

  std::string codes_;
  termios modes_;
  std::array<struct sigaction, kSignals.size()> earlier_{};
};

}  // namespace spent::terminal
