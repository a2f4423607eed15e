#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/units.h"
#include "jobs/findings.h"
#include "jobs/pipelines.h"
#include "views/jobs/causes.h"
#include "views/jobs/group_fields.h"
#include "views/jobs/job_fields.h"
#include "views/jobs/screens.h"
#include "views/jobs/wording.h"

namespace spent::views::accounting {
namespace {

using jobs::Job;

/// One job, or all the elements of an array, or all the tasks of a pipeline's process.
struct Fold {
  std::vector<const Job*> runs;
  jobs::Usage usage;
  const Job* last = nullptr;
};

/// The one that ended last comes first.
std::vector<Fold> folds_of(const jobs::Selection& selection) {
  const jobs::Ledger& ledger = selection.ledger();
  std::map<std::tuple<std::uint64_t, const Job*, std::string_view>, Fold> by_key;
  for (const Job* job : selection.jobs()) {
    const jobs::Task task = task_of(ledger, *job);
    const bool is_element = ledger.text(job->id_rest).starts_with('_');
    Fold& fold = task.pipeline != jobs::Pipeline::none
                     ? by_key[{0, nullptr, task.name}]
                     : by_key[{*job->number, is_element ? nullptr : job, ""}];
    fold.runs.push_back(job);
    fold.usage.add(jobs::Usage::of(*job, ledger.tariff()));
    if (fold.last == nullptr || job->end.value_or(0) >= fold.last->end.value_or(0)) fold.last = job;
  }
  std::vector<Fold> folds;
  folds.reserve(by_key.size());
  for (auto& [key, fold] : by_key) folds.push_back(std::move(fold));
  std::ranges::stable_sort(folds, std::greater(), [](const Fold& fold) {
    return std::pair(fold.last->end.value_or(0), *fold.last->number);
  });
  return folds;
}

std::string fold_id(const jobs::Ledger& ledger, const Fold& fold) {
  if (fold.runs.size() == 1) return short_id(ledger, *fold.last);
  const bool is_array = task_of(ledger, *fold.last).pipeline == jobs::Pipeline::none;
  return fmt::format("{}{} ×{}", *fold.runs.front()->number, is_array ? "" : "…", fold.runs.size());
}

/// "completed", or the worst of it: "2 of 6 failed".
std::string fold_state(const Fold& fold) {
  std::map<jobs::Outcome, std::size_t> counts;
  for (const Job* run : fold.runs) ++counts[run->outcome];
  if (counts.size() == 1) return outcome_words(fold.last->outcome);
  counts.erase(jobs::Outcome::completed);
  const auto& [worst, count] = *std::ranges::max_element(
      counts, {}, [](const auto& each) { return std::pair(is_lost(each.first), each.second); });
  return fmt::format("{} of {} {}", count, fold.runs.size(), outcome_words(worst));
}

void print_more(const Screen& screen, std::size_t shown, std::size_t all) {
  if (shown < all)
    print_note(screen.out, screen.terminal, fmt::format("and {} more", format_count(all - shown)));
}

void print_recent(const Screen& screen, const jobs::Ledger& ledger, const std::vector<Fold>& folds,
                  std::size_t count) {
  const auto efficiency = [](jobs::Efficiency jobs::Usage::*member) {
    return [member](const Fold& fold) { return (fold.usage.*member).value(); };
  };
  const bool has_peaks =
      std::ranges::any_of(folds, [](const Fold& fold) { return fold.usage.peak_gpu_seconds > 0; });
  const Fields<Fold> fields = {
      {column("", "job"), [&](const Fold& fold) { return fold_id(ledger, fold); }},
      {column("", "name"), [&](const Fold& fold) { return task_of(ledger, *fold.last).name; }},
      {column("", "state"), fold_state},
      {column("", "ended", {}, 3),
       [&](const Fold& fold) {
         return fold.last->end ? Value(ledger.calendar().format(*fold.last->end, "%m-%d %H:%M")) : Value();
       }},
      {column("", "elapsed", unit::kSeconds),
       [](const Fold& fold) { return fold.usage.wall_seconds / static_cast<double>(fold.runs.size()); }},
      {column("", "cores", unit::kCount, 1), [](const Fold& fold) { return fold.last->cores.number(); }},
      {column("", "CPU", unit::kFraction), efficiency(&jobs::Usage::cpu)},
      {column("", "memory", unit::kFraction), efficiency(&jobs::Usage::memory)},
      {column("", has_peaks ? "GPU peak" : "GPU", unit::kFraction, 2), efficiency(&jobs::Usage::gpu)},
      {column("", "walltime", unit::kFraction, 4), efficiency(&jobs::Usage::walltime)}};
  const Table table = table_of(fields, folds, count);
  print_section(screen.out, screen.terminal, "Recent");
  write_table(screen.out, table, TableFormat::table, screen.terminal);
  print_more(screen, table.size, folds.size());
}

/// A line of a list, wrapped under itself.
void print_item(const Screen& screen, std::string_view text) {
  std::string_view indent = "  ";
  for (const std::string& line : wrap(visible(text), screen.terminal.prose_width() - 4))
    screen.out.print("{}{}\n", std::exchange(indent, "    "), line);
}

/// The latest job of each name and cause.
void print_troubles(const Screen& screen, const jobs::Selection& selection, std::size_t count) {
  struct Trouble {
    std::string text;
    std::size_t others = 0;
  };
  const jobs::Ledger& ledger = selection.ledger();
  std::vector<const Job*> latest_first = selection.jobs();
  std::ranges::stable_sort(latest_first, std::greater(), [](const Job* job) { return job->end.value_or(0); });
  std::map<std::tuple<std::string_view, jobs::Outcome, std::int32_t, std::uint8_t>, std::size_t> places;
  std::vector<Trouble> troubles;
  for (const Job* job : latest_first) {
    const std::string cause = job->outcome == jobs::Outcome::requeued ? "" : cause_of_ending(ledger, *job);
    if (cause.empty()) continue;
    const std::string_view name = task_of(ledger, *job).name;
    const auto [place, is_new] =
        places.try_emplace({name, job->outcome, *job->exit_code, *job->signal}, troubles.size());
    if (is_new) {
      troubles.push_back({fmt::format("{} {}: {}", short_id(ledger, *job), name, cause)});
    } else {
      ++troubles[place->second].others;
    }
  }
  if (troubles.empty()) return;
  print_section(screen.out, screen.terminal, "What went wrong");
  const std::size_t shown = count == 0 ? troubles.size() : std::min(count, troubles.size());
  for (const Trouble& trouble : std::span(troubles).first(shown))
    print_item(screen, trouble.text + (trouble.others > 0 ? fmt::format(" (and {} more like it)",
                                                                        format_count(trouble.others))
                                                          : ""));
  print_more(screen, shown, troubles.size());
}

void print_changes(const Screen& screen, const jobs::Selection& selection) {
  constexpr std::size_t kMostAdvice = 3;
  std::vector<std::string> changes;
  for (const jobs::Advice& advice : jobs::advise(selection)) {
    std::string line = advice_in_brief(selection.ledger(), advice);
    if (!line.empty() && changes.size() < kMostAdvice) changes.push_back(std::move(line));
  }
  const std::vector<Finding> findings = own_findings(selection);
  if (changes.empty() && findings.empty()) return;
  print_section(screen.out, screen.terminal, "What to change");
  for (const Finding& finding : findings) print_item(screen, "▲ " + finding.text);
  for (const std::string& line : changes) print_item(screen, line);
}

std::vector<jobs::Allocation> own_allocations(const jobs::Selection& selection) {
  std::vector<jobs::Allocation> own = selection.ledger().site().allocations;
  std::erase_if(own, [](const jobs::Allocation& allocation) { return !allocation.applies_to_asker; });
  return own;
}

void print_allocations(const Screen& screen, const jobs::Selection& selection) {
  const std::vector<jobs::Allocation> own = own_allocations(selection);
  if (!own.empty()) print_section(screen.out, screen.terminal, "Allocation");
  for (const jobs::Allocation& allocation : own)
    print_item(screen,
               fmt::format("{}{}: {}", allocation.account, allocation.user.empty() ? "" : ", your own part",
                           allocation_words(allocation)));
}

std::vector<const Job*> unbilled_in(const jobs::Selection& selection, jobs::Outcome state) {
  std::vector<const Job*> found = selection.unbilled();
  std::erase_if(found, [&](const Job* job) { return job->outcome != state; });
  return found;
}

}  // namespace

std::string allocation_words(const jobs::Allocation& allocation) {
  const std::string unit = allocation.resource == "cpu"        ? "core"
                           : allocation.resource == "gres/gpu" ? "GPU"
                           : allocation.resource == "mem"      ? "MiB"
                                                               : allocation.resource;
  std::string words = fmt::format("{} of {} {}-hours left", amount(allocation.left_hours(), unit::kHours),
                                  amount(allocation.limit_hours, unit::kHours), unit);
  if (allocation.reserved_hours > 0)
    words +=
        fmt::format(", of which running jobs may take {}", amount(allocation.reserved_hours, unit::kHours));
  return words;
}

void print_unfinished(const Screen& screen, const jobs::Selection& selection, std::size_t count) {
  Fields<const Job*> fields = job_fields(selection);
  word_for_people(fields);
  keep_headings(fields, {"job", "name", "elapsed", "time left", "cores", "GPUs", "CPU", "memory", "GPU"});
  if (const std::vector<const Job*> running = unbilled_in(selection, jobs::Outcome::running);
      !running.empty()) {
    const Table table = table_of(fields, running, count);
    print_section(screen.out, screen.terminal, "Running");
    write_table(screen.out, table, TableFormat::table, screen.terminal);
    print_more(screen, table.size, running.size());
  }
  const std::vector<const Job*> pending = unbilled_in(selection, jobs::Outcome::pending);
  if (pending.empty()) return;
  print_section(screen.out, screen.terminal, "Pending");
  const jobs::Ledger& ledger = selection.ledger();
  const std::size_t shown = count == 0 ? pending.size() : std::min(count, pending.size());
  for (const Job* job : std::span(pending).first(shown)) {
    const std::string cause = cause_of_ending(ledger, *job);
    print_item(screen, fmt::format("{} {}{}{}", short_id(ledger, *job), ledger.text(job->name),
                                   cause.empty() ? "" : ": ", cause));
  }
  print_more(screen, shown, pending.size());
}

std::vector<Finding> own_findings(const jobs::Selection& selection) {
  constexpr double kLeastCoreSeconds = 60;
  return jobs::findings(selection, kLeastCoreSeconds);
}

Value::Object own_members(const jobs::Selection& selection) {
  std::vector<const Job*> unfinished = selection.unbilled();
  std::erase_if(unfinished, [](const Job* job) { return !is_unfinished(job->outcome); });
  Value::Array allocations;
  for (const jobs::Allocation& one : own_allocations(selection)) {
    allocations.emplace_back(Value::Object{{"account", one.account},
                                           {"user", Value::unless_empty(one.user)},
                                           {"resource", one.resource},
                                           {"limit_hours", one.limit_hours},
                                           {"used_hours", one.used_hours},
                                           {"left_hours", one.left_hours()},
                                           {"reserved_hours", one.reserved_hours}});
  }
  return {{"unfinished", rows_value(table_of(job_fields(selection), unfinished))},
          {"allocations", allocations}};
}

void print_own_summary(const Screen& screen, const jobs::Selection& selection, std::size_t count) {
  const jobs::Group whole = whole_group(selection);
  print_overview(screen, selection, whole);
  if (!selection.jobs().empty()) {
    screen.out.put('\n');
    print_use(screen, selection, whole);
  }
  print_unfinished(screen, selection, count);
  if (!selection.jobs().empty()) print_recent(screen, selection.ledger(), folds_of(selection), count);
  print_troubles(screen, selection, count);
  print_changes(screen, selection);
  print_allocations(screen, selection);
}

}  // namespace spent::views::accounting
