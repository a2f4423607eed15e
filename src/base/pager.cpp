#include "base/pager.h"

#include <fcntl.h>
#include <spent/diagnostics.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/environment.h"
#include "base/scan.h"

namespace spent {

std::unique_ptr<Pager> Pager::for_standard_output() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row == 0) return nullptr;
  if (tcgetpgrp(STDOUT_FILENO) != getpgrp() || variable("TERM", "dumb") == "dumb") return nullptr;
  const std::string command =
      variable_if_set("SPENT_PAGER").value_or(variable_if_set("PAGER").value_or("less"));
  if (trim(command).empty() || command == "cat") return nullptr;
  return std::make_unique<Pager>(command, size.ws_row);
}

Pager::~Pager() {
  if (pipe_ >= 0) ::close(pipe_);
}

bool Pager::fits(std::string_view text) const {
  constexpr std::size_t kLongestRow = 2000;  // In bytes. JSON is one line.
  return static_cast<std::size_t>(std::ranges::count(text, '\n')) < rows_ &&
         text.size() < rows_ * kLongestRow;
}

int Pager::start() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return STDOUT_FILENO;
  // As git has it: pass colours, and leave the text on the screen.
  ::setenv("LESS", "FRX", 0);
  ::setenv("LV", "-c", 0);
  try {
    program_.emplace(command_, std::vector<std::string>(), ends[0]);
    pipe_ = ends[1];
  } catch (const Error&) {
    ::close(ends[1]);
  }
  ::close(ends[0]);
  return pipe_ >= 0 ? pipe_ : STDOUT_FILENO;
}

}  // namespace spent
