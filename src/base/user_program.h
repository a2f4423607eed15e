#pragma once

#include <sys/types.h>

#include <csignal>
#include <string>
#include <vector>

namespace spent {

/// A pager or an editor, which has the terminal until it ends. Ctrl-C is then its own to deal with.
class UserProgram {
 public:
  /// `command` is a setting of the user's, which by custom may be a line of shell. The arguments are never
  /// read as such. `input` becomes its standard input. Throws Error if it cannot be started.
  UserProgram(const std::string& command, const std::vector<std::string>& arguments, int input);
  UserProgram(const UserProgram&) = delete;
  UserProgram& operator=(const UserProgram&) = delete;
  ~UserProgram() { wait(); }

  /// Whether it ended well.
  bool wait();

 private:
  pid_t process_ = -1;
  struct sigaction on_interrupt_ {};
  struct sigaction on_quit_ {};
};

}  // namespace spent
