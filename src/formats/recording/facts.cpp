#include "formats/recording/facts.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/scan.h"

namespace spent::formats::recording {
namespace {

double rounded_seconds(double microseconds) { return std::round(microseconds / 1e3) / 1e3; }

void set_fact(Value::Object& facts, std::string_view key, Value value) {
  const auto found = std::ranges::find(facts, key, &Value::Object::value_type::first);
  (found == facts.end() ? facts.emplace_back(key, Value()) : *found).second = std::move(value);
}

/// The worst ending speaks for all: a signal, then a failure, then none yet.
int gravity_of(const Task* task) {
  if (task->fact("signal")) return 3;
  return task->fact("exit_status").value_or(0) != 0 ? 2 : static_cast<int>(task->is_unfinished());
}

void add_up(const std::vector<const Task*>& tasks, const Attempt& attempt, double cpu, Value::Object& facts) {
  double peak = 0;
  std::set<std::string> profilers;
  for (const Task* task : tasks) {
    peak = std::max(peak, task->fact("peak_memory_bytes").value_or(0));
    for (const StackFile& file : task->journal.files) profilers.insert(file.profiler);
    if (const Value& commit = member(task->manifest.run, "commit"); !commit.is_null())
      set_fact(facts, "commit", commit);
  }
  const Task* worst = std::ranges::max(tasks, {}, gravity_of);
  set_fact(facts, "profiler", profilers.empty() ? "none" : absl::StrJoin(profilers, "+"));
  set_fact(facts, "wall_seconds", rounded_seconds(attempt.length));
  set_fact(facts, "cpu_seconds", rounded_seconds(cpu));
  set_fact(facts, "peak_memory_bytes", Value::unless_zero(peak));
  set_fact(facts, "exit_status", worst->fact("exit_status"));
  set_fact(facts, "signal", worst->fact("signal"));
  if (attempt.jobs.size() == 1) return;
  Value::Array ids;
  for (const std::vector<Task>& job : attempt.jobs) ids.emplace_back(job.front().job);
  set_fact(facts, "job_ids", ids);
  const std::string& element = tasks.front()->job;
  set_fact(facts, "job_id", Value::unless_empty(element.substr(0, element.find_first_of("_["))));
}

}  // namespace

Value::Object facts_of(const Attempt& attempt, const Tally& tally, double cpu) {
  std::vector<const Task*> tasks;
  std::set<std::string_view> hosts;
  for (const std::vector<Task>& job : attempt.jobs) {
    for (const Task& task : job) {
      tasks.push_back(&task);
      hosts.insert(task.host);
    }
  }
  Value::Object facts = std::ranges::min(tasks, {}, &Task::offset)->manifest.run;
  if (tasks.size() > 1) add_up(tasks, attempt, cpu, facts);

  std::vector<std::pair<std::string, double>> programs(tally.unprofiled.begin(), tally.unprofiled.end());
  std::ranges::stable_sort(programs, std::greater(), &std::pair<std::string, double>::second);
  Value::Array unprofiled;
  for (const auto& [program, time] : programs) {
    unprofiled.emplace_back(Value::Object{{"program", program}, {"cpu_seconds", rounded_seconds(time)}});
    cpu -= time;
  }
  set_fact(facts, "tasks", tasks.size());
  set_fact(facts, "nodes", hosts.size());
  set_fact(facts, "profiled_cpu_seconds", rounded_seconds(std::max(cpu, 0.0)));
  set_fact(facts, "unprofiled", unprofiled);
  return facts;
}

std::string early_end(const Value::Object& facts) {
  const double* status = member(facts, "exit_status").number();
  if (const double* signal = member(facts, "signal").number())
    return fmt::format("the recorded command was killed by signal {}", *signal);
  if (status == nullptr)
    return "the recording is unfinished: the command still runs, or spent was killed with it";
  return *status == 0 ? "" : fmt::format("the recorded command failed with exit status {}", *status);
}

}  // namespace spent::formats::recording
