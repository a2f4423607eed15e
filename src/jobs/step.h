#pragma once

#include <csignal>
#include <cstdint>
#include <utility>

#include "jobs/job.h"

namespace spent::jobs {

/// One step of a Slurm job. Its cores and its time lie inside the job's. combine.cpp and step_store.cpp
/// have a line for each member.
struct Step {
  enum class Kind : std::uint8_t {
    script,    ///< `batch` or `interactive`: one task, on the job's first node.
    external,  ///< `extern`: a task on each node, which adopts what Slurm did not start.
    launched,  ///< A numbered step, from srun or mpirun.
  };

  /// `number` has the part of a heterogeneous step from this bit up, and its top bit set if it is made up.
  static constexpr int kPartShift = 24;
  static constexpr std::uint32_t kUnnumbered = 1U << 31;

  OptionalNumber<double> cpu_seconds;            ///< Zero if Slurm gathered nothing.
  OptionalNumber<std::uint64_t> mem_bytes;       ///< The peaks of all its tasks, added up.
  OptionalNumber<std::uint64_t> task_mem_bytes;  ///< The peak of its largest task.
  OptionalNumber<std::uint64_t> mem_requested_bytes;
  OptionalNumber<std::uint32_t> start;
  OptionalNumber<std::uint32_t> wall_seconds;
  OptionalNumber<std::uint32_t> tasks;
  OptionalNumber<std::uint32_t> cores;
  OptionalNumber<std::uint32_t> nodes;
  /// The elapsed time in the job's row above it. Without a start, that shows which run it is of.
  OptionalNumber<std::uint32_t> run_seconds;
  OptionalNumber<std::uint32_t> gpu_percent;  ///< The peaks of all its GPUs, added up.
  OptionalNumber<std::uint32_t> gpu_mem_mebibytes;
  std::uint32_t number = 0;  ///< Of a launched step.
  Name cluster{};
  Name hosts{};
  Name name{};  ///< The program, or a launcher such as `orted`.
  Kind kind = Kind::launched;
  Outcome outcome = Outcome::unknown;
  std::uint8_t exit_code = 0;
  std::uint8_t signal = 0;

  bool operator==(const Step&) const = default;
  /// What tells it from the other steps of its run.
  std::pair<Kind, std::uint32_t> id() const { return {kind, number}; }

  /// Slurm calls a step that crashed cancelled, as it does one that it ended itself with TERM or KILL.
  bool failed() const {
    const bool crashed = signal != 0 && signal != SIGTERM && signal != SIGKILL;
    return is_lost(outcome) || outcome == Outcome::node_failure || crashed;
  }
};

}  // namespace spent::jobs
