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

void add_site_fields(Fields<Group>& fields, const Site& site) {
  if (site.rates.any()) {
    fields.push_back({column("cost", "cost", unit::kMoney), [site](const Group& group) {
                        return site.rates.cost(group.usage.core_seconds.value(),
                                               group.usage.gpu_seconds.value());
                      }});
  }
  if (site.rates.core_hour) {
    fields.push_back({column("wasted_cost", "wasted cost", unit::kMoney, 2), [site](const Group& group) {
                        return site.rates.cost(group.usage.wasted_core_seconds.value());
                      }});
  }
  if (site.capacity) {
    fields.push_back({column("utilisation", "utilisation", unit::kFraction),
                      [site](const Group& group) { return group.utilisation(site.capacity); }});
  }
}

}  // namespace

Group whole_group(const jobs::Selection& selection) {
  return {{}, selection.period(), jobs::total_usage(selection), jobs::waits_of(selection)};
}

Fields<Group> measure_fields(const jobs::Usage& whole, const Site& site) {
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
      {column("gpu_hours", has_gpus ? "GPU-hours" : "", unit::kHours, 3), hours_of(&Usage::gpu_seconds)},
      {column("cpu_efficiency", "CPU", unit::kFraction), efficiency_of(&Usage::cpu)},
      {column("mem_efficiency", "memory", unit::kFraction, 1), efficiency_of(&Usage::memory)},
      {column("wall_efficiency", "walltime", unit::kFraction, 4), efficiency_of(&Usage::walltime)},
      {column("idle_core_seconds", "", unit::kSeconds), seconds_of(&Usage::idle_core_seconds)},
      {column("lost_core_seconds", "", unit::kSeconds), seconds_of(&Usage::lost_core_seconds)},
      {column("wasted_core_seconds", "", unit::kSeconds), seconds_of(&Usage::wasted_core_seconds)},
      {column("", "wasted", unit::kHours), hours_of(&Usage::wasted_core_seconds)},
      {column("wait_median_seconds", "wait", unit::kSeconds, 5),
       [](const Group& group) { return group.waits.median; }},
      {column("wait_p95_seconds", "", unit::kSeconds), [](const Group& group) { return group.waits.p95; }}};
  add_site_fields(fields, site);
  fields.push_back({column("unmeasured_core_seconds", "", unit::kSeconds),
                    [](const Group& group) { return group.usage.unmeasured_core_seconds(); }});
  return fields;
}

Fields<Group> group_fields(const std::vector<GroupKey>& keys, const jobs::Usage& whole, const Site& site) {
  Fields<Group> fields;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    fields.push_back({column(name_of(keys[index]), name_of(keys[index])),
                      [index](const Group& group) { return Value::unless_empty(group.labels[index]); }});
  }
  for (auto& field : measure_fields(whole, site)) fields.push_back(std::move(field));
  return fields;
}

Fields<Group> nested_group_fields(const std::vector<GroupKey>& keys, const jobs::Usage& whole,
                                  const Site& site) {
  Fields<Group> fields = measure_fields(whole, site);
  fields.insert(fields.begin(), {column("key", ""), [keys](const Group& group) {
                                   Value::Object key;
                                   for (std::size_t index = 0; index < keys.size(); ++index) {
                                     key.emplace_back(name_of(keys[index]),
                                                      Value::unless_empty(group.labels[index]));
                                   }
                                   return key;
                                 }});
  return fields;
}

Value::Object period_members(const jobs::Selection& selection) {
  const auto stamp = [&](jobs::Instant jobs::Span::*end) {
    return selection.period() ? Value(selection.ledger().calendar().timestamp(*selection.period().*end))
                              : Value();
  };
  return {{"start", stamp(&jobs::Span::start)}, {"end", stamp(&jobs::Span::end)}};
}

Value::Object total_members(const jobs::Selection& selection, const Group& whole, const Site& site) {
  return {{"jobs", whole.usage.jobs},
          {"rejected", selection.ledger().rejected},
          {"left_out", left_out_value(selection.left_out())},
          {"period", period_members(selection)},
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
