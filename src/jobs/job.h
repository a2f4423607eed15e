#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "jobs/known.h"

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
  unknown
};
/// In the order of Outcome.
constexpr std::array<std::string_view, 8> kOutcomeNames = {
    "completed", "failed", "timeout", "out_of_memory", "cancelled", "node_failure", "requeued", "unknown"};
constexpr std::string_view name_of(Outcome outcome) {
  return kOutcomeNames[static_cast<std::size_t>(outcome)];
}

/// Whether the run's own fault cost it its work.
constexpr bool is_lost(Outcome outcome) {
  return outcome == Outcome::failed || outcome == Outcome::timeout || outcome == Outcome::out_of_memory;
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

/// One finished run of one job. The Ledger sets the id and the names.
struct Job {
  Known<std::uint64_t> number;  ///< The digits that the id starts with.
  Name id_rest{};               ///< The rest of it, which many jobs share: "[7].server".
  Name cluster{};
  Name user{};
  Name group{};
  Name account{};
  Name queue{};
  Name name{};
  Name hosts{};  ///< In the notation of hosts.h.
  Name other{};  ///< The keys that have no member here, as `key=value` lines.

  Known<std::uint32_t> submit;
  Known<std::uint32_t> start;
  Known<std::uint32_t> end;
  std::uint32_t wall_seconds = 0;
  Known<std::uint32_t> wall_requested_seconds;
  Known<double> cpu_seconds;
  Known<std::uint64_t> mem_used_bytes;
  Known<std::uint64_t> mem_requested_bytes;
  Known<std::uint32_t> cores;
  Known<std::uint32_t> nodes;
  Known<std::uint32_t> gpus;
  Known<std::int32_t> exit_code;
  Outcome outcome = Outcome::unknown;
  Scheduler scheduler = Scheduler::torque;
  bool many_tasks = false;  ///< A Slurm step of it ran several processes.

  std::optional<double> core_seconds() const { return held_for_wall(cores); }
  std::optional<double> gpu_seconds() const { return held_for_wall(gpus); }
  /// The number of cores that it kept busy, on average.
  std::optional<double> busy_cores() const { return ratio(cpu_seconds.number(), wall_seconds); }
  std::optional<double> cpu_efficiency() const { return ratio(cpu_seconds.number(), core_seconds()); }
  std::optional<double> mem_efficiency() const {
    return ratio(mem_used_bytes.number(), mem_requested_bytes.number());
  }
  std::optional<double> wall_efficiency() const {
    return ratio(wall_seconds, wall_requested_seconds.number());
  }

  /// Core-seconds held but not used.
  std::optional<double> idle_core_seconds() const {
    if (!cores || !cpu_seconds) return std::nullopt;
    return std::max(0.0, *core_seconds() - *cpu_seconds);
  }
  /// All of a lost run, and the idle part of any other.
  std::optional<double> wasted_core_seconds() const {
    return is_lost(outcome) ? core_seconds() : idle_core_seconds();
  }
  std::optional<double> wait_seconds() const {
    if (!submit || !start) return std::nullopt;
    return *start > *submit ? *start - *submit : 0;
  }
  /// When it held its cores. A run of no length takes a second, so that it falls in exactly one period.
  std::optional<Span> span() const {
    if (!start) return std::nullopt;
    const Instant from = *start;
    return Span{from, end && *end > *start ? Instant{*end} : from + std::max<Instant>(wall_seconds, 1)};
  }

 private:
  std::optional<double> held_for_wall(Known<std::uint32_t> count) const {
    if (!count) return std::nullopt;
    return static_cast<double>(*count) * wall_seconds;
  }
};

}  // namespace spent::jobs
