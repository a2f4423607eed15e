#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>

/// What Linux tells any user of their own processes. Times are in microseconds, and count from the start.
namespace spent::record {

struct ProcessStatus {
  std::string title;   ///< Up to 15 bytes, which the process may set.
  bool ended = false;  ///< It waits to be reaped.
  pid_t parent = 0;
  pid_t group = 0;
  std::int64_t born = 0;
  double cpu = 0;
  double children_cpu = 0;  ///< Of those that it has reaped, to a hundredth of a second.
  double resident = 0;
};

/// Bytes through any descriptor, since a cluster's file systems count no blocks. With reaped children.
struct Traffic {
  double read = 0;
  double written = 0;
};

struct ThreadTimes {
  double cpu = 0;
  double queued = 0;
};

/// Nothing if the process is gone.
std::optional<ProcessStatus> status_of(pid_t process);
Traffic traffic_of(pid_t process);
std::map<pid_t, ThreadTimes> threads_of(pid_t process);
/// Where a link such as "exe" or "cwd" leads; empty if that is unknown.
std::string link_of(pid_t process, const char* name);

}  // namespace spent::record
