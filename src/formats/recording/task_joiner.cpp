#include "formats/recording/task_joiner.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "formats/recording/heap.h"
#include "formats/recording/placing.h"

namespace spent::formats::recording {
namespace {

using profile::Occupancy;
using profile::Stretch;
using profile::TrackId;

/// A thread without samples gets a track if it has this much of its process's CPU time, and a process if it
/// has this much of its task's or, since there may be hundreds of equal workers, of the busiest one's.
constexpr double kNotableThreadShare = 0.02;
constexpr double kNotableProcessShare = 0.005;
constexpr double kNotableShareOfBusiest = 0.2;

/// What becomes a track.
struct Lane {
  TrackId track;
  std::vector<Stretch> sampled;
  double untimed = 0;  ///< The CPU time of stacks that have no times.
};

double sum_of(const std::vector<Stretch>& stretches) {
  double sum = 0;
  for (const Stretch& stretch : stretches) sum += stretch.amount;
  return sum;
}

/// What is left of each stretch of `used` beside the samples. Samples are off by a little in each stretch,
/// so the total decides how much is left, and the stretches only where.
std::vector<Stretch> left_over(const Curve& used, const std::vector<Stretch>& sampled, double total) {
  std::vector<Stretch> left = used.stretches();
  for (const Stretch& sample : sampled) {
    auto stretch = std::ranges::upper_bound(left, sample.from, {}, &Stretch::to);
    const double whole = used.between(sample.from, sample.to);
    for (; stretch != left.end() && stretch->from < sample.to; ++stretch) {
      const double part =
          used.between(std::max(sample.from, stretch->from), std::min(sample.to, stretch->to));
      stretch->amount -= sample.amount * share(part, whole);
    }
  }
  std::erase_if(left, [](const Stretch& stretch) { return stretch.amount < 1; });
  const double factor = share(total, sum_of(left));
  for (Stretch& stretch : left) stretch.amount *= factor;
  if (total < 1) left.clear();
  return left;
}

class TaskJoiner {
 public:
  TaskJoiner(const Task& task, const std::string& prefix, Files& files, RunBuilder& builder, Tally& tally)
      : task_(task),
        prefix_(prefix),
        files_(files),
        builder_(builder),
        tally_(tally),
        processes_(task.journal) {}

  void join() {
    for (const StackFile& file : task_.journal.files) {
      if (file.process != 0) with_own_profiler_.insert(file.process);
    }
    for (const StackFile& file : task_.journal.files) add_file(file);
    add_heap_alone();
    const std::vector<Stretch> used = task_.joint_usage();
    std::ranges::copy(used, std::back_inserter(builder_.job().used));
    cpu_ = sum_of(used);
    for (const SeenProcess& process : task_.journal.processes)
      busiest_ = std::max(busiest_, cpu_curve(&process, 0).total());
    for (const SeenProcess& process : task_.journal.processes) add_usage(process);
    add_unseen_children();
    if (lanes_.empty()) others();
  }

 private:
  /// A process that was never seen has only its id.
  using LaneKey = std::tuple<const SeenProcess*, std::int64_t, std::int64_t, std::optional<std::int64_t>>;

  Lane& lane_of(const SeenProcess* process, Runner runner, std::string_view program = {}) {
    Lane& lane = lanes_[{process, runner.process, runner.thread, runner.capability}];
    if (lane.track.valid()) return lane;
    const std::string group(process == nullptr ? program : process->name);
    std::string name = runner.process == 0 ? "other processes" : fmt::format("{} {}", group, runner.process);
    if (runner.thread != 0 && runner.thread != runner.process)
      name += fmt::format(" thread {}", runner.thread);
    if (runner.capability) name += fmt::format(" capability {}", *runner.capability);
    const auto known = [](std::int64_t id) { return id == 0 ? std::nullopt : std::optional(id); };
    lane.track =
        builder_.run.add_track({.name = prefix_ + name,
                                .host = task_.host,
                                .process = known(runner.process),
                                .thread = known(runner.thread == 0 ? runner.process : runner.thread)});
    if (!builder_.job().main_track.valid()) builder_.job().main_track = lane.track;
    if (const std::optional<double> rank = task_.fact("rank")) builder_.run.tracks.back().rank = *rank;
    return lane;
  }
  TrackId others() { return lane_of(nullptr, {}).track; }

