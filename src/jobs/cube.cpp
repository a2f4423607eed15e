#include "jobs/cube.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>

namespace spent::jobs {
namespace {

/// More would be narrower than a pixel.
constexpr std::size_t kMostPeriods = 1100;

struct KeyHash {
  std::size_t operator()(const Cube::Key& key) const {
    return absl::HashOf(key.user, key.account, key.queue, key.outcome, key.band, key.period);
  }
};

}  // namespace

Period finest_period(const Selection& selection) {
  const Instant hours = selection.period() ? selection.period()->seconds() / 3600 : 0;
  const auto fits = [&](Instant hours_each) { return hours / hours_each < Instant{kMostPeriods}; };
  return fits(1) ? Period::hour : fits(24) ? Period::day : fits(7 * 24) ? Period::week : Period::month;
}

std::optional<std::uint8_t> wait_band(const Job& job) {
  const auto wait = job.wait_seconds();
  if (!wait) return std::nullopt;
  return std::upper_bound(kWaitBandEnds.begin(), kWaitBandEnds.end(), *wait) - kWaitBandEnds.begin();
}

Cube::Cube(const Selection& selection, std::size_t most_cells)
    : selection_(selection), most_cells_(most_cells) {
  if (try_periods(Period::day, true) || try_periods(Period::year, false)) return;
  for (std::size_t names = std::min<std::size_t>(selection.ledger().name_count(), 4096);; names /= 2) {
    keep_largest(names);
    if (names == 0) most_cells_ = SIZE_MAX;
    if (try_periods(Period::month, false)) return;
  }
}

Cube::Key Cube::key_of(const Job& job) const {
  const auto kept = [&](Name name) {
    return kept_.empty() || kept_[static_cast<std::size_t>(name)] ? name : kPooled;
  };
  Key key{kept(job.user), kept(job.account), kept(job.queue), job.outcome};
  if (const auto band = wait_band(job); band && by_wait_) key.band = static_cast<std::int8_t>(*band);
  return key;
}

bool Cube::try_periods(Period coarsest, bool by_wait) {
  by_wait_ = by_wait;
  for (period_ = finest_period(selection_);; period_ = static_cast<Period>(static_cast<int>(period_) + 1)) {
    periods_.emplace(selection_, period_);
    if (try_fill()) return true;
    if (period_ >= coarsest) return false;
  }
}

bool Cube::try_fill() {
  cells_.clear();
  absl::flat_hash_map<Key, std::uint32_t, KeyHash> indices;
  for (const Job* job : selection_.jobs()) {
    Key key = key_of(*job);
    bool first = true;
    const Usage usage = Usage::of(*job, selection_.ledger().tariff());
    const auto add = [&](std::ptrdiff_t period, double share) {
      key.period = static_cast<std::int16_t>(period);
      const auto [entry, is_new] = indices.try_emplace(key, cells_.size());
      Cell& cell = is_new ? cells_.emplace_back(Cell{key}) : cells_[entry->second];
      cell.usage.add(usage, share);
      if (!std::exchange(first, false)) return;
      ++cell.started;
      if (const auto band = wait_band(*job)) ++cell.waits[*band];
    };
    if (job->start) {
      periods_->split(*job, add);
    } else {
      add(-1, 1);
    }
    if (cells_.size() > most_cells_) return false;
  }
  std::sort(cells_.begin(), cells_.end(), [](const Cell& a, const Cell& b) { return a.key < b.key; });
  return true;
}

/// Keeps the `count` users, accounts and queues, between them, that held the most.
void Cube::keep_largest(std::size_t count) {
  kept_.assign(selection_.ledger().name_count(), false);
  for (const Name name : selection_.largest({&Job::user, &Job::account, &Job::queue}, count))
    kept_[static_cast<std::size_t>(name)] = true;
}

}  // namespace spent::jobs
