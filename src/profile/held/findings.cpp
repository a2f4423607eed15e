#include "profile/held/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/units.h"
#include "profile/activities.h"
#include "profile/growth.h"
#include "profile/held/culprit.h"

namespace spent::profile {
namespace {

using Findings = std::vector<Finding>;

constexpr double kNotableShare = 0.2;
constexpr double kMostly = 0.5;
/// A shorter run is mostly its own start.
constexpr double kShortestRun = 500'000;
constexpr double kIdleGpuPercent = 5;

std::string duration(double microseconds) { return format_quantity(microseconds, unit::kMicroseconds); }

/// Of all jobs together.
double wall_of(const Held& held) {
  double wall = 0;
  for (const Slice& slice : held.slices) wall += slice.length;
  return wall;
}

const Counter* counter_with(const Profile& profile, Level level) {
  const auto found = std::ranges::find(profile.timeline.counters, level, &Counter::level);
  return found == profile.timeline.counters.end() || found->times.empty() ? nullptr : &*found;
}

double value_at(const Counter& counter, double time) {
  const auto next = std::ranges::upper_bound(counter.times, time);
  return next == counter.times.begin() ? NAN : counter.values[next - counter.times.begin() - 1];
}

void serial_phase(const Profile& profile, const Held& held, Findings& found) {
  const Metric alone{.self = held.alone};
  const double wall = wall_of(held);
  if (alone.total() < kNotableShare * wall) return;
  const std::optional<Culprit> culprit = culprit_of(profile, alone);
  if (!culprit) return;
  double work = 0;
  for (const Slice& slice : held.slices) work += slice.work;
  const double cap = std::max(1.0, share(work, alone.total()));
  found.push_back(culprit->finding(
      profile, "serial",
      fmt::format(
          "{} of the run is on one core, most of all in {}. {}", whole_percent(alone.total() / wall),
          culprit->name,
          cap < 1.1 ? "More cores than one cannot speed it up."
                    : fmt::format("That caps the speed-up over one core at {:.1f}×, however many there are.",
                                  cap))));
}

void mostly_waiting(const Profile& profile, const Held& held, Findings& found) {
  const Counter* reading = counter_with(profile, Level::reading);
  const Counter* writing = counter_with(profile, Level::writing);
  double waiting = 0;
  double read = 0;
  double written = 0;
  for (const Slice& slice : held.slices) {
    waiting += slice.length * std::max(0.0, 1 - slice.demand());
    if (slice.demand() > kMostly || reading == nullptr || writing == nullptr) continue;
    read += value_at(*reading, slice.start + slice.length / 2) * slice.length / 1e6;
    written += value_at(*writing, slice.start + slice.length / 2) * slice.length / 1e6;
  }
  if (waiting < kMostly * wall_of(held)) return;
  constexpr double kNotableBytes = 1 << 20;
  found.push_back({"waiting", fmt::format("{} of the run ({}) is waiting, with no work for any core. {}",
                                          whole_percent(waiting / wall_of(held)), duration(waiting),
                                          read + written < kNotableBytes
                                              ? "Hardly anything was read or written meanwhile: look for a "
                                                "sleep, a lock, the network or a GPU."
                                              : fmt::format("Meanwhile it read {} and wrote {}.",
                                                            format_quantity(read, unit::kBytes),
                                                            format_quantity(written, unit::kBytes)))});
}

void too_few_cores(const Held& held, Findings& found) {
  double work = 0;
  double queued = 0;
  double crowded = 0;
  double threads = 0;
  double cores = 1;
  for (const Slice& slice : held.slices) {
    work += slice.work;
    queued += slice.queued;
    if (slice.demand() < slice.cores + kMostly) continue;
    crowded += slice.length;
    threads += slice.demand() * slice.length;
    cores = slice.cores;
  }
  if (crowded >= kNotableShare * wall_of(held)) {
    found.push_back(
        {"oversubscribed",
         fmt::format(
             "For {} of the run, about {:.0f} threads had work for {}, and they waited {} for their turn. "
             "Start fewer workers, or set OMP_NUM_THREADS and OPENBLAS_NUM_THREADS.",
             whole_percent(crowded / wall_of(held)), threads / crowded, count_of(cores, "core"),
             duration(queued))});
  } else if (held[Activity::starved] >= kNotableShare * held.core_time) {
    found.push_back(
        {"starved",
         fmt::format(
             "Threads with work waited {} for a core, and ran for {}: the machine gave the run fewer than "
             "its {}. Others may be using them, or its threads may be bound to too few.",
             duration(queued), duration(work), count_of(held.cores, "core"))});
  }
}

void idle_gpus(const Profile& profile, const Held& held, Findings& found) {
  std::vector<const Counter*> cards;
  for (const Counter& counter : profile.timeline.counters) {
    if (counter.level == Level::gpu_use) cards.push_back(&counter);
  }
  // Unknown use is not idle, and compares as false.
  const auto all_idle = [&](double time) {
    return std::ranges::all_of(cards,
                               [&](const Counter* card) { return value_at(*card, time) < kIdleGpuPercent; });
  };
  if (cards.empty()) return;
  double idle = 0;
  for (const Slice& slice : held.slices) idle += all_idle(slice.start + slice.length / 2) ? slice.length : 0;
  if (idle < kNotableShare * wall_of(held)) return;

  const Timeline& timeline = profile.timeline;
  Metric meanwhile{.self = std::vector<double>(profile.tree.size())};
  for (std::size_t entry = 0; entry < timeline.nodes.size(); ++entry) {
    if (all_idle(timeline.starts[entry]))
      meanwhile.self[timeline.nodes[entry]] += profile.metric("held").per_sample[entry];
  }
  const std::string text =
      fmt::format("{} idle for {} of the run ({})",
                  cards.size() == 1 ? "The GPU is" : fmt::format("All {} GPUs are", cards.size()),
                  whole_percent(idle / wall_of(held)), duration(idle));
  const std::optional<Culprit> culprit = culprit_of(profile, meanwhile);
  found.push_back(culprit ? culprit->finding(profile, "idle-gpu",
                                             fmt::format("{}, {} of that in {}.", text,
                                                         whole_percent(culprit->row.self / meanwhile.total()),
                                                         culprit->name))
                          : Finding{"idle-gpu", text + "."});
}

void climbing_memory(const Profile& profile, Findings& found) {
  const Counter* memory = counter_with(profile, Level::memory);
  if (memory == nullptr || !memory->limit || *memory->limit <= 0) return;
  const auto peak = std::ranges::max_element(memory->values);
  const double growth = steady_growth(memory->values);
  if (*peak < kMostly * *memory->limit || growth == 0) return;
  const double until_peak = memory->times[peak - memory->values.begin()];
  std::string text =
      fmt::format("Memory keeps climbing, to {} of the job's {} ({}).", format_quantity(*peak, unit::kBytes),
                  format_quantity(*memory->limit, unit::kBytes), whole_percent(*peak / *memory->limit));
  if (*peak < *memory->limit)
    text += fmt::format(" At that rate, {} more would reach the limit.",
                        duration((*memory->limit - *peak) / growth * until_peak));
  found.push_back({"memory-limit", text});
}

}  // namespace

void held_time_findings(const Profile& profile, Findings& found) {
  if (!profile.held || profile.held->wall < kShortestRun) return;
  const Held& held = *profile.held;
  climbing_memory(profile, found);
  idle_gpus(profile, held, found);
  mostly_waiting(profile, held, found);
  too_few_cores(held, found);
  // The busiest of uneven workers ends alone, which is no serial phase.
  if (std::ranges::count(found, "uneven", &Finding::rule) == 0) serial_phase(profile, held, found);
}

std::string idle_verdict(const Profile& profile) {
  constexpr double kLittle = 0.05;
  const Metric* idle = profile.metric_with(Role::idle);
  if (!profile.held || idle == nullptr || idle->total() < kLittle * profile.held->core_time) return "";
  const Held& held = *profile.held;
  const std::optional<Culprit> culprit = culprit_of(profile, *idle);
  if (!culprit) return "";
  const std::string amount = part_of_core_time(culprit->row.self, idle->total(), "idle");
  if (!culprit->is_line && profile.symbols[culprit->row.function].kind == Kind::idle)
    return fmt::format("Nothing had work to do for {}.", amount);
  if (culprit->cost(profile, profile.metric()) < kLittle * culprit->row.self / held.cores)
    return fmt::format("The run was blocked in {} for {}.", culprit->name, amount);
  const double alone = culprit->cost(profile, Metric{.self = held.alone});
  if (held.jobs > 1 || alone * (held.cores - 1) < kMostly * culprit->row.self)
    return fmt::format("Cores were idle while {} ran: {}.", culprit->name, amount);
  return fmt::format("{} ran on one core for {} of the run while {} waited: {}.", culprit->name,
                     whole_percent(alone / held.wall),
                     held.cores == 2 ? "the other" : format_count(held.cores - 1), amount);
}

}  // namespace spent::profile
