#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace spent::record {

/// What a scheduler or an MPI launcher tells a process through its environment. Empty text means unknown.
struct Allocation {
  std::string job_id;  ///< As the scheduler's accounting log spells it.
  /// The same for all that may share a recording: a job, an array, or the ranks of one mpirun.
  std::string family;
  /// A folder's name that all tasks of a launch or an array come up with; empty for a lone process.
  std::string shared_name;
  std::optional<std::int64_t> rank;
  std::int64_t tasks = 1;              ///< Started by the same launcher.
  std::int64_t attempt = 0;            ///< How often the job was requeued.
  std::optional<std::int64_t> cores;   ///< Of the whole job.
  std::optional<double> memory_bytes;  ///< On this node.
  /// The indexes or UUIDs of its GPUs, between commas. Nothing if no scheduler or user has picked any.
  std::optional<std::string> gpus;
};

Allocation current_allocation();

/// Eight hexadecimal digits.
std::string checksum(std::string_view bytes);

}  // namespace spent::record
