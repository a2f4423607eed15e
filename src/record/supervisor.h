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

  /// `before_start` gets the id of the new process while that waits. `look` is called while the command runs
  /// and once when it has ended, and returns the microseconds until the next call. Neither may throw.
  Ending run(const Launch& launch, const std::function<void(pid_t)>& before_start,
             const std::function<double()>& look);

 private:
  int witness();
  bool was_sent_to_all(int signal);
  Ending wait_for(pid_t command, const std::function<double()>& look);

  sigset_t awaited_{};
  sigset_t original_mask_{};
  void (*original_child_handler_)(int) = nullptr;
  Pipe questions_;
  Pipe answers_;
  pid_t witness_ = 0;
};

}  // namespace spent::record
