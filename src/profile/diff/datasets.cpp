#include "profile/diff/datasets.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace spent::profile::diff {
namespace {

/// One dataset's results, from each file that has it.
using Results = OldAndNew<std::vector<const Benchmark*>>;

bool is_result(const Benchmark& result) { return result.failure || !result.run_times.empty(); }

std::map<std::string, Results> results_by_name(const Repeats& repeats, const Sides& sides, bool only_chosen) {
  const std::string& chosen = sides.runs[kNew].front().profile->name;
  std::map<std::string, Results> results;
  for (const std::size_t side : {kOld, kNew}) {
    for (std::size_t index = 0; index < repeats[side].size(); ++index) {
      for (const Profile& run : repeats[side][index].runs->profiles) {
        // The chosen runs are one dataset, even if the programs were named differently.
        const bool is_chosen = run.name == sides.runs[side][index].profile->name;
        if (is_result(run.benchmark) && (is_chosen || !only_chosen)) {
          results[is_chosen ? chosen : run.name][side].push_back(&run.benchmark);
        }
      }
    }
  }
  return results;
}

Dataset compare_results(const std::string& name, const Results& results, Sequence sequence) {
  // The runs of one file share that moment's load, so given several files each counts once.
  const bool by_file = results[kOld].size() > 1 || results[kNew].size() > 1;
  Dataset dataset{name};
  OldAndNew<std::vector<double>> times;
  for (const std::size_t side : {kOld, kNew}) {
    for (const Benchmark* result : results[side]) {
      if (by_file) {
        times[side].push_back(Spread::of(result->run_times).mean);
      } else {
        times[side] = result->run_times;
      }
      dataset.timed_runs[side] += result->run_times.size();
      if (dataset.outcomes[side] != Outcome::failed) {
        dataset.outcomes[side] = result->failure ? Outcome::failed : Outcome::timed;
      }
    }
  }
  const Figures figures = Figures::of(times[kOld], times[kNew]);
  dataset.change = {figures.before.mean, figures.after.mean};
  if (dataset.timed()) {
    const Noise noise{.variation = kTimeVariation,
                      .sequence = by_file ? sequence : Sequence::unknown,
                      .rounding = 1};  // The times are whole microseconds.
    dataset.change = compare(figures, noise);
    dataset.margin = margin(figures, noise);
  }
  return dataset;
}

}  // namespace

std::vector<Dataset> compare_datasets(const Repeats& repeats, const Sides& sides, bool only_chosen) {
  std::vector<Dataset> datasets;
  for (const auto& [name, results] : results_by_name(repeats, sides, only_chosen)) {
    datasets.push_back(compare_results(name, results, sides.noise.sequence));
  }
  if (std::ranges::none_of(datasets, &Dataset::timed)) return {};
  std::vector<double> chances;
  for (const Dataset& dataset : datasets) {
    if (dataset.change.p_among_rows) chances.push_back(*dataset.change.p_among_rows);
  }
  const double cutoff = cutoff_among(chances);
  for (Dataset& dataset : datasets) dataset.change.hold_to(cutoff);
  std::ranges::stable_sort(datasets, std::greater(), [](const Dataset& dataset) {
    return std::pair(dataset.newly_failing(),
                     dataset.timed() ? std::abs(dataset.change.relative().value_or(0)) : -1);
  });
  return datasets;
}

}  // namespace spent::profile::diff
