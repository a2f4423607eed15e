#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "jobs/job.h"

namespace spent::jobs {

/// Why a job that the logs mention is not billed.
enum class Omission : std::uint8_t {
  running,
  pending,
  never_started,
  end_missing,  ///< The job ran again, and no record says how this run ended.
  undated,      ///< A period was asked for, and the run has no times.
};
/// In the order of Omission.
constexpr std::array<std::string_view, 5> kOmissionNames = {"running", "pending", "never_started",
                                                            "end_missing", "undated"};

struct LeftOut {
  Job job;  ///< A running job's wall_seconds is its time so far, or 0 if the log does not say.
  Omission reason = Omission::running;
  std::uint32_t jobs = 1;  ///< More for Slurm's `12_[4-9]`.
  Name waits_for{};        ///< Slurm's word for why it is pending.
  OptionalNumber<std::uint32_t> expected_start;

  /// False if its times put it outside the window.
  bool may_be_in(Span window) const;
};

class LeftOutCounts {
 public:
  void add(const LeftOut& row, Span window);

  std::uint64_t& operator[](Omission reason) { return jobs_[static_cast<std::size_t>(reason)]; }
  std::uint64_t operator[](Omission reason) const { return jobs_[static_cast<std::size_t>(reason)]; }
  /// What the running jobs had held in the window when the logs were written.
  std::optional<double> running_core_seconds() const {
    return knows_running_ ? std::optional(running_core_seconds_) : std::nullopt;
  }

 private:
  std::array<std::uint64_t, kOmissionNames.size()> jobs_{};
  double running_core_seconds_ = 0;
  bool knows_running_ = true;
};

}  // namespace spent::jobs
