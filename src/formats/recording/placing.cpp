#include "formats/recording/placing.h"

#include <algorithm>
#include <span>

#include "base/scan.h"
#include "profile/activities.h"
#include "profile/timeline.h"

namespace spent::formats::recording {
namespace {

using profile::Profile;

/// The time that the profiler gave each entry, in microseconds.
std::vector<double> lengths_in(const Profile& part) {
  std::vector<double> lengths(part.timeline.nodes.size());
  if (const profile::Metric* time = part.duration_metric()) {
    const double microseconds = seconds_in(time->unit).value_or(0) * 1e6;
    for (std::size_t entry = 0; entry < lengths.size(); ++entry)
      lengths[entry] = std::max(0.0, time->per_sample[entry] * microseconds);
  }
  return lengths;
}

/// Empty for a process or a thread that was never seen.
template <class AmountOf>
Curve thread_curve(const SeenProcess* process, std::int64_t thread, AmountOf amount_of) {
  Curve curve;
  if (process == nullptr) return curve;
  if (const auto found = process->threads.find(thread); found != process->threads.end()) {
    for (const ThreadUse& use : found->second) curve.add({use.from, use.to, amount_of(use)});
  }
  return curve;
}

/// For samples without times that were taken at even steps of what the curve counts.
void space_along(const Curve& curve, double from, double to, std::span<PlacedSample* const> samples) {
  const auto count = static_cast<double>(samples.size());
  const double first = curve.at(from);
  const double step = curve.between(from, to) / count;
  double number = 0;
  for (PlacedSample* sample : samples) {
    profile::Occupancy& use = sample->use;
    use.from = std::clamp(
        step > 0 ? curve.leaves(first + number * step) : from + number * (to - from) / count, from, to);
    ++number;
    use.to = std::clamp(step > 0 ? curve.reaches(first + number * step) : from + number * (to - from) / count,
                        use.from, to);
  }
}

/// On a shared core the kernel's timer misses some of its turns, so each sample stands for more.
void make_up_for_missed_turns(double cpu, double queued, std::span<PlacedSample* const> samples) {
  constexpr double kNotableWait = 0.1;
  if (queued <= kNotableWait * cpu) return;
  double sampled = 0;
  for (const PlacedSample* sample : samples) sampled += sample->use.cpu;
  const double factor = std::clamp(share(cpu, sampled), 1.0, 1 + std::min(1.0, share(queued, cpu)));
  for (PlacedSample* sample : samples) sample->use.cpu *= factor;
}

class Placer {
 public:
  Placer(const Profile& part, const StackFile& file, const Task& task, const Processes& processes)
      : part_(part), file_(file), task_(task), process_(processes.find(file.process, file.time)) {
    for (const double length : lengths_in(part))
      placed_.push_back({{file.process, file.thread}, {.cpu = length}});
  }

  std::vector<PlacedSample> place() {
    if (file_.profiler == "python") {
      place_runnable_samples();
    } else if (file_.profiler == "ghc") {
      place_spans();
    } else if (!part_.timeline.origin) {
      place_cpu_samples();
    } else if (part_.metric_with(profile::Role::wall_time) != nullptr) {
      place_wall_samples();
    } else {
      place_timed_samples();
    }
    return std::move(placed_);
  }

 private:
  double origin() const {
    return *part_.timeline.origin - task_.fact("monotonic").value_or(*part_.timeline.origin);
  }

  /// Rprof's are evenly spaced in the CPU time of the process, and anchors say where some of them lie.
  void place_cpu_samples() {
    std::vector<PlacedSample*> all;
    all.reserve(placed_.size());
    for (PlacedSample& sample : placed_) all.push_back(&sample);
    const Curve cpu = cpu_curve(process_, 0);
    const Curve queued =
        thread_curve(process_, file_.process, [](const ThreadUse& use) { return use.queued; });
    double time = file_.time;
    std::size_t done = 0;
    for (const Anchor& anchor : file_.anchors) {
      const std::size_t end = std::clamp(static_cast<std::size_t>(anchor.samples), done, all.size());
      const std::span samples = std::span(all).subspan(done, end - done);
      const double to = std::max(time, anchor.time);
      space_along(cpu, time, to, samples);
      make_up_for_missed_turns(cpu.between(time, to), queued.between(time, to), samples);
      time = to;
      done = end;
    }
    // The process was killed.
    double rest = 0;
    for (const PlacedSample* sample : std::span(all).subspan(done)) rest += sample->use.cpu;
    const double end =
        cpu.total() > 0 ? std::max(time + rest, cpu.reaches(cpu.at(time) + rest)) : time + rest;
    space_along(cpu, time, end, std::span(all).subspan(done));
  }

  /// py-spy's are evenly spaced in the time that a thread was runnable, between the file's two anchors.
  void place_runnable_samples() {
    std::vector<std::vector<PlacedSample*>> threads(std::max<std::size_t>(part_.tracks.size(), 1));
    for (std::size_t entry = 0; entry < placed_.size(); ++entry)
      threads[part_.timeline.track(entry)].push_back(&placed_[entry]);
    const double to =
        std::max(file_.time, file_.anchors.empty() ? task_.length() : file_.anchors.back().time);
    for (std::size_t track = 0; track < threads.size(); ++track) {
      const std::int64_t thread = python_thread(track);
      const Curve runnable =
          thread_curve(process_, thread, [](const ThreadUse& use) { return use.cpu + use.queued; });
      space_along(runnable, file_.time, to, threads[track]);
      const Curve cpu = cpu_curve(process_, thread);
      for (PlacedSample* sample : threads[track]) {
        sample->runner.thread = thread;
        // py-spy may lag, but a few samples cannot speak for much more time than their own.
        constexpr double kMostIntervals = 3;
        profile::Occupancy& use = sample->use;
        if (cpu.total() > 0) use.cpu = std::min(kMostIntervals * use.cpu, cpu.between(use.from, use.to));
      }
    }
  }

