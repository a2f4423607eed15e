#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "jobs/ledger.h"

namespace spent::jobs {

/// How a run asked for its resources, as far as the log shows. The amounts that it held are in the Job.
///
/// A reader gives this as Job::request, in lines of `key=value` or `key`. For Torque and PBS they are the
/// resources that shape a request: `select`, `nodes`, `procs`, `ncpus`, `-L`, `mem` and `pmem`. For Slurm
/// they are `cpus`, `memory-by` (`core` or `node`), and the options of the command line by their long names.
struct Request {
  enum class Syntax : std::uint8_t {
    sbatch,
    select,     ///< PBS: `select=2:ncpus=8:mem=4gb`.
    nodes,      ///< Torque, and old scripts under PBS: `nodes=2:ppn=8`.
    task_list,  ///< Torque: `-L tasks=2:lprocs=8:memory=4gb`.
    procs,      ///< Torque: a number of tasks, anywhere.
    ncpus,      ///< A number of cores on one node.
  };
  /// What one amount of memory in the request is for.
  enum class MemoryBy : std::uint8_t { unknown, node, core, gpu, chunk, total, process, address_space };

  Syntax syntax = Syntax::sbatch;
  MemoryBy memory_by = MemoryBy::unknown;
  std::string_view spec;               ///< The value of `select` or `nodes`, or what follows `-L`.
  std::uint32_t chunks = 1;            ///< How many times the spec's amounts are asked for.
  bool unlike_chunks = false;          ///< The spec has several kinds of chunk, and `chunks` means nothing.
  std::optional<std::uint32_t> cores;  ///< The scheduler may have given more.
  std::optional<std::uint32_t> tasks;
  std::uint32_t threads = 1;  ///< Of each task, where the request fixes them.
  bool exclusive = false;
  std::string_view lines;

  /// Whether this option of Slurm's, such as `--mem`, was on the command line, where it overrides the script.
  bool has_option(std::string_view option) const;
};

/// Valid for as long as the ledger lives.
Request request_of(const Ledger& ledger, const Job& job);

}  // namespace spent::jobs
