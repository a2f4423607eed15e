#include "jobs/runs.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "jobs/combine.h"

namespace spent::jobs {
namespace {

template <class Value>
bool may_be_equal(Value a, Value b) {
  return a == Value{} || b == Value{} || a == b;
}

bool is_finished(const RunRecord& record) { return !record.omission; }
bool is_resizing(const RunRecord& record) { return record.job.outcome == Outcome::resized; }
bool has_started(const RunRecord& record) {
  return is_finished(record) || record.omission == Omission::running;
}

/// Takes in another record of the same run. One from while it ran adds nothing to one of its end.
void take_repeat(RunRecord& run, const RunRecord& other, const Ledger& ledger) {
  if (is_finished(run) == is_finished(other)) {
    combine(run.job, other.job, ledger);
    run.index = smaller(run.index, other.index);
  } else if (is_finished(other)) {
    run = other;
  }
}

/// Whether `sacct -T` cut these two from one run. A requeued job gets a new submission time.
bool are_pieces(const RunRecord& first, const RunRecord& next) {
  const Job& a = first.job;
  const Job& b = next.job;
  if (a.scheduler != Scheduler::slurm || !may_be_equal(a.submit, b.submit) || is_resizing(first))
    return false;
  if (*b.start < end_of(a)) return may_be_equal(a.user, b.user);
  // A piece shows the state of the whole run, or that it was running.
  if (is_finished(first) && a.outcome != b.outcome) return false;
  if (*b.start == end_of(a)) return true;
  return a.submit && b.submit && is_finished(first) &&
         (a.wall_seconds == 0 || (a.cpu_seconds && a.cpu_seconds == b.cpu_seconds));
}

bool are_repeats(const RunRecord& first, const RunRecord& next) {
  const Job& a = first.job;
  const Job& b = next.job;
  if (is_resizing(first) || is_resizing(next))
    return is_resizing(first) && is_resizing(next) && end_of(a) == end_of(b);
  if (a.start == b.start) return true;
  if (a.scheduler == Scheduler::slurm) {
    // The same dump, made in another time zone.
    return *b.start < end_of(a) && a.wall_seconds == b.wall_seconds && !may_be_equal(a.submit, b.submit) &&
           a.user == b.user;
  }
  constexpr std::uint32_t kStartSlack = 5;  // Between an S record and its E.
  return is_finished(first) != is_finished(next) &&
         (*b.start < end_of(a) || *b.start - *a.start <= kStartSlack);
}

bool continues_resized(const RunRecord& first, const RunRecord& next) {
  return is_resizing(first) && is_finished(next) && *next.job.start <= end_of(first.job);
}

void take_piece(RunRecord& run, const RunRecord& next, const Ledger& ledger) {
  if (run.job.wall_seconds == 0 && *next.job.start > end_of(run.job)) {
    // With -T, a job that was still waiting gets the end of the period for its start and end.
    run = {next.job, next.omission, is_finished(next) ? smaller(run.index, next.index) : next.index};
    return;
  }
  run.has_gap = run.has_gap || *next.job.start > end_of(run.job);
  join_pieces(run.job, next.job, ledger);
  run.index = smaller(run.index, next.index);
  if (is_finished(next)) run.omission.reset();
}

/// The records are in order of start.
std::vector<RunRecord> join_dated(std::span<const RunRecord> records, const Ledger& ledger) {
  std::vector<RunRecord> parts;
  for (const RunRecord& record : records) {
    if (!parts.empty() && are_repeats(parts.back(), record)) {
      take_repeat(parts.back(), record, ledger);
    } else {
      parts.push_back(record);
    }
  }
  std::vector<RunRecord> runs;
  for (const RunRecord& part : parts) {
    if (!runs.empty() && continues_resized(runs.back(), part)) {
      join_resized(runs.back().job, part.job, ledger);
      runs.back().index = smaller(runs.back().index, part.index);
    } else if (!runs.empty() && are_pieces(runs.back(), part)) {
      take_piece(runs.back(), part, ledger);
    } else {
      runs.push_back(part);
    }
  }
  return runs;
}

bool is_undated_repeat(const Job& run, const Job& record) {
  const bool ends_alike =
      run.outcome == record.outcome || run.outcome == Outcome::unknown || record.outcome == Outcome::unknown;
  return ends_alike && may_be_equal(run.user, record.user) && may_be_equal(run.cores, record.cores) &&
         may_be_equal(run.submit, record.submit);
}

/// Without times, a record repeats a run if it agrees with it in all that both give.
void add_undated(std::vector<RunRecord>& runs, std::span<const RunRecord> records, const Ledger& ledger) {
  constexpr std::size_t kMostCompared = 64;
  std::map<std::uint32_t, std::vector<std::size_t>> by_length;
  for (std::size_t at = 0; at < runs.size(); ++at) {
    if (is_finished(runs[at])) by_length[runs[at].job.wall_seconds].push_back(at);
  }
  for (const RunRecord& record : records) {
    std::vector<std::size_t>& alike = by_length[record.job.wall_seconds];
    std::size_t twins = record.job.twin;
    const auto compared = std::span(alike).last(std::min(alike.size(), kMostCompared));
    const auto found = std::ranges::find_if(compared, [&](std::size_t at) {
      return is_undated_repeat(runs[at].job, record.job) && twins-- == 0;
    });
    if (found != compared.end()) {
      take_repeat(runs[*found], record, ledger);
    } else {
      alike.push_back(runs.size());
      runs.push_back(record);
    }
  }
}

/// Without times, a RESIZING record goes with the only other run of its job. Slurm gives the later record the
/// first one's start, so its elapsed time is taken to include the first's wherever it is long enough to.
void join_undated_resized(std::vector<RunRecord>& runs, const Ledger& ledger) {
  if (runs.size() != 2 || runs[0].job.start || runs[1].job.start ||
      is_resizing(runs[0]) == is_resizing(runs[1]))
    return;
  if (is_resizing(runs[1])) std::swap(runs[0], runs[1]);
  Job& first = runs[0].job;
  Job& later = runs[1].job;
  first.start = 0;
  later.start = later.wall_seconds >= first.wall_seconds ? 0 : first.wall_seconds;
  join_resized(first, later, ledger);
  first.start = first.end = std::nullopt;
  runs[0].index = smaller(runs[0].index, runs[1].index);
  runs.pop_back();
}

/// Whether a record without a start still tells something, given the job's runs.
bool is_news(const RunRecord& record, const std::vector<RunRecord>& runs) {
  if (runs.empty()) return true;
  const Job& job = record.job;
  if (job.scheduler != Scheduler::slurm) return false;
  const Job& last = runs.back().job;
  if (!is_finished(runs.back())) return false;
  if (job.submit && last.start && last.submit != job.submit) return *job.submit >= *last.start;
  if (record.omission == Omission::never_started) return true;
  const auto is_final = [](const RunRecord& run) { return !is_interruption(run.job.outcome); };
  return std::ranges::none_of(runs, is_final) &&
         (last.outcome == Outcome::requeued || job.wall_seconds > last.wall_seconds);
}

void add_runs_of_cluster(std::vector<RunRecord>& all, std::span<RunRecord> records, const Ledger& ledger) {
  const auto kind = [](const RunRecord& record) {
    return record.job.start && has_started(record) ? 0 : is_finished(record) ? 1 : 2;
  };
  const auto order = [&](const RunRecord& record) {
    const Job& job = record.job;
    const Instant end = job.start ? end_of(job) : 0;
    // Of the records without a start, the one from furthest in the job's life goes last.
    const int progress = record.omission == Omission::pending   ? 0
                         : record.omission == Omission::running ? 1
                                                                : 2;
    return std::tuple(kind(record), kind(record) == 0 ? *job.start : 0, !is_resizing(record), end,
                      job.submit.value_or(0), progress, job.wall_seconds, job.twin, job.outcome,
                      job.exit_code.optional(), job.cores.optional(), ledger.text(job.user));
  };
  std::ranges::sort(records, {}, order);
  const auto undated =
      std::ranges::find_if(records, [&](const RunRecord& record) { return kind(record) > 0; });
  const auto unstarted =
      std::ranges::find_if(records, [&](const RunRecord& record) { return kind(record) > 1; });
  std::vector<RunRecord> runs = join_dated({records.begin(), undated}, ledger);
  for (std::size_t at = 0; at + 1 < runs.size(); ++at) {
    if (!is_finished(runs[at])) runs[at].omission = Omission::end_missing;
  }
  add_undated(runs, {undated, unstarted}, ledger);
  join_undated_resized(runs, ledger);
  if (unstarted != records.end()) {
    // PBS's record of a deletion has neither times nor names.
    RunRecord latest = records.back();
    for (auto other = unstarted; other != records.end(); ++other) {
      // Slurm's records of another submission are of another wait.
      if (latest.job.scheduler == Scheduler::slurm &&
          (other->job.submit != latest.job.submit || other->omission != latest.omission))
        continue;
      combine(latest.job, other->job, ledger);
      if (other->omission == Omission::never_started) latest.omission = other->omission;
    }
    if (is_news(latest, runs)) runs.push_back(latest);
  }
  all.insert(all.end(), runs.begin(), runs.end());
}

/// Gives a record from a dump without a Cluster column the cluster of a record that it repeats. Returns false
/// if at most one cluster is named, so that there is nothing to keep apart.
bool tell_clusters_apart(std::vector<RunRecord>& records, const Ledger& ledger) {
  std::set<Name> clusters;
  std::map<std::pair<bool, std::uint32_t>, Name> by_time;
  const auto time_of = [](const Job& job) {
    return std::pair(bool(job.start), job.start.value_or(job.wall_seconds));
  };
  for (const RunRecord& record : records) {
    const Job& job = record.job;
    if (job.cluster == Name::unknown) continue;
    clusters.insert(job.cluster);
    for (const auto& time : {time_of(job), std::pair(false, job.wall_seconds)}) {
      Name& cluster = by_time[time];
      if (ledger.text(job.cluster) > ledger.text(cluster)) cluster = job.cluster;
    }
  }
  if (clusters.size() <= 1) return false;
  for (RunRecord& record : records) {
    if (record.job.cluster == Name::unknown) record.job.cluster = by_time[time_of(record.job)];
  }
  return true;
}

}  // namespace

std::vector<RunRecord> distinct_runs(std::vector<RunRecord> records, const Ledger& ledger) {
  std::vector<RunRecord> runs;
  const bool apart = tell_clusters_apart(records, ledger);
  if (apart)
    std::ranges::sort(records, {}, [&](const RunRecord& record) { return ledger.text(record.job.cluster); });
  for (auto first = records.begin(); first != records.end();) {
    const auto last = std::find_if(first, records.end(), [&](const RunRecord& record) {
      return apart && record.job.cluster != first->job.cluster;
    });
    add_runs_of_cluster(runs, {first, last}, ledger);
    first = last;
  }
  return runs;
}

}  // namespace spent::jobs
