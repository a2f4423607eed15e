#include "formats/recording/counters.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/units.h"
#include "profile/held/grid.h"

namespace spent::formats::recording {
namespace {

using profile::Counter;
using profile::Grid;
using profile::Level;
using Series = std::vector<double>;

class CounterBuilder {
 public:
  explicit CounterBuilder(const Attempt& attempt) : grid_(Grid::for_usage(0, attempt.length)) {
    for (const std::vector<Task>& job : attempt.jobs) add_job(job);
  }

  std::vector<Counter> finish() {
    add_rate("busy cores", unit::kCount, Level::busy_cores, cpu_, 1);
    add_rate("threads waiting for a core", unit::kCount, Level::queued_threads, queued_, 1);
    add(nodes_ > 1 ? "memory on the fullest node" : "memory", unit::kBytes, Level::memory, memory_).limit =
        limit_;
    add_rate("read each second", unit::kBytes, Level::reading, read_, 1e6);
    add_rate("written each second", unit::kBytes, Level::writing, written_, 1e6);
    int number = 0;
    for (auto& [place, card] : cards_) {
      const std::string name = cards_.size() == 1 ? "GPU" : fmt::format("GPU {}", number++);
      add(name + " use", unit::kPercent, Level::gpu_use, std::move(card.use));
      add(name + " memory", unit::kBytes, Level::gpu_memory, std::move(card.memory));
    }
    return std::move(counters_);
  }

 private:
  struct Card {
    Series use;
    Series memory;
  };

  void add_job(const std::vector<Task>& job) {
    std::map<std::string_view, Series> changes;  // In the memory of each node.
    for (const Task& task : job) {
      Series& of_node = changes.try_emplace(task.host, grid_.size() + 1).first->second;
      for (const profile::Stretch& stretch : task.joint_usage()) grid_.spread(stretch, cpu_);
      for (const SeenProcess& process : task.journal.processes) add_process(task, process, of_node);
      for (const auto& [index, readings] : task.journal.gpus) add_card(task, index, readings);
      if (const std::optional<double> limit = task.fact("memory_limit_bytes"))
        limit_ = std::max(*limit, limit_.value_or(0));
    }
    for (const auto& [host, of_node] : changes) {
      ++nodes_;
      double level = 0;
      for (std::size_t slice = 0; slice < grid_.size(); ++slice)
        memory_[slice] = std::max(memory_[slice], level += of_node[slice]);
    }
  }

  void add_process(const Task& task, const SeenProcess& process, Series& memory_changes) {
    double resident = 0;
    for (const ProcessUse& use : process.uses) {
      const double from = task.offset + use.from;
      const double to = task.offset + use.to;
      grid_.spread({from, to, use.read}, read_);
      grid_.spread({from, to, use.written}, written_);
      memory_changes[grid_.slice_of(to)] += use.resident - std::exchange(resident, use.resident);
    }
    const double end =
        std::max(process.end.value_or(task.length()), process.uses.empty() ? 0 : process.uses.back().to);
    memory_changes[grid_.slice_of(task.offset + end) + 1] -= resident;
    for (const auto& [thread, uses] : process.threads) {
      for (const ThreadUse& use : uses)
        grid_.spread({task.offset + use.from, task.offset + use.to, use.queued}, queued_);
    }
  }

  /// A reading is of the time since the one before. Tasks on one node may watch the same card.
  void add_card(const Task& task, std::int64_t index, const std::vector<GpuReading>& readings) {
    const Series unknown(grid_.size(), NAN);
    Card& card = cards_.try_emplace({task.host, index}, Card{unknown, unknown}).first->second;
    std::size_t slice = grid_.slice_of(task.offset);
    for (const GpuReading& reading : readings) {
      for (; slice <= grid_.slice_of(task.offset + reading.time); ++slice) {
        card.use[slice] = reading.percent;
        card.memory[slice] = reading.bytes;
      }
    }
  }

  void add_rate(std::string name, std::string_view unit, Level level, Series sums, double microseconds) {
    for (double& sum : sums) sum *= microseconds / grid_.width();
    add(std::move(name), unit, level, std::move(sums));
  }

  Counter& add(std::string name, std::string_view unit, Level level, Series values) {
    Counter counter{
        .name = std::move(name), .unit = std::string(unit), .values = std::move(values), .level = level};
    for (std::size_t slice = 0; slice < grid_.size(); ++slice) counter.times.push_back(grid_.start(slice));
    return counters_.emplace_back(std::move(counter));
  }

  Grid grid_;
  Series cpu_ = Series(grid_.size());
  Series queued_ = cpu_;
  Series memory_ = cpu_;
  Series read_ = cpu_;
  Series written_ = cpu_;
  std::optional<double> limit_;
  std::size_t nodes_ = 0;
  std::map<std::pair<std::string, std::int64_t>, Card> cards_;
  std::vector<Counter> counters_;
};

}  // namespace

std::vector<Counter> counters_of(const Attempt& attempt) { return CounterBuilder(attempt).finish(); }

}  // namespace spent::formats::recording
