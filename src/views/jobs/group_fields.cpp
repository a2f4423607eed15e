#include "views/jobs/group_fields.h"

#include <algorithm>
#include <map>

#include "base/units.h"
#include "views/jobs/left_out.h"

namespace spent::views::accounting {

using jobs::Group;
using jobs::GroupKey;

namespace {

std::function<Value(const Group&)> seconds_of(jobs::Sum jobs::Usage::*sum) {
  return [sum](const Group& group) { return (group.usage.*sum).value(); };
}
std::function<Value(const Group&)> hours_of(jobs::Sum jobs::Usage::*sum) {
  return [sum](const Group& group) { return jobs::hours((group.usage.*sum).value()); };
}
std::function<Value(const Group&)> efficiency_of(jobs::Efficiency jobs::Usage::*efficiency) {
  return [efficiency](const Group& group) { return (group.usage.*efficiency).value(); };
}

/// For people. It comes before the efficiencies, and only where it says something.
void add_billing_heading(Fields<Group>& fields, const jobs::Usage& whole) {
  if (whole.is_weighted())
    fields.push_back({column("", "billing", unit::kHours, 2), hours_of(&jobs::Usage::billing_seconds)});
}

void add_gpu_heading(Fields<Group>& fields, const jobs::Usage& whole) {
  if (!whole.gpu.value()) return;
  fields.push_back({column("", whole.peak_gpu_seconds > 0 ? "GPU peak" : "GPU", unit::kFraction, 3),
                    efficiency_of(&jobs::Usage::gpu)});
}

/// Null where there is no figure to qualify.
Value if_known(bool is_known, bool flag) { return is_known ? Value(flag) : Value(); }

void add_bill_fields(Fields<Group>& fields, const jobs::Usage& whole, const jobs::Site& site) {
  using jobs::Usage;
  fields.insert(fields.end(),
                {{column("eligible_wait_median_seconds", "", unit::kSeconds),
                  [](const Group& group) { return group.eligible_waits.median; }},
                 {column("eligible_wait_p95_seconds", "", unit::kSeconds),
                  [](const Group& group) { return group.eligible_waits.p95; }},
                 {column("billing_hours", "", unit::kHours), hours_of(&Usage::billing_seconds)},
                 {column("wasted_billing_hours", "", unit::kHours), hours_of(&Usage::wasted_billing_seconds)},
                 {column("gpu_efficiency", "", unit::kFraction), efficiency_of(&Usage::gpu)},
                 {column("gpu_is_peak", ""),
                  [](const Group& group) {
                    return if_known(group.usage.gpu.held > 0, group.usage.peak_gpu_seconds > 0);
                  }},
                 {column("idle_gpu_seconds", "", unit::kSeconds), seconds_of(&Usage::idle_gpu_seconds)},
                 {column("wasted_gpu_seconds", "", unit::kSeconds), seconds_of(&Usage::wasted_gpu_seconds)},
                 {column("unmeasured_gpu_seconds", "", unit::kSeconds),
                  [](const Group& group) { return group.usage.unmeasured_gpu_seconds(); }},
                 {column("energy_kwh", whole.estimated_kwh > 0 ? "≈ kWh" : "kWh", unit::kHours, 8),
                  [](const Group& group) { return group.usage.energy_kwh.exact(); }},
                 {column("energy_is_estimate", ""),
                  [](const Group& group) {
                    return if_known(group.usage.energy_kwh.exact().has_value(),
                                    group.usage.estimated_kwh > 0);
                  }},
                 {column("metered_core_seconds", "", unit::kSeconds),
                  [](const Group& group) { return jobs::without_noise(group.usage.metered_core_seconds); }},
                 {column("co2e_kg", "", unit::kHours),
                  [&site](const Group& group) { return site.co2e_kg(group.usage.energy_kwh.exact()); }}});
}

void add_site_fields(Fields<Group>& fields, const jobs::Site& site) {
  if (site.has_rates()) {
    fields.push_back({column("cost", "cost", unit::kMoney),
                      [](const Group& group) { return group.usage.cost.rounded(); }});
    fields.push_back({column("wasted_cost", "wasted cost", unit::kMoney, 2),
                      [](const Group& group) { return group.usage.wasted_cost.rounded(); }});
  }
  if (site.capacity) {
    fields.push_back(
        {column("utilisation", "utilisation", unit::kFraction, 3),
         [capacity = site.capacity](const Group& group) { return group.utilisation(capacity); }});
  }
}

void add_children_field(Fields<Group>& fields, const std::vector<GroupKey>& keys, const jobs::Site& site) {
  if (site.parents.empty() || std::ranges::count(keys, GroupKey::account) == 0) return;
  fields.push_back(
      {column("includes_children", ""), [](const Group& group) { return group.includes_children; }});
}

}  // namespace

Fields<Group> measure_fields(const jobs::Usage& whole, const jobs::Site& site) {
  using jobs::Usage;
  const bool has_gpus = whole.gpu_seconds.value() > 0.0;
  Column share = column("", "share", unit::kFraction, 6);
  share.bar = true;
  Fields<Group> fields = {
      {column("jobs", "jobs", unit::kCount), [](const Group& group) { return group.usage.jobs; }},
      {column("wall_seconds", "", unit::kSeconds),
       [](const Group& group) { return group.usage.wall_seconds; }},
      {column("cpu_seconds", "", unit::kSeconds), seconds_of(&Usage::cpu_seconds)},
      {column("core_seconds", "", unit::kSeconds), seconds_of(&Usage::core_seconds)},
      {column("gpu_seconds", "", unit::kSeconds), seconds_of(&Usage::gpu_seconds)},
      {column("core_hours", "core-hours", unit::kHours), hours_of(&Usage::core_seconds)},
      {share, [all = whole.core_seconds.value()](
                  const Group& group) { return jobs::ratio(group.usage.core_seconds.value(), all); }},
      {column("gpu_hours", has_gpus ? "GPU-hours" : "", unit::kHours, 3), hours_of(&Usage::gpu_seconds)}};
  add_billing_heading(fields, whole);
  fields.insert(fields.end(),
                {{column("cpu_efficiency", "CPU", unit::kFraction), efficiency_of(&Usage::cpu)},
                 {column("mem_efficiency", "memory", unit::kFraction, 1), efficiency_of(&Usage::memory)}});
  add_gpu_heading(fields, whole);
  fields.insert(fields.end(),
                {{column("wall_efficiency", "walltime", unit::kFraction, 4), efficiency_of(&Usage::walltime)},
                 {column("idle_core_seconds", "", unit::kSeconds), seconds_of(&Usage::idle_core_seconds)},
                 {column("lost_core_seconds", "", unit::kSeconds), seconds_of(&Usage::lost_core_seconds)},
                 {column("wasted_core_seconds", "", unit::kSeconds), seconds_of(&Usage::wasted_core_seconds)},
                 {column("", "wasted", unit::kHours, whole.is_weighted() ? 5 : 0),
                  hours_of(&Usage::wasted_core_seconds)},
                 {column("", whole.is_weighted() ? "wasted billing" : "", unit::kHours),
                  hours_of(&Usage::wasted_billing_seconds)},
                 {column("wait_median_seconds", "wait", unit::kSeconds, 5),
                  [](const Group& group) { return group.waits.median; }},
                 {column("wait_p95_seconds", "p95 wait", unit::kSeconds, 7),
                  [](const Group& group) { return group.waits.p95; }}});
  add_site_fields(fields, site);
  fields.push_back({column("unmeasured_core_seconds", "", unit::kSeconds),
                    [](const Group& group) { return group.usage.unmeasured_core_seconds(); }});
  add_bill_fields(fields, whole, site);
  return fields;
}

Fields<Group> group_fields(const std::vector<GroupKey>& keys, const jobs::Usage& whole,
                           const jobs::Site& site) {
  Fields<Group> fields;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    fields.push_back({column(name_of(keys[index]), name_of(keys[index])),
                      [index](const Group& group) { return Value::unless_empty(group.labels[index]); }});
  }
  for (auto& field : measure_fields(whole, site)) fields.push_back(std::move(field));
  add_children_field(fields, keys, site);
  return fields;
}