  /// From a name such as: Thread 4711 "MainThread".
  std::int64_t python_thread(std::size_t track) const {
    std::string_view name = track < part_.tracks.size() ? part_.tracks[track].name : std::string_view();
    take_word(name);
    return parse_integer<std::uint32_t>(take_word(name)).value_or(file_.process);
  }

  /// V8's go by wall time, so those of each stretch of usage share the CPU time that the thread had in it.
  void place_wall_samples() {
    const profile::SampleValues starts = entry_starts(part_);
    const std::vector<profile::Activity> activity = activities(part_);
    for (std::size_t entry = 0; entry < placed_.size(); ++entry) {
      profile::Occupancy& use = placed_[entry].use;
      const bool waits = activity[part_.timeline.nodes[entry]] == profile::Activity::idle;
      use = {origin() + starts[entry], origin() + starts[entry] + use.cpu, waits ? 0 : use.cpu, use.cpu};
    }
    const Curve cpu = cpu_curve(process_, file_.thread);
    const std::vector<profile::Stretch>& stretches = cpu.stretches();
    const auto stretch_of = [&](const PlacedSample& sample) {
      const auto next = std::ranges::upper_bound(stretches, sample.use.from, {}, &profile::Stretch::to);
      return std::pair(next, next != stretches.end() && next->from <= sample.use.from);
    };
    for (auto first = placed_.begin(); first != placed_.end();) {
      const auto stretch = stretch_of(*first);
      const auto end = std::find_if(
          first, placed_.end(), [&](const PlacedSample& sample) { return stretch_of(sample) != stretch; });
      double sampled = 0;
      for (auto sample = first; sample != end; ++sample) sampled += sample->use.cpu;
      const double had = process_ == nullptr ? sampled : cpu.between(first->use.from, (end - 1)->use.to);
      for (; first != end; ++first) {
        first->use.cpu *= std::min(1.0, share(had, sampled));
        first->use.blocked -= first->use.cpu;
      }
    }
  }

  /// An eventlog's are elapsed time since the program started. Those of each slice share the CPU time in it.
  void place_spans() {
    if (part_.timeline.starts.empty()) return place_cpu_samples();
    const double start = process_ == nullptr ? 0 : process_->start;
    const profile::Grid grid = profile::Grid::for_usage(0, task_.length());
    std::vector<double> spanned(grid.size());
    for (std::size_t entry = 0; entry < placed_.size(); ++entry) {
      auto& [runner, use] = placed_[entry];
      runner.capability = part_.timeline.track(entry);
      use.from = start + part_.timeline.starts[entry];
      use.to = use.from + use.cpu;
      grid.spread({use.from, use.to, use.cpu}, spanned);
    }
    if (process_ == nullptr) return;
    const Curve cpu = cpu_curve(process_, 0);
    for (auto& [runner, use] : placed_) {
      double running = 0;
      grid.divide(use.from, use.to, [&](std::size_t slice, double fraction) {
        running += fraction * std::min(1.0, share(cpu.between(grid.start(slice), grid.start(slice + 1)),
                                                  spanned[slice]));
      });
      use.cpu *= running;
    }
  }

  /// perf's have a thread and a time, at which their period ends.
  void place_timed_samples() {
    const profile::SampleValues starts = entry_starts(part_);
    for (std::size_t entry = 0; entry < placed_.size(); ++entry) {
      PlacedSample& sample = placed_[entry];
      sample.use.to = origin() + (starts.empty() ? 0 : starts[entry]);
      sample.use.from = sample.use.to - sample.use.cpu;
      if (part_.tracks.empty()) continue;
      const profile::Track& track = part_.tracks[part_.timeline.track(entry)];
      sample.runner = {track.process.value_or(track.thread.value_or(0)), track.thread.value_or(0)};
    }
  }

  const Profile& part_;
  const StackFile& file_;
  const Task& task_;
  const SeenProcess* process_;
  std::vector<PlacedSample> placed_;
};

}  // namespace

Processes::Processes(const Journal& journal) {
  for (const SeenProcess& process : journal.processes) by_id_[process.id].push_back(&process);
}

const SeenProcess* Processes::find(std::int64_t id, double time) const {
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return nullptr;
  const auto later = std::ranges::partition_point(
      found->second, [&](const SeenProcess* process) { return process->start <= time; });
  return later == found->second.begin() ? *later : *(later - 1);
}

Curve cpu_curve(const SeenProcess* process, std::int64_t thread) {
  if (process == nullptr || thread != 0)
    return thread_curve(process, thread, [](const ThreadUse& use) { return use.cpu; });
  Curve curve;
  for (const ProcessUse& use : process->uses) curve.add({use.from, use.to, use.cpu});
  return curve;
}

std::vector<PlacedSample> place_samples(const Profile& part, const StackFile& file, const Task& task,
                                        const Processes& processes) {
  return Placer(part, file, task, processes).place();
}

}  // namespace spent::formats::recording
