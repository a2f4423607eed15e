#pragma once

#include <csignal>

#include "record/process.h"

namespace spent::record {

/// Runs a command as if spent were not there: it keeps the streams and the process group, and gets each
/// signal that is meant for it exactly once. While the object lives, those signals cannot stop spent.
class Supervisor {
 public:
  Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  /// `before_start` gets the id of the new process while that waits; if it throws, the command never runs.
  Ending run(const Words& command, const std::function<void(pid_t)>& before_start);

 private:
  int witness();
  bool was_sent_to_all(int signal);
  Ending wait_for(pid_t command);

  sigset_t awaited_{};
  sigset_t original_mask_{};
  void (*original_child_handler_)(int) = nullptr;
  Pipe questions_;
  Pipe answers_;
  pid_t witness_ = 0;
};

}  // namespace spent::record