Fields<Group> nested_group_fields(const std::vector<GroupKey>& keys, const jobs::Usage& whole,
                                  const jobs::Site& site) {
  Fields<Group> fields = measure_fields(whole, site);
  fields.insert(fields.begin(), {column("key", ""), [keys](const Group& group) {
                                   Value::Object key;
                                   for (std::size_t index = 0; index < keys.size(); ++index) {
                                     key.emplace_back(name_of(keys[index]),
                                                      Value::unless_empty(group.labels[index]));
                                   }
                                   return key;
                                 }});
  add_children_field(fields, keys, site);
  return fields;
}

Value::Object period_members(const jobs::Selection& selection) {
  const auto stamp = [&](jobs::Instant jobs::Span::*end) {
    return selection.period() ? Value(selection.ledger().calendar().timestamp(*selection.period().*end))
                              : Value();
  };
  return {{"start", stamp(&jobs::Span::start)}, {"end", stamp(&jobs::Span::end)}};
}

Value::Object total_members(const jobs::Selection& selection, const Group& whole) {
  const jobs::Site& site = selection.ledger().site();
  return {{"jobs", whole.usage.jobs},
          {"rejected", selection.ledger().rejected},
          {"left_out", left_out_value(selection.left_out())},
          {"period", period_members(selection)},
          {"currency", Value::unless_empty(site.currency)},
          {"totals", object_of(measure_fields(whole.usage, site), whole)}};
}

void sort_groups(std::vector<Group>& groups, const std::vector<GroupKey>& keys) {
  // With two keys, the rows of one value of the first stay together.
  std::map<std::string, double> first_totals;
  if (keys.size() > 1) {
    for (const Group& group : groups)
      first_totals[group.labels[0]] += group.usage.core_seconds.value().value_or(0);
  }
  const auto rank = [&](const Group& group) {
    const double own =
        is_period(keys.back()) ? 0 : group.usage.core_seconds.value().value_or(group.usage.wall_seconds);
    const double first = is_period(keys[0]) ? 0 : keys.size() > 1 ? first_totals[group.labels[0]] : own;
    return std::tuple<double, std::string_view, double, std::string_view>(-first, group.labels[0], -own,
                                                                          group.labels.back());
  };
  std::sort(groups.begin(), groups.end(), [&](const Group& a, const Group& b) { return rank(a) < rank(b); });
}

}  // namespace spent::views::accounting
