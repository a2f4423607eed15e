#include "jobs/combine.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "base/scan.h"

namespace spent::jobs {
namespace {

/// A name is better than a UID, and a whole one than one that fixed width cut with a `+`.
Name fuller(Name a, Name b, const Ledger& ledger) {
  const auto rank = [&](Name name) {
    const std::string_view text = ledger.text(name);
    return std::tuple(!std::ranges::all_of(text, is_digit), text.size(), !text.ends_with('+'), text);
  };
  return a == b || rank(a) >= rank(b) ? a : b;
}

/// PBS writes an R and then an E for a job that is deleted while it is being requeued.
int finality(Outcome outcome) {
  return outcome == Outcome::unknown || is_unfinished(outcome) ? 0 : is_interruption(outcome) ? 1 : 2;
}

void combine_endings(Job& run, const Job& other) {
  const auto rank = [](const Job& job) {
    return std::tuple(finality(job.outcome), job.end.value_or(0), std::llabs(job.exit_code.value_or(0)),
                      job.outcome, job.exit_code.optional(), job.signal.optional());
  };
  const bool other_wins = rank(other) > rank(run);
  if (other_wins) run.outcome = other.outcome;
  if (other.exit_code && (other_wins || !run.exit_code)) {
    run.exit_code = other.exit_code;
    run.signal = other.signal;
  }
}

/// Returns whether the figure that is kept is a lower bound.
template <class Number>
bool keep_better_use(OptionalNumber<Number>& use, bool is_bound, OptionalNumber<Number> other,
                     bool other_is_bound) {
  const auto rank = [](OptionalNumber<Number> value, bool bound) {
    return std::pair(value.optional(), !bound);
  };
  if (rank(use, is_bound) >= rank(other, other_is_bound)) return is_bound;
  use = other;
  return other_is_bound;
}

/// The time that `later` adds after the end of `run`.
std::uint32_t seconds_after(const Job& run, const Job& later) {
  return static_cast<std::uint32_t>(std::clamp<Instant>(end_of(later) - end_of(run), 0, later.wall_seconds));
}

}  // namespace

void combine(Job& run, const Job& other, const Ledger& ledger) {
  for (const auto member : {&Job::cluster, &Job::user, &Job::group, &Job::account, &Job::queue, &Job::name,
                            &Job::hosts, &Job::other, &Job::request, &Job::rule, &Job::qos, &Job::gpu_type}) {
    run.*member = fuller(run.*member, other.*member, ledger);
  }
  combine_endings(run, other);
  run.submit = smaller(run.submit, other.submit);
  run.eligible = smaller(run.eligible, other.eligible);
  run.start = smaller(run.start, other.start);
  for (const auto member : {&Job::end, &Job::wall_requested_seconds, &Job::cores, &Job::nodes, &Job::gpus,
                            &Job::billing, &Job::gpu_mem_mebibytes}) {
    run.*member = larger(run.*member, other.*member);
  }
  if (std::pair(!other.wall_is_inferred, other.wall_seconds) >
      std::pair(!run.wall_is_inferred, run.wall_seconds)) {
    run.wall_seconds = other.wall_seconds;
    run.wall_is_inferred = other.wall_is_inferred;
  }
  run.mem_requested_bytes = larger(run.mem_requested_bytes, other.mem_requested_bytes);
  run.cpu_is_lower_bound =
      keep_better_use(run.cpu_seconds, run.cpu_is_lower_bound, other.cpu_seconds, other.cpu_is_lower_bound);
  run.mem_is_lower_bound = keep_better_use(run.mem_used_bytes, run.mem_is_lower_bound, other.mem_used_bytes,
                                           other.mem_is_lower_bound);
  run.failed_steps = larger(run.failed_steps, other.failed_steps);
  run.energy_joules = larger(run.energy_joules, other.energy_joules);
  // A mean is better than a peak.
  const auto gpu_use = [](const Job& job) {
    return std::pair(job.gpu_busy && !job.gpu_is_peak, job.gpu_busy.optional());
  };
  if (gpu_use(other) > gpu_use(run)) {
    run.gpu_busy = other.gpu_busy;
    run.gpu_is_peak = other.gpu_is_peak;
  }
}

void combine(Step& step, const Step& other, const Ledger& ledger) {
  for (const auto member : {&Step::cluster, &Step::hosts, &Step::name}) {
    step.*member = fuller(step.*member, other.*member, ledger);
  }
  const auto ending = [](const Step& one) {
    return std::tuple(finality(one.outcome), one.outcome, one.exit_code, one.signal);
  };
  if (ending(other) > ending(step)) step.outcome = other.outcome;
  step.exit_code = std::max(step.exit_code, other.exit_code);
  step.signal = std::max(step.signal, other.signal);
  if (step.start && other.start && step.wall_seconds && other.wall_seconds) {
    const auto end = [](const Step& one) { return std::uint64_t{*one.start} + *one.wall_seconds; };
    step.wall_seconds = std::optional(std::max(end(step), end(other)) - std::min(*step.start, *other.start));
  }
  step.start = smaller(step.start, other.start);
  step.cpu_seconds = larger(step.cpu_seconds, other.cpu_seconds);
  for (const auto member : {&Step::mem_bytes, &Step::task_mem_bytes, &Step::mem_requested_bytes}) {
    step.*member = larger(step.*member, other.*member);
  }
  for (const auto member : {&Step::wall_seconds, &Step::tasks, &Step::cores, &Step::nodes, &Step::gpu_percent,
                            &Step::gpu_mem_mebibytes}) {
    step.*member = larger(step.*member, other.*member);
  }
}

void join_pieces(Job& run, const Job& later, const Ledger& ledger) {
  const std::uint32_t wall = run.wall_seconds + seconds_after(run, later);
  const OptionalNumber<std::uint32_t> end = std::optional(std::max(end_of(run), end_of(later)));
  combine(run, later, ledger);
  run.wall_seconds = std::max(wall, later.wall_seconds);
  run.end = end;
}

void join_resized(Job& run, const Job& later, const Ledger& ledger) {
  const Job before = run;
  const std::uint32_t added = seconds_after(before, later);
  join_pieces(run, later, ledger);
  run.wall_seconds = before.wall_seconds + added;
  const auto released = [&](OptionalNumber<std::uint32_t> Job::*count) {
    const std::uint32_t most = (run.*count).value_or(0);
    return std::uint64_t{most - (before.*count).value_or(most)} * before.wall_seconds +
           std::uint64_t{most - (later.*count).value_or(most)} * added;
  };
  run.released_core_seconds += released(&Job::cores);
  run.released_gpu_seconds += static_cast<std::uint32_t>(released(&Job::gpus));
  run.released_billing_seconds += static_cast<std::uint32_t>(released(&Job::billing));
  if (before.cpu_seconds && later.cpu_seconds) run.cpu_seconds = *before.cpu_seconds + *later.cpu_seconds;
  run.outcome = later.outcome;
  run.resized = true;
}

}  // namespace spent::jobs
