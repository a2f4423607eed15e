#include "profile/diff/changes.h"

#include <algorithm>
#include <cmath>

namespace spent::profile::diff {
namespace {

/// Many figures, each over the runs of both sides.
class Tally {
 public:
  explicit Tally(std::size_t size) : spreads_{std::vector<Spread>(size), std::vector<Spread>(size)} {}

  void add(std::size_t side, const std::vector<double>& values, double scale) {
    for (std::size_t index = 0; index < values.size(); ++index)
      spreads_[side][index].add(values[index] * scale);
  }
  Change change(std::size_t index, const Noise& noise) const {
    return compare(spreads_[kOld][index], spreads_[kNew][index], noise);
  }

 private:
  OldAndNew<std::vector<Spread>> spreads_;
};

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
               .place = key.function.valid() && profile.symbols[key.function].kind == Kind::call_site};
  }
}

Presence presence_of(const Change& total) {
  return total.before == 0 ? Presence::appeared : total.after == 0 ? Presence::vanished : Presence::both;
}

bool has_cost(const Change& change) { return change.before != 0 || change.after != 0; }

void test_together(std::vector<ChangedRow>& rows, Change ChangedRow::*cost) {
  std::vector<Change*> tested;
  for (ChangedRow& row : rows) {
    if (has_cost(row.*cost)) tested.push_back(&(row.*cost));
  }
  allow_for_multiple_tests(tested);
}

using Branches = absl::flat_hash_map<std::pair<NodeId, std::uint32_t>, NodeId>;

/// Adds a run's stacks to the tree, and says where each of its nodes went.
std::vector<NodeId> graft(const Profile& profile, const NumberedGroups& functions, Branches& branches,
                          ChangedTree& tree) {
  std::vector<NodeId> places(profile.tree.size(), kRoot);
  for (NodeId node(1); node < places.size(); node = NodeId(node + 1)) {
    const NodeId parent = places[node] = places[profile.tree.parent(node)];
    const FunctionId function = profile.symbols[profile.tree.frame(node)].function;
    if (!function.valid()) continue;
    const std::uint32_t number = functions.numbers[function];
    const auto [branch, added] = branches.try_emplace({parent, number}, NodeId(tree.parents.size()));
    places[node] = branch->second;
    if (!added) continue;
    tree.parents.push_back(parent);
    tree.functions.push_back(number);
  }
  return places;
}

std::vector<double> totals_in(const ChangedTree& tree, const Run& run, const std::vector<NodeId>& places) {
  const Metric& metric = *run.metric;
  const StackTree& own = run.profile->tree;
  // A box is as wide as all below it, even for a metric whose callers do not include their callees.
  const std::vector<double> totals = metric.adding == Adding::sum ? node_totals(*run.profile, metric)
                                                                  : subtree_sums(own.parents(), metric.self);
  std::vector<double> merged(tree.parents.size());
  for (NodeId node(0); node < places.size(); node = NodeId(node + 1)) {
    if (node == kRoot || places[node] != places[own.parent(node)]) merged[places[node]] += totals[node];
  }
  return merged;
}

}  // namespace

Changes changes_of(const Sides& sides, const Numbering& numbering) {
  Changes changes{.subjects = std::vector<Subject>(numbering.size)};
  Tally selves(numbering.size);
  Tally totals(numbering.size);
  std::vector<bool> estimated(numbering.size);
  for (const std::size_t side : {kOld, kNew}) {
    for (std::size_t index = 0; index < sides.runs[side].size(); ++index) {
      const Run& run = sides.runs[side][index];
      const NumberedGroups& numbered = numbering.runs[side][index];
      const std::vector<Cost> costs = group_costs(*run.profile, *run.metric, numbered.groups);
      std::vector<double> self(numbering.size);
      std::vector<double> total(numbering.size);
      for (std::size_t group = 0; group < costs.size(); ++group) {
        self[numbered.numbers[group]] = costs[group].self;
        total[numbered.numbers[group]] = costs[group].total;
        if (costs[group].estimated) estimated[numbered.numbers[group]] = true;
      }
      selves.add(side, self, run.scale);
      totals.add(side, total, run.scale);
      name_subjects(*run.profile, numbered, side, changes.subjects);
    }
  }
  for (std::uint32_t number = 0; number < numbering.size; ++number) {
    Subject& subject = changes.subjects[number];
    if (subject.old_label == subject.label) subject.old_label.clear();
    const Change self = selves.change(number, sides.noise);
    const Change total = totals.change(number, sides.noise);
    if (!subject.place && (has_cost(self) || has_cost(total))) {
      changes.rows.push_back(
          {number, presence_of(has_cost(total) ? total : self), estimated[number], self, total});
    }
  }
  test_together(changes.rows, &ChangedRow::self);
  test_together(changes.rows, &ChangedRow::total);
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

ChangedTree changed_tree(const Sides& sides, const Numbering& functions) {
  ChangedTree tree;
  Branches branches;
  OldAndNew<std::vector<std::vector<NodeId>>> places;
  for (const std::size_t side : {kOld, kNew}) {
    for (const Run& run : sides.runs[side]) {
      places[side].push_back(graft(*run.profile, functions.runs[side][places[side].size()], branches, tree));
    }
  }
  Tally tally(tree.parents.size());
  for (const std::size_t side : {kOld, kNew}) {
    for (std::size_t index = 0; index < places[side].size(); ++index) {
      const Run& run = sides.runs[side][index];
      tally.add(side, totals_in(tree, run, places[side][index]), run.scale);
    }
  }
  for (std::size_t node = 0; node < tree.parents.size(); ++node)
    tree.totals.push_back(tally.change(node, sides.noise));
  return tree;
}

}  // namespace spent::profile::diff
