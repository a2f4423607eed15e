#include "views/jobs/job_fields.h"

#include <algorithm>
#include <set>

#include "base/scan.h"
#include "base/units.h"

namespace spent::views::accounting {
namespace {

using jobs::Job;
using JobCell = std::function<Value(const Job* const&)>;

template <class Number>
JobCell figure(jobs::OptionalNumber<Number> Job::*member) {
  return [member](const Job* job) { return (job->*member).number(); };
}
JobCell figure(std::optional<double> (Job::*method)() const) {
  return [method](const Job* job) { return (job->*method)(); };
}

}  // namespace

Fields<const Job*> job_fields(const jobs::Selection& selection, const jobs::Rates& rates) {
  const jobs::Ledger& ledger = selection.ledger();
  const auto text = [&ledger](jobs::Name Job::*member) -> JobCell {
    return [&ledger, member](const Job* job) { return Value::unless_empty(ledger.text(job->*member)); };
  };
  const auto time = [&ledger](jobs::OptionalNumber<std::uint32_t> Job::*member) -> JobCell {
    return [&ledger, member](const Job* job) {
      return job->*member ? Value(ledger.calendar().timestamp(*(job->*member))) : Value();
    };
  };
  const bool has_gpus = std::any_of(selection.jobs().begin(), selection.jobs().end(),
                                    [](const Job* job) { return job->gpus.value_or(0) > 0; });
  Fields<const Job*> fields = {
      {column("id", ""), [&ledger](const Job* job) { return ledger.id_of(*job); }},
      {column("", "job"), [&ledger](const Job* job) { return short_id(ledger, *job); }},
      {column("cluster", ""), text(&Job::cluster)},
      {column("user", "user"), text(&Job::user)},
      {column("group", ""), text(&Job::group)},
      {column("account", "account", {}, 9), text(&Job::account)},
      {column("queue", "queue", {}, 6), text(&Job::queue)},
      {column("name", "name"), text(&Job::name)},
      {column("state", "state"),
       [](const Job* job) {
         return job->outcome == jobs::Outcome::unknown ? Value() : Value(name_of(job->outcome));
       }},
      {column("exit_code", "", unit::kPlain), figure(&Job::exit_code)},
      {column("submit", ""), time(&Job::submit)},
      {column("start", ""), time(&Job::start)},
      {column("end", ""), time(&Job::end)},
      {column("", "started", {}, 4),
       [&ledger](const Job* job) {
         return job->start ? Value(ledger.calendar().format(*job->start, "%Y-%m-%d %H:%M")) : Value();
       }},
      {column("wait_seconds", "wait", unit::kSeconds, 8), figure(&Job::wait_seconds)},
      {column("cores", "cores", unit::kCount), figure(&Job::cores)},
      {column("nodes", "", unit::kCount), figure(&Job::nodes)},
      {column("gpus", has_gpus ? "GPUs" : "", unit::kCount, 5), figure(&Job::gpus)},
      {column("wall_seconds", "elapsed", unit::kSeconds), [](const Job* job) { return job->wall_seconds; }},
      {column("wall_requested_seconds", "", unit::kSeconds), figure(&Job::wall_requested_seconds)},
      {column("cpu_seconds", "", unit::kSeconds), figure(&Job::cpu_seconds)},
      {column("core_seconds", "", unit::kSeconds), figure(&Job::core_seconds)},
      {column("core_hours", "core-hours", unit::kHours, 1),
       [](const Job* job) { return jobs::hours(job->core_seconds()); }},
      {column("mem_used_bytes", "", unit::kBytes), figure(&Job::mem_used_bytes)},
      {column("mem_requested_bytes", "", unit::kBytes), figure(&Job::mem_requested_bytes)},
      {column("cpu_efficiency", "CPU", unit::kFraction), figure(&Job::cpu_efficiency)},
      {column("mem_efficiency", "memory", unit::kFraction, 2), figure(&Job::mem_efficiency)},
      {column("wall_efficiency", "walltime", unit::kFraction, 7), figure(&Job::wall_efficiency)},
      {column("wasted_core_seconds", "", unit::kSeconds), figure(&Job::wasted_core_seconds)},
      {column("", "wasted", unit::kHours, 3),
       [](const Job* job) { return jobs::hours(job->wasted_core_seconds()); }},
      {column("hosts", ""), text(&Job::hosts)}};
  if (rates.any()) {
    fields.push_back({column("cost", "cost", unit::kMoney), [rates](const Job* job) {
                        return rates.cost(job->core_seconds(), job->gpu_seconds());
                      }});
  }
  return fields;
}

std::string short_id(const jobs::Ledger& ledger, const Job& job) {
  const std::string id = ledger.id_of(job);
  return id.substr(0, id.find('.'));
}

Value::Object other_keys(const jobs::Ledger& ledger, const Job& job) {
  Value::Object keys;
  std::set<std::string_view> seen;
  for (std::string_view lines = ledger.text(job.other); !lines.empty();) {
    std::string_view value = take_until(lines, '\n');
    const std::string_view key = take_until(value, '=');
    if (seen.insert(key).second) keys.emplace_back(key, value);
  }
  return keys;
}

}  // namespace spent::views::accounting