  Occupancy on_run_clock(Occupancy use) const {
    use.from += task_.offset;
    use.to += task_.offset;
    return use;
  }

  /// One process's damaged file must not cost the others.
  std::optional<Contents> read(const std::string& path) {
    try {
      std::optional<Contents> part = files_.profile(path);
      if (part) tally_.formats.insert(part->format);
      return part;
    } catch (const Error& error) {
      files_.diagnostics.damage(0, fmt::format("skipped a profile: {}", error.what()));
      return std::nullopt;
    }
  }

  void add_file(const StackFile& file) {
    const std::optional<Contents> contents = read(file.path);
    if (!contents) return;
    profile::Profile& part = contents->runs->profiles.front();
    if (part.timeline.nodes.empty()) return add_untimed(part, file);
    const RunBuilder::Adopted adopted =
        builder_.adopt(part, file.profiler == "r" ? task_.manifest.modules : no_modules_);
    const std::vector<PlacedSample> samples = place_samples(part, file, task_, processes_);
    for (std::size_t entry = 0; entry < samples.size(); ++entry) {
      const auto& [runner, use] = samples[entry];
      // perf goes on sampling a process that has become an interpreter.
      if (file.process == 0 && with_own_profiler_.contains(runner.process)) continue;
      const std::string_view program = file.process == 0 && !part.tracks.empty()
                                           ? part.tracks[part.timeline.track(entry)].group
                                       : file.profiler == "r" ? std::string_view("R")
                                                              : file.profiler;
      Lane& lane = lane_of(processes_.find(runner.process, use.to), runner, program);
      lane.sampled.push_back({use.from, use.to, use.cpu});
      builder_.add_sample(lane.track, adopted, entry, on_run_clock(use));
    }
  }

  void add_untimed(profile::Profile& part, const StackFile& file) {
    if (!task_.manifest.heap.empty() && !std::exchange(has_heap_, true)) {
      if (const auto heap = files_.profile(task_.manifest.heap)) add_heap(part, heap->runs->profiles.front());
    }
    const SeenProcess* process = processes_.find(file.process, file.time);
    Lane& lane = lane_of(process, {file.process}, file.profiler);
    const double room = std::max(0.0, cpu_curve(process, 0).total() - lane.untimed - sum_of(lane.sampled));
    lane.untimed += builder_.add_untimed(lane.track, builder_.adopt(part, {}), room);
  }

  /// A Haskell program that was killed leaves nothing else.
  void add_heap_alone() {
    if (task_.manifest.heap.empty() || has_heap_) return;
    if (const auto heap = read(task_.manifest.heap)) builder_.adopt(heap->runs->profiles.front(), {});
  }

