#include "views/jobs/job_fields.h"

#include <algorithm>
#include <set>

#include "base/scan.h"
#include "base/units.h"
#include "views/jobs/causes.h"
#include "views/jobs/ending.h"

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

std::string_view heading_of(const Field<const Job*>& field) { return field.column.heading; }

/// "≥ 15%"; empty unless the use is a lower bound.
std::string bound_words(bool is_bound, std::optional<double> used, std::optional<double> held) {
  const auto least = jobs::ratio(used, held);
  return is_bound && least ? "≥ " + format_quantity(*least, unit::kFraction) : "";
}

void add_bill_fields(Fields<const Job*>& fields, const jobs::Ledger& ledger) {
  const jobs::Tariff& tariff = ledger.tariff();
  fields.insert(fields.end(),
                {{column("billing_hours", "", unit::kHours),
                  [](const Job* job) { return jobs::hours(job->billing_seconds()); }},
                 {column("wasted_billing_hours", "", unit::kHours),
                  [&tariff](const Job* job) { return jobs::hours(tariff.wasted_billing_seconds(*job)); }},
                 {column("gpu_efficiency", "", unit::kFraction), figure(&Job::gpu_efficiency)},
                 {column("gpu_is_peak", ""),
                  [](const Job* job) { return job->gpu_busy ? Value(bool{job->gpu_is_peak}) : Value(); }},
                 {column("gpu_mem_used_bytes", "", unit::kBytes), figure(&Job::gpu_mem_bytes)},
                 {column("idle_gpu_seconds", "", unit::kSeconds), figure(&Job::idle_gpu_seconds)},
                 {column("energy_kwh", "", unit::kHours),
                  [&tariff](const Job* job) { return tariff.energy_kwh(*job); }},
                 {column("energy_is_estimate", ""), [&tariff](const Job* job) {
                    return tariff.energy_kwh(*job) ? Value(!job->energy_joules) : Value();
                  }}});
}

void add_state_fields(Fields<const Job*>& fields, const jobs::Ledger& ledger) {
  const auto of_row = [&ledger](auto cell) -> JobCell {
    return [&ledger, cell](const Job* job) {
      const jobs::LeftOut* row = ledger.row_of(*job);
      return row != nullptr ? cell(*row) : Value();
    };
  };
  fields.insert(fields.end(),
                {{column("cause", ""),
                  [&ledger](const Job* job) { return Value::unless_empty(cause_of_ending(ledger, *job)); }},
                 {column("time_left_seconds", "time left", unit::kSeconds, 4), figure(&Job::seconds_left)},
                 {column("reason", "waits for", {}, 1), of_row([&ledger](const jobs::LeftOut& row) {
                    return Value::unless_empty(ledger.text(row.waits_for));
                  })},
                 {column("expected_start", ""), of_row([&ledger](const jobs::LeftOut& row) {
                    return row.expected_start ? Value(ledger.calendar().timestamp(*row.expected_start))
                                              : Value();
                  })}});
}

}  // namespace

std::vector<const Job*> with_unbilled(const jobs::Selection& selection) {
  std::vector<const Job*> all = selection.jobs();
  all.insert(all.end(), selection.unbilled().begin(), selection.unbilled().end());
  return all;
}

