#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/pipe.h"

namespace spent::record {

/// A program and its arguments. No shell ever sees them.
using Words = std::vector<std::string>;

/// How to start the command.
struct Launch {
  Words command;
  std::map<std::string, std::string> variables;  ///< Added to its environment.
};

struct Ending {
  std::optional<int> exit_status;
  std::optional<int> signal;
  /// With those of the processes that it waited for; the memory is that of the largest.
  double cpu_seconds = 0;
  double peak_memory_bytes = 0;
};

/// Runs `body` in a copy of this process, which exits with what it returns.
pid_t fork_to(const std::function<int()>& body);
/// Replaces this process. If it cannot, it says why and returns the status that a shell would give.
int execute(const Words& command);
/// Waits for a child; without `block`, nothing if it still runs.
std::optional<Ending> reap(pid_t child, bool block = true);
/// Dies of the same signal as the command, or returns its exit status.
int end_like(const Ending& ending);

}  // namespace spent::record
