#pragma once

#include <cstdint>

#include "jobs/job.h"

namespace spent::jobs {

/// One step of a Slurm job. Its cores and its time lie inside the job's.
struct Step {
  enum class Kind : std::uint8_t {
    script,    ///< `batch` or `interactive`: one task, on the job's first node.
    external,  ///< `extern`: a task on each node, which adopts what Slurm did not start.
    launched,  ///< A numbered step, from srun or mpirun.
  };

  OptionalNumber<double> cpu_seconds;
  OptionalNumber<std::uint64_t> mem_bytes;       ///< The peaks of all its tasks, added up.
  OptionalNumber<std::uint64_t> task_mem_bytes;  ///< The peak of its largest task.
  OptionalNumber<std::uint32_t> start;
  OptionalNumber<std::uint32_t> wall_seconds;
  OptionalNumber<std::uint32_t> tasks;
  OptionalNumber<std::uint32_t> cores;
  OptionalNumber<std::uint32_t> nodes;
  std::uint32_t number = 0;  ///< Of a launched step.
  Name cluster{};
  Name hosts{};
  Name name{};  ///< The program, or a launcher such as `orted`.
  Kind kind = Kind::launched;
  Outcome outcome = Outcome::unknown;
};

}  // namespace spent::jobs
