#include "formats/recording/task.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <tuple>

namespace spent::formats::recording {
namespace {

std::string text_of(const Value& value) { return value.text() == nullptr ? "" : *value.text(); }

/// A task under another's command sees the same processes as that one.
void drop_processes_seen_twice(std::vector<Task>& tasks) {
  std::set<std::tuple<std::string_view, std::int64_t, std::int64_t>> seen;
  for (auto task = tasks.rbegin(); task != tasks.rend(); ++task) {
    std::erase_if(task->journal.processes, [&](const SeenProcess& process) {
      return !seen.emplace(task->host, process.id, process.born).second;
    });
  }
}

void start_clock(Attempt& attempt) {
  double earliest = std::numeric_limits<double>::max();
  for (const std::vector<Task>& job : attempt.jobs) {
    for (const Task& task : job) earliest = std::min(earliest, task.fact("epoch").value_or(earliest));
  }
  for (std::vector<Task>& job : attempt.jobs) {
    for (Task& task : job) {
      task.offset = task.fact("epoch").value_or(earliest) - earliest;
      attempt.length = std::max(attempt.length, task.offset + task.length());
    }
  }
}

}  // namespace

Task::Task(Manifest from, Journal seen)
    : manifest(std::move(from)),
      journal(std::move(seen)),
      job(text_of(member(manifest.run, "job_id"))),
      host(text_of(member(manifest.task, "host"))) {}

std::optional<double> Task::fact(std::string_view key) const {
  constexpr double kLargest = 1e17;
  for (const Value::Object* facts : {&manifest.run, &manifest.task}) {
    const double* number = member(*facts, key).number();
    if (number != nullptr && *number >= 0 && *number < kLargest) return *number;
  }
  return std::nullopt;
}

double Task::length() const { return std::max(1.0, fact("wall_seconds").value_or(journal.end / 1e6) * 1e6); }

bool Task::is_unfinished() const { return !fact("exit_status") && !fact("signal"); }

std::vector<profile::Stretch> Task::joint_usage() const {
  std::vector<profile::Stretch> each;
  for (const SeenProcess& process : journal.processes) {
    for (const ProcessUse& use : process.uses)
      each.push_back({use.from + offset, use.to + offset, use.cpu + use.children_cpu});
  }
  std::ranges::sort(each, {}, &profile::Stretch::from);
  std::vector<profile::Stretch> joint;
  for (const profile::Stretch& stretch : each) {
    if (joint.empty() || stretch.from >= joint.back().to) joint.push_back({stretch.from, stretch.to, 0});
    joint.back().to = std::max(joint.back().to, stretch.to);
    joint.back().amount += stretch.amount;
  }
  return joint;
}

std::vector<Attempt> attempts_of(std::vector<Task> tasks) {
  std::ranges::stable_sort(tasks, {}, [](const Task& task) { return task.fact("epoch"); });
  // Shorter ids first, so that element 9 comes before 10.
  std::map<std::pair<std::size_t, std::string>, std::map<double, std::vector<Task>>> jobs;
  for (Task& task : tasks) {
    std::vector<Task>& alike = jobs[{task.job.size(), task.job}][task.fact("attempt").value_or(0)];
    alike.push_back(std::move(task));
  }
  std::vector<Attempt> attempts;  // The last first.
  for (auto& [id, tries] : jobs) {
    attempts.resize(std::max(attempts.size(), tries.size()));
    std::size_t from_last = tries.size();
    for (auto& [number, job] : tries) {
      drop_processes_seen_twice(job);
      attempts[--from_last].jobs.push_back(std::move(job));
    }
  }
  std::ranges::reverse(attempts);
  std::ranges::for_each(attempts, start_clock);
  return attempts;
}

}  // namespace spent::formats::recording
