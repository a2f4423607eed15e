#include "views/jobs/ending.h"

#include <fmt/core.h>

#include <array>

#include "base/units.h"
#include "jobs/step_use.h"
#include "views/jobs/wording.h"

namespace spent::views::accounting {
namespace {

/// By Linux's numbers, whichever machine reads the logs. Empty for a rare one.
std::string signal_name(std::uint8_t signal) {
  constexpr std::array<std::string_view, 26> kNames = {
      "",     "HUP",  "INT",  "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2",
      "PIPE", "ALRM", "TERM", "",     "",    "",     "",     "",    "",    "",     "",     "XCPU", "XFSZ"};
  return signal < kNames.size() && !kNames[signal].empty() ? "SIG" + std::string(kNames[signal]) : "";
}

/// Slurm gives 0 as the code of a job that it ended itself, which would read as success.
std::string ending_of(jobs::Outcome outcome, std::optional<std::int32_t> code, std::uint8_t signal) {
  std::string words = outcome_words(outcome);
  if (signal != 0) {
    const std::string name = signal_name(signal);
    return fmt::format("{} (killed by signal {}{})", words, signal, name.empty() ? "" : ", " + name);
  }
  const bool tells =
      code && (*code != 0 || outcome == jobs::Outcome::completed || outcome == jobs::Outcome::unknown);
  return tells ? fmt::format("{} (exit code {})", words, *code) : words;
}

std::string ending_words(const jobs::Job& job) {
  std::string words = ending_of(job.outcome, job.exit_code.optional(), job.signal.value_or(0));
  if (job.failed_steps.value_or(0) > 0) words += "; " + count_of(*job.failed_steps, "step") + " failed";
  return words;
}

std::string signal_words(std::uint8_t signal) {
  const std::string name = signal_name(signal);
  return name.empty() ? fmt::format("signal {}", signal) : name;
}

/// Slurm calls a step that crashed cancelled.
jobs::Outcome outcome_of(const jobs::Step& step, const jobs::Job& job) {
  return step.outcome == jobs::Outcome::cancelled && has_failed(step, job) ? jobs::Outcome::failed
                                                                           : step.outcome;
}

}  // namespace

std::string step_title(const jobs::Step& step, std::string_view name) {
  using jobs::Step;
  std::string title = step.kind == Step::Kind::script     ? "the script"
                      : step.kind == Step::Kind::external ? "outside steps"
                                                          : "a step";
  if (step.kind == Step::Kind::launched) {
    if (step.number < Step::kUnnumbered)
      title = fmt::format("step {}", step.number % (1U << Step::kPartShift));
    if (!name.empty()) title += fmt::format(" ({})", name);
  }
  return title;
}

std::string brief_step_ending(const jobs::Step& step, const jobs::Job& job) {
  const std::string state = outcome_words(outcome_of(step, job));
  if (step.signal != 0) return fmt::format("{} ({})", state, signal_words(step.signal));
  return step.exit_code != 0 ? fmt::format("{} (exit {})", state, step.exit_code) : state;
}

std::string ending_remark(const jobs::Job& job) {
  if (job.signal && job.outcome == jobs::Outcome::failed) return signal_words(*job.signal);
  if (job.failed_steps.value_or(0) > 0 && job.outcome == jobs::Outcome::completed)
    return count_of(*job.failed_steps, "step") + " failed";
  return job.resized && job.outcome != jobs::Outcome::resized ? "resized" : "";
}

std::vector<std::string> ending_lines(const jobs::Ledger& ledger, const jobs::Job& job) {
  constexpr std::size_t kMostSteps = 5;
  std::vector<std::string> lines = {ending_words(job)};
  for (const jobs::Step& step : ledger.steps_of(job)) {
    // The script's end is the job's, unless Slurm knows a cause that the job's state does not give.
    const bool adds = step.kind == jobs::Step::Kind::launched ||
                      (step.outcome == jobs::Outcome::out_of_memory && step.outcome != job.outcome);
    if (has_failed(step, job) && adds && lines.size() <= kMostSteps)
      lines.push_back(step_title(step, ledger.text(step.name)) + ": " +
                      ending_of(outcome_of(step, job), step.exit_code, step.signal));
  }
  return lines;
}

}  // namespace spent::views::accounting