Fields<const Job*> job_fields(const jobs::Selection& selection) {
  const jobs::Ledger& ledger = selection.ledger();
  const auto text = [&ledger](jobs::Name Job::*member) -> JobCell {
    return [&ledger, member](const Job* job) { return Value::unless_empty(ledger.text(job->*member)); };
  };
  const auto time = [&ledger](jobs::OptionalNumber<std::uint32_t> Job::*member) -> JobCell {
    return [&ledger, member](const Job* job) {
      return job->*member ? Value(ledger.calendar().timestamp(*(job->*member))) : Value();
    };
  };
  const auto any = [&](auto test) {
    return std::ranges::any_of(selection.jobs(), test) || std::ranges::any_of(selection.unbilled(), test);
  };
  const bool has_gpus = any([](const Job* job) { return job->gpus.value_or(0) > 0; });
  const bool is_weighted = any([](const Job* job) { return job->billing && job->billing != job->cores; });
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
      {column("", is_weighted ? "billing" : "", unit::kHours, 5),
       [](const Job* job) { return jobs::hours(job->billing_seconds()); }},
      {column("mem_used_bytes", "", unit::kBytes), figure(&Job::mem_used_bytes)},
      {column("mem_requested_bytes", "", unit::kBytes), figure(&Job::mem_requested_bytes)},
      {column("cpu_efficiency", "CPU", unit::kFraction), figure(&Job::cpu_efficiency)},
      {column("mem_efficiency", "memory", unit::kFraction, 2), figure(&Job::mem_efficiency)},
      {column("", "GPU", unit::kFraction, 3), figure(&Job::gpu_efficiency)},
      {column("wall_efficiency", "walltime", unit::kFraction, 7), figure(&Job::wall_efficiency)},
      {column("wasted_core_seconds", "", unit::kSeconds), figure(&Job::wasted_core_seconds)},
      {column("", "wasted", unit::kHours, 3),
       [](const Job* job) { return jobs::hours(job->wasted_core_seconds()); }},
      {column("hosts", ""), text(&Job::hosts)}};
  if (ledger.site().has_rates())
    fields.push_back({column("cost", "cost", unit::kMoney),
                      [&ledger](const Job* job) { return ledger.tariff().cost(*job); }});
  fields.insert(
      fields.end(),
      {{column("signal", "", unit::kPlain), figure(&Job::signal)},
       {column("failed_steps", "", unit::kCount), figure(&Job::failed_steps)},
       {column("resized", ""), [](const Job* job) { return bool{job->resized}; }},
       {column("cpu_is_lower_bound", ""), [](const Job* job) { return bool{job->cpu_is_lower_bound}; }},
       {column("mem_is_lower_bound", ""), [](const Job* job) { return bool{job->mem_is_lower_bound}; }},
       {column("qos", ""), text(&Job::qos)},
       {column("eligible", ""), time(&Job::eligible)},
       {column("eligible_wait_seconds", "", unit::kSeconds), figure(&Job::eligible_wait_seconds)},
       {column("gpu_type", ""), text(&Job::gpu_type)}});
  add_bill_fields(fields, ledger);
  add_state_fields(fields, ledger);
  return fields;
}

void keep_headings(Fields<const Job*>& fields, const std::vector<std::string_view>& headings) {
  Fields<const Job*> kept;
  for (const std::string_view heading : headings) {
    if (const auto field = std::ranges::find(fields, heading, heading_of); field != fields.end())
      kept.push_back(*field);
  }
  fields = std::move(kept);
}

void word_for_people(Fields<const Job*>& fields) {
  const auto reword = [&](std::string_view heading, std::string (*words)(const Job&)) {
    auto& cell = std::ranges::find(fields, heading, heading_of)->cell;
    cell = [words, plain = cell](const Job* job) {
      const std::string text = words(*job);
      return text.empty() ? plain(job) : Value(text);
    };
  };
  reword("state", [](const Job& job) {
    const std::string remark = ending_remark(job);
    return remark.empty() ? remark : std::string(name_of(job.outcome)) + " (" + remark + ")";
  });
  reword("CPU", [](const Job& job) {
    return bound_words(job.cpu_is_lower_bound, job.cpu_seconds.number(), job.core_seconds());
  });
  reword("GPU", [](const Job& job) {
    return job.gpu_is_peak && job.gpu_busy != 0
               ? "≤ " + format_quantity(*job.gpu_efficiency(), unit::kFraction)
               : "";
  });
  reword("memory", [](const Job& job) {
    return bound_words(job.mem_is_lower_bound, job.mem_used_bytes.number(), job.mem_requested_bytes.number());
  });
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
