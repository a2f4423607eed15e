#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "base/diagnostics.h"

namespace spent::formats::accelerate {

/// A line of Accelerate's debug log: "[   0.036] gc: initialise default native target".
struct LogLine {
  double seconds = 0;
  std::string_view message;
};
/// Looks only at the start of `line`, so the text after it may be left on.
std::optional<LogLine> parse_log_line(std::string_view line);

/// One run of a kernel. Times are in microseconds.
struct KernelRun {
  std::string_view name;
  std::string_view launch;    ///< On a GPU: "grid, block, shared bytes".
  double logged_seconds = 0;  ///< When it ended.
  double wall = 0;
  double cpu = 0;
  std::optional<double> gpu;

  /// On a GPU the wall time is only that of starting the kernel.
  double time() const { return gpu.value_or(wall); }
};

/// Whether this is an "exec:" line with a time in it.
bool reports_kernel_time(const LogLine& line);
/// Passes on the runs that a line reports, and names those that are damaged. The program and its threads
/// share one stream, so a message may start in the middle of a line.
void read_kernel_runs(std::string_view line, std::uint64_t number, Diagnostics& diagnostics,
                      const std::function<void(const KernelRun&)>& add);

}  // namespace spent::formats::accelerate
