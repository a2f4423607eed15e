#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "jobs/optional_number.h"

namespace spent::jobs {

/// Decides how a request for resources is spelt.
enum class Scheduler : std::uint8_t { torque, pbs, slurm };

enum class Outcome : std::uint8_t {
  completed,
  failed,
  timeout,
  out_of_memory,
  cancelled,
  node_failure,
  requeued,
  preempted,
  resized,  ///< It went on with other resources, and the logs do not have that part.
  unknown,
  running,
  pending
};
/// In the order of Outcome.
constexpr std::array<std::string_view, 12> kOutcomeNames = {
    "completed", "failed",    "timeout", "out_of_memory", "cancelled", "node_failure",
    "requeued",  "preempted", "resized", "unknown",       "running",   "pending"};
constexpr std::string_view name_of(Outcome outcome) {
  return kOutcomeNames[static_cast<std::size_t>(outcome)];
}

constexpr bool is_unfinished(Outcome outcome) {
  return outcome == Outcome::running || outcome == Outcome::pending;
}

/// Whether the run's own fault cost it its work.
constexpr bool is_lost(Outcome outcome) {
  return outcome == Outcome::failed || outcome == Outcome::timeout || outcome == Outcome::out_of_memory;
}

/// Whether the job may have run again afterwards.
constexpr bool is_interruption(Outcome outcome) {
  return outcome == Outcome::node_failure || outcome == Outcome::requeued || outcome == Outcome::preempted ||
         outcome == Outcome::resized;
}

/// A text in the Ledger. The default is the empty text, which means "unknown".
enum class Name : std::uint32_t { unknown };

/// Unix seconds.
using Instant = std::int64_t;

/// From `start` up to but not including `end`.
struct Span {
  Instant start = 0;
  Instant end = 0;

  constexpr Instant seconds() const { return end - start; }
};

/// One run of one job. The Ledger sets the id and the names. combine.cpp has a line for each member.
struct Job {
  static constexpr double kGpuAlwaysBusy = 10'000;

  OptionalNumber<std::uint64_t> number;  ///< The digits that the id starts with.
  Name id_rest{};                        ///< The rest of it, which many jobs share: "[7].server".
  Name cluster{};
  Name user{};
  Name group{};
  Name account{};
  Name queue{};
  Name name{};
  Name hosts{};    ///< In the notation of hosts.h.
  Name other{};    ///< The keys that have no member here, as `key=value` lines.
  Name request{};  ///< How it asked for its resources.
  Name rule{};     ///< Snakemake's.
  Name qos{};
  Name gpu_type{};  ///< `a100`; unknown also where it held several kinds.

  OptionalNumber<std::uint32_t> submit;
  OptionalNumber<std::uint32_t> eligible;  ///< When no hold or dependency kept it back any more.
  OptionalNumber<std::uint32_t> start;
  OptionalNumber<std::uint32_t> end;
  std::uint32_t wall_seconds = 0;
  OptionalNumber<std::uint32_t> wall_requested_seconds;
  OptionalNumber<float>
      energy_joules;                   ///< Of its nodes; after Ledger::finish, only if it had them to itself.
  OptionalNumber<double> cpu_seconds;  ///< See cpu_is_lower_bound.
  OptionalNumber<std::uint64_t> mem_used_bytes;  ///< See mem_is_lower_bound.
  OptionalNumber<std::uint64_t> mem_requested_bytes;
  /// What a resized run held less than `cores`, `gpus` and `billing`, which are the most that it had.
  std::uint64_t released_core_seconds = 0;
  std::uint32_t released_gpu_seconds = 0;
  std::uint32_t released_billing_seconds = 0;
  OptionalNumber<std::uint32_t> billing;            ///< Slurm's weighted sum, or maximum, of what it held.
  OptionalNumber<std::uint32_t> gpu_mem_mebibytes;  ///< The peak, over all its GPUs.
  OptionalNumber<std::uint32_t> cores;
  OptionalNumber<std::uint32_t> nodes;
  OptionalNumber<std::uint32_t> gpus;
  OptionalNumber<std::int32_t> exit_code;
  OptionalNumber<std::uint32_t> last_step;     ///< For Ledger::steps_of.
  OptionalNumber<std::uint16_t> failed_steps;  ///< Unknown where the logs have no steps.
  OptionalNumber<std::uint16_t> gpu_busy;      ///< Out of kGpuAlwaysBusy. See gpu_is_peak.
  OptionalNumber<std::uint8_t> signal;         ///< The one that ended it.
  /// Tells apart the runs of one job that a dump without times shows exactly alike.
  std::uint8_t twin = 0;
  Outcome outcome = Outcome::unknown;
  Scheduler scheduler = Scheduler::torque;
  bool many_tasks : 1 = false;  ///< A Slurm step of it ran several processes.
  bool resized : 1 = false;
  bool wall_is_inferred : 1 = false;  ///< From its start and end, so time suspended is in it.
  // The log shows only a part of the use. Such a figure may be shown, marked, but nothing may rest on it.
  bool cpu_is_lower_bound : 1 = false;
  bool mem_is_lower_bound : 1 = false;
  /// Slurm keeps only the GPUs' busiest moment. A low figure proves waste, and a high one proves nothing.
  bool gpu_is_peak : 1 = false;

