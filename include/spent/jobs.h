#pragma once

#include <spent/document.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace spent {

/// One finished run of one job. What the log does not give is an empty string or has no value.
struct Job {
  std::string id;  ///< As the log wrote it. A job that was rerun has a Job for each run.
  std::string cluster;
  std::string user;
  std::string group;
  std::string account;
  std::string queue;
  std::string name;
  /// completed, failed, timeout, out_of_memory, cancelled, node_failure, requeued, preempted or resized.
  std::string state;
  std::optional<std::int32_t> exit_code;

  std::optional<std::int64_t> submit;  ///< Unix seconds, as are start and end.
  std::optional<std::int64_t> start;
  std::optional<std::int64_t> end;

  std::optional<std::uint32_t> cores;
  std::optional<std::uint32_t> nodes;
  std::optional<std::uint32_t> gpus;
  std::vector<std::string> hosts;

  double wall_seconds = 0;
  std::optional<double> wall_requested_seconds;
  std::optional<double> cpu_seconds;
  std::optional<std::uint64_t> mem_used_bytes;
  std::optional<std::uint64_t> mem_requested_bytes;

  /// The log shows only a part of the use, so compute no efficiency from it.
  bool cpu_is_lower_bound = false;
  bool mem_is_lower_bound = false;
  /// If so, `cores` and `gpus` are the most that it held, and it is billed less than they suggest.
  bool resized = false;
  std::optional<double> core_seconds;
  std::optional<double> gpu_seconds;
  std::optional<std::int32_t> signal;  ///< The one that ended it.
  std::optional<std::uint32_t> failed_steps;

  std::string qos;
  std::optional<std::int64_t> eligible;   ///< When no hold or dependency kept it back any more.
  std::optional<double> billing_seconds;  ///< Slurm's billing units times its seconds.
  std::optional<double> gpu_efficiency;
  bool gpu_is_peak = false;  ///< That figure is of the busiest moment, so the mean may be lower.
};

/// How many jobs the logs mention that have no finished run to bill.
struct LeftOutJobs {
  std::uint64_t running = 0;
  std::uint64_t pending = 0;
  std::uint64_t never_started = 0;
  std::uint64_t end_missing = 0;  ///< Runs of a job that ran again, with no record of how they ended.
};

/// The jobs of an accounting log, in its order.
class Jobs {
 public:
  /// Throws Error unless the document's kind is jobs.
  explicit Jobs(Document document);

  std::size_t size() const;
  /// Made on each call, so that the log stays compact. Throws std::out_of_range.
  Job at(std::size_t index) const;
  /// The number of lines that could not be read; the document's warnings name the first few.
  std::uint64_t rejected() const;
  LeftOutJobs left_out() const;

 private:
  Document document_;
};

}  // namespace spent
