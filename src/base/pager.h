#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/user_program.h"

namespace spent {

/// The user's pager, for an answer on standard output that is longer than the screen.
class Pager {
 public:
  /// Null unless standard output is a terminal in whose foreground this runs, and the user wants a pager.
  static std::unique_ptr<Pager> for_standard_output();

  Pager(std::string command, std::size_t rows) : command_(std::move(command)), rows_(rows) {}
  Pager(const Pager&) = delete;
  Pager& operator=(const Pager&) = delete;
  /// Waits until the user leaves it.
  ~Pager();

  /// Whether this start of an answer leaves room for the prompt.
  bool fits(std::string_view text) const;
  /// Returns the descriptor to write to: standard output, if the pager cannot be started.
  int start();

 private:
  std::string command_;
  std::size_t rows_;
  int pipe_ = -1;
  std::optional<UserProgram> program_;
};

}  // namespace spent
