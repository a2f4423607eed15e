#pragma once

#include <spent/diagnostics.h>

#include <optional>
#include <string>
#include <vector>

#include "jobs/advice/advice.h"
#include "jobs/groups.h"

/// A month's use, divided among accounts, and what to tell the users who wasted much of it.
namespace spent::jobs {

struct NamedUsage {
  std::string name;
  Usage usage;
};

/// In the measure's own unit.
struct BudgetLeft {
  Budget budget;
  std::optional<double> used;
  bool may_be_more = false;  ///< The logs start later than the budget does.
};

struct Statement {
  std::string account;  ///< Empty for the jobs that have none.
  Usage own;            ///< These add up to the cluster's total.
  Usage running;        ///< The part of that which is of jobs that still run.
  Usage with_children;
  std::optional<Usage> month_before;  ///< With children; nothing if the logs do not cover it.
  std::vector<NamedUsage> users;      ///< Of its own jobs, the largest first.
  std::vector<NamedUsage> children;   ///< Each with its own children.
  std::optional<BudgetLeft> budget;
  std::vector<Allocation> allocations;
  std::vector<Finding> findings;
};

struct UserNote {
  std::string user;
  Usage usage;
  std::vector<Finding> findings;
  std::vector<const Job*> jobs;  ///< Those that wasted most.
  std::vector<Advice> advice;    ///< Only such as changes something.
};

struct MonthsStatements {
  Span month;
  Usage total;
  bool by_group = false;              ///< The logs name no account at all, so groups stand in.
  std::optional<Instant> logs_start;  ///< If that is well into the month before.
  std::vector<Statement> statements;
  std::vector<UserNote> notes;
};

/// `known_from` is the time from which the logs are known to have every run. Else their runs must show it.
MonthsStatements statements_for(const Ledger& ledger, Span month, std::optional<Instant> known_from = {});

}  // namespace spent::jobs