  void add_usage(const SeenProcess& process) {
    for (const auto& [thread, uses] : process.threads) {
      for (const ThreadUse& use : uses) {
        if (use.queued > 0)
          builder_.job().queued.push_back({use.from + task_.offset, use.to + task_.offset, use.queued});
      }
    }
    const Curve whole = cpu_curve(&process, 0);
    const auto first = lanes_.lower_bound({&process, process.id, 0, {}});
    const auto end = lanes_.upper_bound({&process, process.id, INT64_MAX, {}});
    if (first == end &&
        whole.total() < std::min(kNotableProcessShare * cpu_, kNotableShareOfBusiest * busiest_))
      return add_unprofiled(process.name, whole.stretches(), [&] { return others(); });
    if (first != end && first->second.untimed > 0) spread_untimed(process, whole, first->second);
    std::vector<Stretch> explained;
    for (auto lane = first; lane != end; ++lane)
      std::ranges::copy(lane->second.sampled, std::back_inserter(explained));
    // Its profiler does not tell its threads apart.
    if (first != end && std::get<2>(first->first) == 0) return add_rest(process, whole, explained, 0);

    // What no thread with a track explains goes to the main one.
    double left = whole.total() - sum_of(explained);
    for (const auto& entry : process.threads) {
      const Runner runner{process.id, entry.first};
      const Curve cpu = cpu_curve(&process, runner.thread);
      if (runner.thread == process.id || cpu.total() < kNotableThreadShare * whole.total()) continue;
      const Lane& lane = lane_of(&process, runner);
      const std::vector<Stretch> rest =
          left_over(cpu, lane.sampled, std::min(left, cpu.total() - sum_of(lane.sampled)));
      add_unprofiled(process.name, rest, [&] { return lane.track; });
      left -= sum_of(rest);
      std::ranges::copy(rest, std::back_inserter(explained));
    }
    add_rest(process, whole, explained, process.id);
  }

  void spread_untimed(const SeenProcess& process, const Curve& whole, Lane& lane) {
    const profile::NodeId node =
        builder_.stand_in(process.name + " (its profile has no times)", profile::Kind::ordinary);
    for (Stretch stretch : whole.stretches()) {
      stretch.amount *= lane.untimed / whole.total();
      builder_.add_entry(lane.track, node, on_run_clock({stretch.from, stretch.to, stretch.amount}), 0);
      lane.sampled.push_back(stretch);
    }
  }

  void add_rest(const SeenProcess& process, const Curve& whole, const std::vector<Stretch>& explained,
                std::int64_t thread) {
    const double rest = whole.total() - sum_of(explained);
    beyond_usage_ += std::max(0.0, -rest);
    add_unprofiled(process.name, left_over(whole, explained, rest), [&] {
      return lane_of(&process, {process.id, thread}).track;
    });
  }

  /// Samples of processes that came and went between two looks are a part of this time.
  void add_unseen_children() {
    for (const auto& [key, lane] : lanes_) {
      if (std::get<0>(key) == nullptr) beyond_usage_ += sum_of(lane.sampled);
    }
    double total = 0;
    for (const SeenProcess& process : task_.journal.processes) {
      for (const ProcessUse& use : process.uses) total += use.children_cpu;
    }
    const double factor = std::max(0.0, 1 - share(beyond_usage_, total));
    for (const SeenProcess& process : task_.journal.processes) {
      Curve children;
      for (const ProcessUse& use : process.uses) children.add({use.from, use.to, factor * use.children_cpu});
      add_unprofiled("short programs under " + process.name, children.stretches(), [&] { return others(); });
    }
  }

  template <class TrackOf>
  void add_unprofiled(const std::string& program, const std::vector<Stretch>& stretches, TrackOf track_of) {
    if (stretches.empty()) return;
    const TrackId track = track_of();
    const profile::NodeId node = builder_.stand_in(program + " (unprofiled)", profile::Kind::unprofiled);
    for (const auto& [from, to, cpu] : stretches)
      builder_.add_entry(track, node, on_run_clock({from, to, cpu}), cpu);
    tally_.unprofiled[program] += sum_of(stretches);
  }

  const Task& task_;
  const std::string& prefix_;
  Files& files_;
  RunBuilder& builder_;
  Tally& tally_;
  const Processes processes_;
  const std::map<std::string, std::string> no_modules_;
  std::set<std::int64_t> with_own_profiler_;
  std::map<LaneKey, Lane> lanes_;
  bool has_heap_ = false;
  double cpu_ = 0;
  double busiest_ = 0;
  double beyond_usage_ = 0;  ///< Sampled, but not in the usage of the process itself.
};

}  // namespace

void join_task(const Task& task, const std::string& prefix, Files& files, RunBuilder& builder, Tally& tally) {
  TaskJoiner(task, prefix, files, builder, tally).join();
}

}  // namespace spent::formats::recording
