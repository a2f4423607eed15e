#include "profile/diff/changes.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "profile/diff/tally.h"

namespace spent::profile::diff {
namespace {

void name_subjects(const Profile& profile, const NumberedGroups& run, std::size_t side,
                   std::vector<Subject>& subjects) {
  for (std::size_t group = 0; group < run.numbers.size(); ++group) {
    const Groups::Key& key = run.groups.keys[group];
    Subject& subject = subjects[run.numbers[group]];
    const std::string name = label(profile, key);
    subject = {.label = name,
               .old_label = side == kOld ? name : subject.old_label,
               .module = key.module,
               .file = profile.symbols[key.file],
               .line = key.line,
               .call_site = key.function.valid() && profile.symbols[key.function].kind == Kind::call_site};
  }
}

Presence presence_of(const Change& total) {
  return total.before == 0 ? Presence::appeared : total.after == 0 ? Presence::vanished : Presence::both;
}

bool has_cost(const Change& change) { return change.before != 0 || change.after != 0; }

/// Self and total costs are held to one cutoff, so that the same figures never get two verdicts.
void test_together(Changes& changes) {
  std::vector<double> chances;
  for (const ChangedRow& row : changes.rows) {
    const bool same = row.self.before == row.total.before && row.self.after == row.total.after;
    if (has_cost(row.self) && row.self.p_among_rows) chances.push_back(*row.self.p_among_rows);
    if (!same && has_cost(row.total) && row.total.p_among_rows) chances.push_back(*row.total.p_among_rows);
  }
  changes.cutoff = cutoff_among(chances);
  for (ChangedRow& row : changes.rows) {
    row.self.hold_to(changes.cutoff);
    row.total.hold_to(changes.cutoff);
  }
}

using Branches = absl::flat_hash_map<std::pair<NodeId, std::uint32_t>, NodeId>;

/// Adds a run's stacks to the tree, and says where each of its nodes went.
std::vector<NodeId> graft(const Profile& profile, const NumberedGroups& functions, Branches& branches,
                          ChangedTree& tree) {
  std::vector<NodeId> targets(profile.tree.size(), kRoot);
  for (NodeId node(1); node < targets.size(); node = NodeId(node + 1)) {
    const NodeId parent = targets[node] = targets[profile.tree.parent(node)];
    const FunctionId function = profile.symbols[profile.tree.frame(node)].function;
    if (!function.valid()) continue;
    const std::uint32_t number = functions.numbers[function];
    const auto [branch, added] = branches.try_emplace({parent, number}, NodeId(tree.parents.size()));
    targets[node] = branch->second;
    if (!added) continue;
    tree.parents.push_back(parent);
    tree.functions.push_back(number);
  }
  return targets;
}

Tally::Values totals_in(const Run& run, const std::vector<NodeId>& targets) {
  const Metric& metric = *run.metric;
  const StackTree& own = run.profile->tree;
  // A box is as wide as all below it, even for a metric whose callers do not include their callees.
  const std::vector<double> totals = metric.adding == Adding::sum ? node_totals(*run.profile, metric)
                                                                  : subtree_sums(own.parents(), metric.self);
  Tally::Values merged;
  for (NodeId node(0); node < targets.size(); node = NodeId(node + 1)) {
    if (node == kRoot || targets[node] != targets[own.parent(node)])
      merged[targets[node]] += totals[node] * run.scale;
  }
  return merged;
}

}  // namespace

Changes changes_of(const Sides& sides, const Numbering& numbering) {
  Changes changes{.subjects = std::vector<Subject>(numbering.size)};
  for (const std::size_t side : {kOld, kNew}) {
    for (std::size_t index = 0; index < sides.runs[side].size(); ++index) {
      name_subjects(*sides.runs[side][index].profile, numbering.runs[side][index], side, changes.subjects);
    }
  }
  Tally selves(sides, numbering.size);
  Tally totals(sides, numbering.size);
  std::vector<bool> estimated(numbering.size);
  for (std::size_t index = 0; index < sides.pairs(); ++index) {
    OldAndNew<Tally::Values> self;
    OldAndNew<Tally::Values> total;
    for (const std::size_t side : {kOld, kNew}) {
      if (index >= sides.runs[side].size()) continue;
      const Run& run = sides.runs[side][index];
      const NumberedGroups& numbered = numbering.runs[side][index];
      const std::vector<Cost> costs = group_costs(*run.profile, *run.metric, numbered.groups);
      for (std::size_t group = 0; group < costs.size(); ++group) {
        self[side][numbered.numbers[group]] = costs[group].self * run.scale;
        total[side][numbered.numbers[group]] = costs[group].total * run.scale;
        if (costs[group].estimated) estimated[numbered.numbers[group]] = true;
      }
    }
    selves.add(self);
    totals.add(total);
  }
  for (std::uint32_t number = 0; number < numbering.size; ++number) {
    Subject& subject = changes.subjects[number];
    if (subject.old_label == subject.label) subject.old_label.clear();
    const Change self = selves.change(number);
    const Change total = totals.change(number);
    if (!subject.call_site && (has_cost(self) || has_cost(total))) {
      changes.rows.push_back(
          {number, presence_of(has_cost(total) ? total : self), estimated[number], self, total});
    }
  }
  test_together(changes);
  return changes;
}

void rank_by(Changes& changes, Order order) {
  std::erase_if(changes.rows, [&](const ChangedRow& row) { return !has_cost(row.by(order)); });
  std::ranges::sort(changes.rows, {}, [&](const ChangedRow& row) {
    const Subject& subject = changes.subjects[row.number];
    return std::tuple(-std::abs(row.by(order).difference()), -row.by(order).after,
                      std::string_view(subject.label), subject.module, subject.file, subject.line,
                      row.number);
  });
}

ChangedTree changed_tree(const Sides& sides, const Numbering& functions, double cutoff) {
  ChangedTree tree;
  Branches branches;
  OldAndNew<std::vector<std::vector<NodeId>>> targets;
  for (const std::size_t side : {kOld, kNew}) {
    for (const Run& run : sides.runs[side]) {
      targets[side].push_back(
          graft(*run.profile, functions.runs[side][targets[side].size()], branches, tree));
    }
  }
  Tally tally(sides, tree.parents.size());
  for (std::size_t index = 0; index < sides.pairs(); ++index) {
    OldAndNew<Tally::Values> totals;
    for (const std::size_t side : {kOld, kNew}) {
      if (index < targets[side].size())
        totals[side] = totals_in(sides.runs[side][index], targets[side][index]);
    }
    tally.add(totals);
  }
  for (std::size_t node = 0; node < tree.parents.size(); ++node) {
    tree.totals.emplace_back(tally.change(node)).hold_to(cutoff);
  }
  return tree;
}

}  // namespace spent::profile::diff
