#include "program/array_values.h"

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include "base/units.h"

namespace spent::program {

ArrayId ArrayValues::add(StepId step, FusedId fused, std::uint64_t fingerprint) {
  const ArrayId array(entries_.size());
  entries_.push_back({.step = step, .fused = fused, .fingerprint = fingerprint, .whole = array});
  return array;
}

ArrayId ArrayValues::pair(ArrayId left, ArrayId right) {
  const ArrayId array = add({}, {}, absl::HashOf(entries_[left].fingerprint, entries_[right].fingerprint));
  entries_[array].left = left;
  entries_[array].right = right;
  return array;
}

ArrayId ArrayValues::half(ArrayId array, bool right) {
  spend();
  if (!entries_[array].left.valid()) {
    const StepId step = entries_[array].step;
    if (!step.valid()) return array;  // Only in a text that is ill-typed.
    for (const auto side : {&Entry::left, &Entry::right}) {
      const ArrayId part = add(step, {}, absl::HashOf(entries_[array].fingerprint, side == &Entry::left));
      entries_[part].whole = entries_[array].whole;
      entries_[array].*side = part;
    }
  }
  return right ? entries_[array].right : entries_[array].left;
}

ArrayId ArrayValues::component(ArrayId tuple, std::size_t from_right) {
  constexpr std::size_t kWidest = 100;  // Accelerate's tuples have at most 16 parts.
  for (std::size_t index = 0; index < std::min(from_right, kWidest); ++index) tuple = half(tuple, false);
  return half(tuple, true);
}

void ArrayValues::bind(PatternId pattern, ArrayId array) {
  std::vector<std::pair<PatternId, ArrayId>> pending{{pattern, array}};
  while (!pending.empty()) {
    const Pattern& next = program_.patterns[pending.back().first];
    const ArrayId value = pending.back().second;
    pending.pop_back();
    if (next.form == Pattern::Form::variable) bind_variable(next.variable, value);
    if (next.form != Pattern::Form::pair) continue;
    pending.emplace_back(next.right, half(value, true));
    pending.emplace_back(next.left, half(value, false));
  }
}

void ArrayValues::bind_variable(VariableId variable, ArrayId array) {
  of_variable_[variable] = array;
  Entry& entry = entries_[array];
  if (!entry.name.empty() || (!entry.step.valid() && !entry.fused.valid())) return;
  const std::string_view name = program_.variables[variable].name;
  const std::size_t times = ++times_named_[name];
  entry.name = times == 1 ? std::string(name) : std::string(name) + "_" + std::to_string(times);
  if (entry.whole == array) return;
  constexpr std::size_t kLongestList = 60;
  std::string& list = entries_[entry.whole].part_names;
  if (list.size() < kLongestList) {
    list.append(list.empty() ? "" : ", ").append(entry.name);
  } else if (!list.ends_with("…")) {
    list.append(", …");
  }
}

std::vector<ArrayId> ArrayValues::flatten(ArrayId tuple) {
  std::vector<ArrayId> arrays;
  absl::flat_hash_set<ArrayId> seen;
  for (std::vector<ArrayId> pending{tuple}; !pending.empty();) {
    const ArrayId array = pending.back();
    pending.pop_back();
    spend();
    if (!seen.insert(array).second) continue;
    const Entry& entry = entries_[array];
    if (entry.step.valid() || entry.fused.valid()) {
      arrays.push_back(array);
    } else if (entry.left.valid()) {
      pending.insert(pending.end(), {entry.right, entry.left});
    }
  }
  return arrays;
}

std::string ArrayValues::introduce(ArrayId whole) {
  Entry& entry = entries_[whole];
  if (entry.name.empty()) {
    entry.name = entry.part_names.empty() ? "t" + std::to_string(++unnamed_) : entry.part_names;
    return entry.name;
  }
  return entry.part_names.empty() ? entry.name : entry.name + " (" + entry.part_names + ")";
}

std::vector<std::string> ArrayValues::names() const {
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const Entry& entry : entries_)
    names.push_back(entry.name.empty() ? entries_[entry.whole].name : entry.name);
  return names;
}

void ArrayValues::spend() {
  constexpr std::size_t kMostUses = 4'000'000;
  if (++spent_ > kMostUses) {
    throw Error("the program's data flow is over the limit of " + format_count(kMostUses) +
                " uses of arrays");
  }
}

}  // namespace spent::program