  /// Nothing if it is unknown or only a lower bound.
  std::optional<double> measured_cpu_seconds() const {
    return cpu_is_lower_bound ? std::nullopt : cpu_seconds.number();
  }
  std::optional<double> measured_mem_bytes() const {
    return mem_is_lower_bound ? std::nullopt : mem_used_bytes.number();
  }

  std::optional<double> core_seconds() const { return held_for_wall(cores, released_core_seconds); }
  std::optional<double> gpu_seconds() const { return held_for_wall(gpus, released_gpu_seconds); }
  std::optional<double> billing_seconds() const { return held_for_wall(billing, released_billing_seconds); }
  /// The number of cores that it kept busy, on average.
  std::optional<double> busy_cores() const { return ratio(measured_cpu_seconds(), wall_seconds); }
  std::optional<double> cpu_efficiency() const { return ratio(measured_cpu_seconds(), core_seconds()); }
  std::optional<double> mem_efficiency() const {
    return ratio(measured_mem_bytes(), mem_requested_bytes.number());
  }
  std::optional<double> wall_efficiency() const {
    return outcome == Outcome::pending ? std::nullopt : ratio(wall_seconds, wall_requested_seconds.number());
  }

  std::optional<double> gpu_efficiency() const { return ratio(gpu_busy.number(), kGpuAlwaysBusy); }
  std::optional<double> gpu_mem_bytes() const { return ratio(gpu_mem_mebibytes.number(), 0x1p-20); }
  /// From a peak, the least that can have been idle.
  std::optional<double> idle_gpu_seconds() const {
    return gpu_busy && gpus ? std::optional(*gpu_seconds() * (1 - *gpu_efficiency())) : std::nullopt;
  }
  std::optional<double> wasted_gpu_seconds() const {
    return is_lost(outcome) ? gpu_seconds() : idle_gpu_seconds();
  }

  /// Core-seconds held but not used.
  std::optional<double> idle_core_seconds() const {
    if (!cores || !measured_cpu_seconds()) return std::nullopt;
    return std::max(0.0, *core_seconds() - *cpu_seconds);
  }
  /// All of a lost run, and the idle part of any other.
  std::optional<double> wasted_core_seconds() const {
    return is_lost(outcome) ? core_seconds() : idle_core_seconds();
  }
  std::optional<double> wait_seconds() const { return seconds_to_start(submit); }
  /// The part of the wait that was the scheduler's doing.
  std::optional<double> eligible_wait_seconds() const { return seconds_to_start(eligible); }
  std::optional<double> seconds_left() const {
    if (outcome != Outcome::running || !wall_requested_seconds) return std::nullopt;
    return std::max(*wall_requested_seconds, wall_seconds) - wall_seconds;
  }
  /// When it held its cores. A run of no length takes a second, so that it falls in exactly one period.
  std::optional<Span> span() const {
    if (!start) return std::nullopt;
    const Instant from = *start;
    return Span{from, end && *end > *start ? Instant{*end} : from + std::max<Instant>(wall_seconds, 1)};
  }

 private:
  std::optional<double> seconds_to_start(OptionalNumber<std::uint32_t> from) const {
    if (!from || !start) return std::nullopt;
    return *start > *from ? *start - *from : 0;
  }
  std::optional<double> held_for_wall(OptionalNumber<std::uint32_t> count, std::uint64_t released) const {
    if (!count) return std::nullopt;
    return static_cast<double>(*count) * wall_seconds - static_cast<double>(released);
  }
};

}  // namespace spent::jobs
