#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/units.h"
#include "jobs/findings.h"
#include "views/jobs/group_fields.h"
#include "views/jobs/screens.h"
#include "views/jobs/wording.h"

namespace spent::views::accounting {
namespace {

void print_load(const Screen& screen, const jobs::Selection& selection) {
  const std::size_t slices = screen.terminal.width < 96 ? 24 : 48;
  const std::vector<double> cores = jobs::cores_in_use(selection, slices);
  if (cores.size() < slices) return;
  const double peak = *std::max_element(cores.begin(), cores.end());
  if (peak < 1) return;
  const double slice_seconds =
      static_cast<double>(selection.period()->seconds()) / static_cast<double>(slices);
  print_fact(screen, "Load",
             fmt::format("{} up to {} ({} means)", sparkline(cores, slices),
                         count_of(std::round(peak), "core"), amount(slice_seconds, unit::kSeconds)));
}

std::string gpu_words(const jobs::Usage& usage) {
  const bool is_peak = usage.peak_gpu_seconds > 0;
  std::string words =
      fmt::format("{}; {}{} were idle", is_peak ? "at the peaks" : "of the GPU-hours held were used",
                  is_peak ? "at least " : "", gpu_hours(usage.idle_gpu_seconds.value()));
  if (const auto covered = jobs::ratio(usage.gpu.held, usage.gpu_seconds.value()); covered < 0.99)
    words += fmt::format(" ({} of them were measured)", amount(covered, unit::kFraction));
  return words;
}

void print_waits(const Screen& screen, const jobs::Group& whole) {
  const auto words = [](const jobs::Waits& waits) {
    return fmt::format("median {} · 95th percentile {}", amount(waits.median, unit::kSeconds),
                       amount(waits.p95, unit::kSeconds));
  };
  if (whole.waits.median) print_fact(screen, "Wait", words(whole.waits));
  if (whole.eligible_waits.median && words(whole.eligible_waits) != words(whole.waits))
    print_fact(screen, "", words(whole.eligible_waits) + " once free of holds and dependencies");
}

void print_waste(const Screen& screen, const jobs::Usage& usage, const jobs::Site& site) {
  std::vector<std::string> parts;
  if (usage.wasted_gpu_seconds.value() > 0.0) parts.push_back(gpu_hours(usage.wasted_gpu_seconds.value()));
  if (usage.is_weighted() && usage.wasted_billing_seconds.value())
    parts.push_back(billing_hours(usage.wasted_billing_seconds.value()));
  if (usage.wasted_cost.exact()) parts.push_back("cost " + money(usage.wasted_cost.exact(), site));
  if (!parts.empty())
    print_fact(screen, "Wasted", core_hours(usage.wasted_core_seconds.value()) + " · " + joined(parts));
  if (const std::string energy = energy_words(usage, site); !energy.empty())
    print_fact(screen, "Energy", energy);
}

void print_efficiencies(const Screen& screen, const jobs::Selection& selection, const jobs::Usage& usage) {
  const bool memory_has_bounds =
      std::ranges::any_of(selection.jobs(), [](const jobs::Job* job) { return job->mem_is_lower_bound; });
  const auto gauge = [&](std::string_view label, const jobs::Efficiency& efficiency, const std::string& text,
                         std::string_view otherwise) {
    print_gauge(screen, label, efficiency.value(),
                efficiency.value() ? text : "unknown: " + std::string(otherwise));
  };
  std::string cpu_text = "of the core-hours held were used";
  if (const auto covered = jobs::ratio(usage.cpu.held, usage.core_seconds.value());
      covered && *covered < 0.99) {
    cpu_text += fmt::format(" ({} of them were measured)", amount(covered, unit::kFraction));
  }
  gauge("CPU", usage.cpu, cpu_text,
        usage.cpu_seconds.value()
            ? "the logs give only a part of the CPU time, or no cores"
            : "the logs give no CPU time (sacct needs TotalCPU and no -X, and Slurm a JobAcctGatherType)");
  gauge("Memory", usage.memory, "of the memory asked for was used",
        memory_has_bounds ? "the logs give only lower bounds (sacct needs NTasks or TRESUsageInTot, and "
                            "steps that run side by side have no joint peak)"
                          : "no job gives both its request and its use");
  if (usage.gpu_seconds.value() > 0.0)
    gauge("GPU", usage.gpu, gpu_words(usage), "the logs do not say how busy the GPUs were");
  gauge("Walltime", usage.walltime, "of the time asked for was used", "the logs give no time limits");
}

void print_losses(const Screen& screen, const jobs::Selection& selection, const jobs::Usage& usage) {
  const auto lost = usage.lost_core_seconds.value();
  if (!lost) return;
  const auto by_outcome = jobs::usage_by_outcome(selection);
  std::vector<std::string> causes;
  for (const auto& [outcome, verb] :
       {std::pair(jobs::Outcome::failed, "failed"), std::pair(jobs::Outcome::timeout, "timed out"),
        std::pair(jobs::Outcome::out_of_memory, "ran out of memory")}) {
    const jobs::Usage& part = by_outcome[static_cast<std::size_t>(outcome)];
    if (part.jobs == 0) continue;
    causes.push_back(fmt::format("{} in {} that {}",
                                 amount(jobs::hours(part.core_seconds.value()), unit::kHours),
                                 count_of(static_cast<double>(part.jobs), "job"), verb));
  }
  if (causes.empty())
    return print_fact(screen, "Lost", "nothing: no job failed, timed out or ran out of memory");
  print_fact(screen, "Lost",
             fmt::format("{}, {} of all:", core_hours(lost),
                         amount(share(*lost, *usage.core_seconds.value()), unit::kFraction)));
  for (const std::string& cause : causes) print_fact(screen, "", cause);
}

void print_wasters(const Screen& screen, const jobs::Selection& selection, const jobs::Usage& usage,
                   std::vector<jobs::Group>& users, std::size_t count) {
  const std::vector<jobs::GroupKey> keys = {jobs::GroupKey::user};
  if (users.size() == 1 && users[0].labels[0].empty()) return;
  const auto fields = group_fields(keys, usage, selection.ledger().site());
  sort_groups(users, keys);
  const bool knows_waste = usage.wasted_core_seconds.value() > 0.0;
  if (knows_waste) sort_rows(users, fields, usage.is_weighted() ? "wasted billing" : "wasted");
  const Table table = table_of(fields, users, count);
  print_section(screen.out, screen.terminal, knows_waste ? "Who wastes most" : "Who uses most");
  write_table(screen.out, table, TableFormat::table, screen.terminal);
  std::string note = table.size < users.size()
                         ? fmt::format("{} of {} users. ", table.size, format_count(users.size()))
                         : "";
  if (knows_waste) note += "Wasted: the core-hours of lost runs, and the idle ones of the rest.";
  if (knows_waste && usage.is_weighted())
    note += " In billing-hours, also idle GPUs and memory that was billed and not used.";
  if (!note.empty()) print_note(screen.out, screen.terminal, note);
}

}  // namespace

void print_use(const Screen& screen, const jobs::Selection& selection, const jobs::Group& whole) {
  print_efficiencies(screen, selection, whole.usage);
  print_waits(screen, whole);
  print_waste(screen, whole.usage, selection.ledger().site());
}

void print_summary(const Screen& screen, const jobs::Selection& selection, std::size_t wasters) {
  auto [users, whole] = sum_jobs(selection, {jobs::GroupKey::user});
  print_overview(screen, selection, whole);
  if (selection.jobs().empty()) return print_findings(screen.out, screen.terminal, jobs::findings(selection));
  screen.out.put('\n');
  print_load(screen, selection);
  print_use(screen, selection, whole);
  print_losses(screen, selection, whole.usage);
  print_findings(screen.out, screen.terminal, jobs::findings(selection));
  print_wasters(screen, selection, whole.usage, users, wasters);
}

}  // namespace spent::views::accounting
