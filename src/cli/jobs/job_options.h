#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "formats/format.h"
#include "jobs/selection.h"
#include "jobs/usage.h"

/// The options of every command that reads accounting logs.
namespace spent::cli {

/// --job, --user, --group, --account, --queue, --state, --name, --since and --until.
struct JobFilterOptions {
  std::vector<std::string> ids, users, groups, accounts, queues, states;
  std::string name, since, until;
  std::string name_option = "--name";  ///< As the user gave it, for messages.

  void declare(Options& options);
  /// Throws UsageError for a state or a time that cannot be read.
  jobs::Filter filter(const jobs::Calendar& calendar) const;
  jobs::Selection select(const jobs::Ledger& ledger) const {
    return jobs::Selection(ledger, filter(ledger.calendar()));
  }
  /// Those that are set, as shell words with a space before each; empty if none is.
  std::string arguments() const;
  /// For an empty selection: says so, and gives the command that shows what there is to choose from.
  std::string explain_no_match(const formats::Contents& logs) const;
};

/// --rate and --gpu-rate.
class RateOptions {
 public:
  void declare(Options& options);
  const jobs::Rates& rates() const { return given_; }

 private:
  jobs::Rates given_;
};

/// For InputOptions::time_zone.
Option time_zone_option(std::string& zone);
Option capacity_option(std::optional<double>& cores);
/// Throws UsageError unless it is absent or above zero.
std::optional<double> checked_capacity(std::optional<double> cores);

/// Each value may itself be a list with commas.
std::vector<std::string> split_commas(const std::vector<std::string>& values);

/// "first.log", or "first.log and 30 more" when several were named.
std::string logs_name(const formats::Contents& contents);

}  // namespace spent::cli
