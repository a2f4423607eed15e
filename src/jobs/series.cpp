#include "jobs/series.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "base/buckets.h"
#include "base/prefetch.h"
#include "jobs/pipelines.h"

namespace spent::jobs {
namespace {

Series series_of(const Selection& selection, std::span<const Job* const> runs) {
  Series series{runs};
  for (const Job* run : runs) {
    series.usage.add(selection, *run);
    const Tariff::Shares unused{.memory = std::max(0.0, 1 - run->mem_efficiency().value_or(1))};
    series.unused_memory_billing_seconds +=
        selection.ledger().tariff().billing_seconds(*run, unused).value_or(0) * selection.share_of(*run);
    // An empty optional is less than any value.
    series.peak_busy_cores = std::max(series.peak_busy_cores, run->busy_cores());
    series.peak_mem_bytes = std::max(series.peak_mem_bytes, run->measured_mem_bytes());
    series.peak_wall_seconds = std::max<double>(series.peak_wall_seconds, run->wall_seconds);
  }
  return series;
}

/// What the runs of a series have in common.
class SeriesKeys {
 public:
  using Key = std::tuple<Name, Name, Name, Name, Name>;

  explicit SeriesKeys(const Ledger& ledger) : ledger_(ledger), stands_for_(ledger.name_count()) {}

  Key of(const Job& job) {
    return {job.user, job.rule == Name::unknown ? name_of(job) : Name::unknown, job.cluster, job.rule,
            component_of(ledger_, job).empty() ? Name::unknown : job.id_rest};
  }

 private:
  /// The first name of each Nextflow process stands for its others.
  Name name_of(const Job& job) {
    Name& name = stands_for_[static_cast<std::size_t>(job.name)];
    if (name != Name::unknown) return name;
    const Task task = task_of(ledger_, job);
    return name = task.pipeline == Pipeline::nextflow
                      ? processes_.try_emplace(task.name, job.name).first->second
                      : job.name;
  }

  const Ledger& ledger_;
  std::vector<Name> stands_for_;
  std::map<std::string_view, Name> processes_;
};

}  // namespace

std::size_t Series::count(Outcome outcome) const {
  return static_cast<std::size_t>(
      std::count_if(runs.begin(), runs.end(), [&](const Job* run) { return run->outcome == outcome; }));
}

std::string_view component_of(const Ledger& ledger, const Job& job) {
  const std::string_view rest = ledger.text(job.id_rest);
  return rest.starts_with('+') ? rest.substr(1) : "";
}

std::string part_of(const Ledger& ledger, const Job& job) {
  if (const Task task = task_of(ledger, job); task.pipeline != Pipeline::none)
    return std::string(task.pipeline == Pipeline::nextflow ? "process " : "rule ").append(task.name);
  const std::string_view component = component_of(ledger, job);
  return component.empty() ? "" : std::string("component ").append(component);
}

void for_each_series(const Selection& selection, const std::function<void(const Series&)>& visit) {
  const std::vector<const Job*>& jobs = selection.jobs();
  SeriesKeys keys(selection.ledger());
  absl::flat_hash_map<SeriesKeys::Key, std::uint32_t> numbers;
  std::vector<std::uint32_t> number_of;
  number_of.reserve(jobs.size());
  for (const Job* job : jobs)
    number_of.push_back(numbers.try_emplace(keys.of(*job), numbers.size()).first->second);
  const Buckets members(numbers.size(), jobs.size(), [&](std::size_t index) { return number_of[index]; });
  std::vector<std::pair<SeriesKeys::Key, std::uint32_t>> in_order(numbers.begin(), numbers.end());
  std::ranges::sort(in_order);

  // The runs of a series lie all over the ledger, so each is fetched once, and copies are sorted.
  std::vector<std::tuple<std::uint32_t, std::uint64_t, std::uint32_t>> dated;
  std::vector<const Job*> runs;
  for (const auto& [key, number] : in_order) {
    dated.clear();
    runs.clear();
    for (const std::uint32_t index : members[number]) {
      prefetch(*jobs[index]);
      dated.emplace_back(*jobs[index]->start, *jobs[index]->number, index);
    }
    std::ranges::sort(dated);
    for (const auto& [start, id, index] : dated) runs.push_back(jobs[index]);
    visit(series_of(selection, runs));
  }
}

}  // namespace spent::jobs
