#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "jobs/selection.h"
#include "views/jobs/fields.h"

/// The options of every command that reads accounting logs.
namespace spent::cli {

/// --job, --user, --group, --account, --queue, --state, --name, --since and --until.
struct JobFilterOptions {
  std::vector<std::string> ids, users, groups, accounts, queues, states;
  std::string name, since, until;

  void declare(Options& options);
  /// Throws UsageError for a state, a time or a pattern that cannot be read.
  jobs::Filter filter(const std::string& time_zone) const;
  /// Those that are set, as shell words with a space before each; empty if none is.
  std::string arguments() const;
};

/// --rate, --gpu-rate and --capacity.
class SiteOptions {
 public:
  void declare(Options& options);
  /// Throws UsageError for a capacity of 0.
  const views::accounting::Site& site() const;

 private:
  views::accounting::Site given_;
};

/// For InputOptions::time_zone.
Option time_zone_option(std::string& zone);

/// Each value may itself be a list with commas.
std::vector<std::string> split_commas(const std::vector<std::string>& values);

}  // namespace spent::cli
