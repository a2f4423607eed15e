#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "jobs/running.h"
#include "views/jobs/causes.h"
#include "views/jobs/ending.h"
#include "views/jobs/group_fields.h"
#include "views/jobs/job_fields.h"
#include "views/jobs/screens.h"
#include "views/jobs/step_fields.h"
#include "views/jobs/wording.h"

namespace spent::views::accounting {
namespace {

using jobs::Job;

void print_job_heading(const Screen& screen, const jobs::Ledger& ledger, const Job& job,
                       const std::string& id) {
  std::vector<std::string> facts;
  for (const auto& [label, member] :
       {std::pair("user", &Job::user), std::pair("group", &Job::group), std::pair("account", &Job::account),
        std::pair("queue", &Job::queue), std::pair("QOS", &Job::qos), std::pair("cluster", &Job::cluster)}) {
    if (job.*member != jobs::Name::unknown)
      facts.push_back(fmt::format("{} {}", label, ledger.text(job.*member)));
  }
  std::string title = "Job " + id;
  if (job.name != jobs::Name::unknown) title.append(" · ").append(ledger.text(job.name));
  print_heading(screen.out, screen.terminal, title, screen.format, facts);
}

bool has_started(const jobs::Ledger& ledger, const Job& job) {
  return job.outcome == jobs::Outcome::running || ledger.row_of(job) == nullptr;
}

std::string holding_words(const jobs::Ledger& ledger, const Job& job) {
  std::string held = job.cores ? count_of(*job.cores, "core") : "an unknown number of cores";
  if (job.gpus.value_or(0) > 0)
    held += " and " + count_of(*job.gpus, job.gpu_type == jobs::Name::unknown
                                              ? "GPU"
                                              : std::string(ledger.text(job.gpu_type)) + " GPU");
  if (job.nodes) held += " on " + count_of(*job.nodes, "node");
  if (job.hosts != jobs::Name::unknown) held += " (" + elide_end(ledger.text(job.hosts), 60) + ")";
  if (job.resized) held = "up to " + held + ", resized while it ran";
  std::vector<std::string> parts = {held};
  if (has_started(ledger, job))
    std::ranges::move(amounts_held(jobs::Usage::of(job, ledger.tariff()), ledger.site()),
                      std::back_inserter(parts));
  return joined(parts);
}

/// "1.2 GiB of 64 GiB asked for", or as much of that as is known.
std::string use_words(std::optional<double> used, std::optional<double> requested, std::string_view unit) {
  if (!requested) return used ? amount(used, unit) + "; the request is unknown" : "unknown";
  return fmt::format("{}{} of {} asked for", amount(used, unit), used ? "" : ",", amount(requested, unit));
}

std::string cpu_words(const Job& job) {
  if (!job.cpu_seconds) return "unknown";
  std::string time = amount(job.cpu_seconds.number(), unit::kSeconds) + " of CPU time";
  if (job.cpu_is_lower_bound) return "at least " + time + "; the logs show only a part";
  if (!job.cpu_efficiency()) return time;
  return fmt::format("{:.1f} of {} busy on average, {}", *job.busy_cores(), count_of(*job.cores, "core"),
                     time);
}

std::string memory_words(const Job& job) {
  const std::string words =
      use_words(job.mem_used_bytes.number(), job.mem_requested_bytes.number(), unit::kBytes);
  return job.mem_is_lower_bound ? "at least " + words + "; the logs show only a part" : words;
}

std::string gpu_words(const Job& job) {
  std::string words = !job.gpu_busy       ? "unknown"
                      : job.gpu_busy == 0 ? "never busy"
                      : job.gpu_is_peak   ? "at the peak; the mean is not in the logs"
                                          : "busy on average";
  return job.gpu_mem_mebibytes
             ? words + "; up to " + amount(job.gpu_mem_bytes(), unit::kBytes) + " of GPU memory"
             : words;
}

void print_request(const Screen& screen, const jobs::Ledger& ledger, const Job& job) {
  if (job.submit)
    print_fact(screen, "Submitted", ledger.calendar().format(*job.submit, "%Y-%m-%d %H:%M:%S %Z"));
  std::vector<std::string> parts = {holding_words(ledger, job)};
  if (job.mem_requested_bytes)
    parts.push_back(amount(job.mem_requested_bytes.number(), unit::kBytes) + " of memory");
  if (job.wall_requested_seconds)
    parts.push_back("up to " + amount(job.wall_requested_seconds.number(), unit::kSeconds));
  print_fact(screen, "Request", joined(parts));
}

void print_run(const Screen& screen, const jobs::Ledger& ledger, const Job& job) {
  if (job.start) {
    std::string when = ledger.calendar().format(*job.start, "%Y-%m-%d %H:%M:%S %Z");
    if (job.submit)
      when += job.wait_seconds() == 0 ? ", at once"
                                      : ", after waiting " + amount(job.wait_seconds(), unit::kSeconds);
    if (job.eligible && job.submit && *job.eligible > *job.submit + 1)
      when += " (" + amount(job.eligible_wait_seconds(), unit::kSeconds) + " once free to start)";
    print_fact(screen, "Started", when);
  }
  print_fact(screen, "Held", holding_words(ledger, job));
  print_gauge(screen, "CPU", job.cpu_efficiency(), cpu_words(job));
  print_gauge(screen, "Memory", job.mem_efficiency(), memory_words(job));
  if (job.gpus.value_or(0) > 0) print_gauge(screen, "GPU", job.gpu_efficiency(), gpu_words(job));
  // The elapsed time of a running job is not in a Torque or PBS log.
  if (job.outcome == jobs::Outcome::running && job.scheduler != jobs::Scheduler::slurm) return;
  print_gauge(screen, "Walltime", job.wall_efficiency(),
              use_words(job.wall_seconds, job.wall_requested_seconds.number(), unit::kSeconds) +
                  (job.seconds_left() ? "; " + amount(job.seconds_left(), unit::kSeconds) + " left" : ""));
  if (const std::string energy = energy_words(jobs::Usage::of(job, ledger.tariff()), ledger.site());
      !energy.empty())
    print_fact(screen, "Energy", energy);
}

void print_steps(const Screen& screen, const jobs::Ledger& ledger, const Job& job) {
  constexpr std::size_t kMostSteps = 20;
  const std::vector<jobs::Step> steps = ledger.steps_of(job);
  // A script alone would repeat the card.
  if (steps.empty() || (steps.size() == 1 && steps[0].kind == jobs::Step::Kind::script)) return;
  screen.out.put('\n');
  const auto fields = step_fields(ledger, job);
  write_table(screen.out, table_of(fields, steps, kMostSteps), TableFormat::table, screen.terminal);
  if (steps.size() > kMostSteps)
    print_note(screen.out, screen.terminal,
               fmt::format("{} of {} steps.", kMostSteps, format_count(steps.size())));
}

void print_card(const Screen& screen, const jobs::Ledger& ledger, const Job& job) {
  print_job_heading(screen, ledger, job, ledger.id_of(job));
  screen.out.put('\n');
  const std::vector<std::string> ending = ending_lines(ledger, job);
  for (const std::string& line : ending) print_fact(screen, &line == ending.data() ? "State" : "", line);
  if (const std::string cause = cause_of_ending(ledger, job); !cause.empty())
    print_fact(screen, "Why", cause);
  (has_started(ledger, job) ? print_run : print_request)(screen, ledger, job);
  std::vector<std::string> others;
  for (const auto& [key, value] : other_keys(ledger, job)) others.push_back(key + "=" + *value.text());
  if (!others.empty()) print_fact(screen, "Also", joined(others, " "));
  print_steps(screen, ledger, job);
}

struct SpreadRow {
  std::string_view key;
  std::string_view label;
  std::string_view unit;
  std::optional<double> (*of)(const Job&);
};
constexpr SpreadRow kSpreadRows[] = {
    {"wall_seconds", "Elapsed", unit::kSeconds,
     [](const Job& job) { return std::optional<double>(job.wall_seconds); }},
    {"wall_efficiency", "Walltime used", unit::kFraction,
     [](const Job& job) { return job.wall_efficiency(); }},
    {"cores", "Cores", unit::kCount, [](const Job& job) { return job.cores.number(); }},
    {"cpu_efficiency", "CPU used", unit::kFraction, [](const Job& job) { return job.cpu_efficiency(); }},
    {"mem_used_bytes", "Peak memory", unit::kBytes, [](const Job& job) { return job.measured_mem_bytes(); }},
    {"mem_efficiency", "Memory used", unit::kFraction, [](const Job& job) { return job.mem_efficiency(); }},
    {"wait_seconds", "Wait", unit::kSeconds, [](const Job& job) { return job.wait_seconds(); }}};

/// "3 completed", then "2 failed (12_4, 12_9)".
std::vector<std::string> outcome_counts(const jobs::Selection& selection) {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> counts;
  for (std::size_t index = 0; index < jobs::kOutcomeNames.size(); ++index) {
    const auto outcome = static_cast<jobs::Outcome>(index);
    std::vector<std::string> ids;
    std::size_t count = 0;
    for (const Job* job : with_unbilled(selection)) {
      if (job->outcome != outcome) continue;
      const jobs::LeftOut* row = selection.ledger().row_of(*job);
      count += row != nullptr ? row->jobs : 1;
      if (count > kMostNamed + 1 || !is_lost(outcome)) continue;
      ids.push_back(count > kMostNamed ? "…" : short_id(selection.ledger(), *job));
    }
    if (count == 0) continue;
    counts.push_back(format_count(count) + " " + outcome_words(outcome) +
                     (ids.empty() ? "" : " (" + joined(ids, ", ") + ")"));
  }
  return counts;
}

void print_spread(const Screen& screen, const jobs::Selection& selection) {
  const jobs::Ledger& ledger = selection.ledger();
  const Job& first = *with_unbilled(selection).front();
  const jobs::Usage usage = jobs::total_usage(selection);
  print_job_heading(screen, ledger, first, std::to_string(*first.number));
  screen.out.put('\n');
  print_fact(screen, "Elements", joined(outcome_counts(selection)));
  const auto lost =
      std::ranges::find_if(selection.jobs(), [](const Job* job) { return is_lost(job->outcome); });
  if (lost != selection.jobs().end())
    print_fact(screen, "Why", short_id(ledger, **lost) + ": " + cause_of_ending(ledger, **lost));
  if (selection.jobs().empty()) return;
  print_fact(screen, "Held", joined(amounts_held(usage, ledger.site())));
  if (usage.cpu.value()) print_gauge(screen, "CPU", usage.cpu.value(), "of the core-hours held were used");
  screen.out.put('\n');
  write_table(screen.out, spread_table(selection), TableFormat::table, screen.terminal);
}

}  // namespace

bool is_one_array(const jobs::Selection& selection) {
  const std::vector<const Job*> all = with_unbilled(selection);
  const auto differs = [&](const Job* job) { return job->id_rest != all.front()->id_rest; };
  const auto is_element = [&](const Job* job) {
    const std::string_view rest = selection.ledger().text(job->id_rest);
    return job->number && *job->number == *all.front()->number && rest.find_first_of("_[-") == 0;
  };
  return std::all_of(all.begin(), all.end(), is_element) && std::any_of(all.begin(), all.end(), differs);
}

Table spread_table(const jobs::Selection& selection) {
  std::vector<Column> columns = {column("measure", ""), column("", "each element")};
  constexpr std::pair<std::string_view, std::string_view> kNames[] = {
      {"min", "least"}, {"median", "median"}, {"p95", "95th percentile"}, {"max", "most"}};
  for (const auto& [key, heading] : kNames) {
    columns.push_back(column(key, "", unit::kCount));
    columns.push_back(column("", heading, unit::kCount));
  }
  std::vector<Table::Cells> rows;
  for (const SpreadRow& row : kSpreadRows) {
    std::vector<double> values;
    for (const Job* job : selection.jobs()) {
      if (const auto value = row.of(*job)) values.push_back(*value);
    }
    if (values.empty()) continue;
    Table::Cells& cells = rows.emplace_back(Table::Cells{row.key, row.label});
    for (const double fraction : {0.0, 0.5, 0.95, 1.0}) {
      const auto value = quantile(values, fraction);
      cells.insert(cells.end(), {value, amount(value, row.unit)});
    }
  }
  return Table::of(std::move(columns), std::move(rows));
}

void print_jobs(const Screen& screen, const jobs::Selection& selection) {
  const std::vector<const Job*> all = with_unbilled(selection);
  if (is_one_array(selection)) {
    print_spread(screen, selection);
    print_unfinished(screen, selection, kSummaryRows);
  } else {
    for (const Job* job : all) {
      if (job != all.front()) screen.out.put('\n');
      print_card(screen, selection.ledger(), *job);
    }
  }
  print_findings(screen.out, screen.terminal, jobs::findings_of_running(selection));
}

}  // namespace spent::views::accounting
