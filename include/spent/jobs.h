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
  /// completed, failed, timeout, out_of_memory, cancelled, node_failure or requeued.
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

 private:
  Document document_;
};

}  // namespace spent
