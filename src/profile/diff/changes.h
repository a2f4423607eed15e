#pragma once

#include <string>
#include <vector>

#include "profile/diff/identities.h"

/// What changed between two sides. Views point into their profiles.
namespace spent::profile::diff {

enum class Presence : std::uint8_t { both, appeared, vanished };

/// A function, line, file or module as the last run that has it spells it.
struct Subject {
  std::string label;
  std::string old_label;  ///< Empty unless the old side spells it differently.
  std::string_view module;
  std::string_view file;
  std::uint32_t line = 0;
  bool call_site = false;
};

struct ChangedRow {
  std::uint32_t number = 0;  ///< An index into the subjects.
  Presence presence = Presence::both;
  bool estimated = false;
  Change self;
  Change total;

  const Change& by(Order order) const { return order == Order::self ? self : total; }
};

struct Changes {
  std::vector<Subject> subjects;
  std::vector<ChangedRow> rows;        ///< Those with any cost. Call sites are left out.
  double cutoff = kSignificanceLevel;  ///< What the rows were held to.
};
Changes changes_of(const Sides& sides, const Numbering& numbering);

/// Keeps the rows that have this kind of cost on either side, largest change first.
void rank_by(Changes& changes, Order order);

/// Every stack of either side, with the cost in and below each node. Node 0 is the root.
struct ChangedTree {
  std::vector<NodeId> parents{NodeId()};
  std::vector<std::uint32_t> functions{0};  ///< Their numbers.
  std::vector<Change> totals;
};
/// Given the cutoff of the functions' rows, the same figures get the same verdict in both.
ChangedTree changed_tree(const Sides& sides, const Numbering& functions, double cutoff);

}  // namespace spent::profile::diff
